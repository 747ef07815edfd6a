# Releases of one chart, side by side on a pool that rolls with no surge.

variable "connection" { type = any }
variable "strategy" { type = any }
variable "chart" { type = string }

variable "releases" {
  description = "The values of each release, by name."
  type        = map(list(string))
}

provider "upgrade" {
  kubernetes = { config_path = var.connection.kubeconfig }
  ssh        = var.connection.ssh
}

resource "upgrade_nodepool_strategy" "pool" {
  name               = var.strategy.name
  record_namespace   = var.strategy.record_namespace
  node_selector      = var.strategy.node_selector
  max_surge          = 0
  max_unavailable    = 1
  node_access        = { ssh = {} }
  infra_requirements = try(var.strategy.infra_requirements, null)
}

resource "upgrade_nodepool_drain" "pool" {
  nodepool = upgrade_nodepool_strategy.pool.nodepool
}

# The test library cannot read a state with for_each.
resource "upgrade_network_function" "each" {
  count     = length(var.releases)
  name      = keys(var.releases)[count.index]
  namespace = var.strategy.record_namespace
  chart     = var.chart
  values    = values(var.releases)[count.index]
}

resource "upgrade_nodepool_scale_in" "pool" {
  after    = [upgrade_nodepool_drain.pool.receipt]
  nodepool = upgrade_nodepool_strategy.pool.nodepool
}
