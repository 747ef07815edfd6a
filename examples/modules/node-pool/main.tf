# A pool of nodes, with no chart.

terraform {
  required_providers {
    upgrade = { source = "terraform.local/local/upgrade" }
  }
}

locals {
  timeouts = { create = var.timeout, update = var.timeout }
}

resource "upgrade_nodepool_strategy" "this" {
  after = var.after

  name                = var.name
  node_selector       = var.node_selector
  selector            = var.selector
  exclude             = var.exclude
  max_surge           = var.max_surge
  max_unavailable     = var.max_unavailable
  topology_key        = var.topology_key
  scaler              = var.scaler
  node_access         = var.node_access
  commands            = var.commands
  eviction            = var.eviction
  health              = var.health
  node_timeout        = var.node_timeout
  maintenance_windows = var.maintenance_windows
  waves               = var.waves
  pause_after         = var.pause_after
  approved            = var.approved
  infra_requirements  = var.requirements == null ? null : { (var.name) = var.requirements }

  timeouts = local.timeouts
}

resource "upgrade_nodepool_surge" "this" {
  nodepool = sensitive(upgrade_nodepool_strategy.this.nodepool) # Only so that a plan does not repeat it.

  timeouts = sensitive(local.timeouts)
}

resource "upgrade_nodepool_drain" "this" {
  after    = [upgrade_nodepool_surge.this.receipt]
  nodepool = sensitive(upgrade_nodepool_strategy.this.nodepool)

  timeouts = sensitive(local.timeouts)
}

resource "upgrade_verification" "this" {
  count = var.health == null ? 0 : 1

  after      = [upgrade_nodepool_drain.this.receipt]
  nodepool   = sensitive(upgrade_nodepool_strategy.this.nodepool)
  health     = sensitive(var.health)
  stable_for = var.stable_for

  timeouts = sensitive(local.timeouts)
}

resource "upgrade_nodepool_scale_in" "this" {
  after    = concat([upgrade_nodepool_drain.this.receipt], upgrade_verification.this[*].receipt)
  nodepool = sensitive(upgrade_nodepool_strategy.this.nodepool)

  timeouts = sensitive(local.timeouts)
}
