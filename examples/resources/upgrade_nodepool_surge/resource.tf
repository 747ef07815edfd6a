resource "upgrade_nodepool_surge" "workers" {
  nodepool = sensitive(upgrade_nodepool_strategy.workers.nodepool)
}
