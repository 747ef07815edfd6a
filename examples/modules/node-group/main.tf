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

  timeouts = local.timeouts
}

resource "upgrade_nodepool_replace" "this" {
  after    = setunion(var.after, [upgrade_nodepool_strategy.this.receipt])
  nodepool = upgrade_nodepool_strategy.this.nodepool

  keep      = var.keep
  min_nodes = var.min_nodes

  timeouts = local.timeouts
}

resource "upgrade_verification" "this" {
  count = var.health == null ? 0 : 1

  after      = [upgrade_nodepool_replace.this.receipt]
  nodepool   = upgrade_nodepool_strategy.this.nodepool
  health     = var.health
  stable_for = var.stable_for

  timeouts = local.timeouts
}
