# Empties the old nodes of a pool and verifies it, before Terraform destroys their group.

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
  max_unavailable     = var.max_unavailable
  topology_key        = var.topology_key
  eviction            = var.eviction
  health              = var.health
  node_timeout        = var.node_timeout
  maintenance_windows = var.maintenance_windows
  waves               = var.waves
  pause_after         = var.pause_after
  approved            = var.approved

  timeouts = local.timeouts
}

resource "upgrade_nodepool_replace" "this" {
  after    = setunion(var.after, [upgrade_nodepool_strategy.this.receipt])
  nodepool = sensitive(upgrade_nodepool_strategy.this.nodepool) # Only so that a plan does not repeat it.

  keep      = var.keep
  min_nodes = var.min_nodes

  timeouts = sensitive(local.timeouts)
}

resource "upgrade_verification" "this" {
  count = var.health == null ? 0 : 1

  after      = [upgrade_nodepool_replace.this.receipt]
  nodepool   = sensitive(upgrade_nodepool_strategy.this.nodepool)
  health     = sensitive(var.health)
  stable_for = var.stable_for

  timeouts = sensitive(local.timeouts)
}
