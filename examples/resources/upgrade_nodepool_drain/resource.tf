resource "upgrade_nodepool_drain" "workers" {
  after    = [upgrade_nodepool_surge.workers.receipt]
  nodepool = sensitive(upgrade_nodepool_strategy.workers.nodepool)

  timeouts = { create = "4h", update = "4h" }
}
