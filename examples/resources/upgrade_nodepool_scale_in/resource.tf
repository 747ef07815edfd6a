resource "upgrade_nodepool_scale_in" "workers" {
  after    = [upgrade_verification.upf.receipt]
  nodepool = sensitive(upgrade_nodepool_strategy.workers.nodepool)
}
