terraform {
  required_providers {
    upgrade = { source = "terraform.local/local/upgrade" }
  }
}

variable "lab" { type = any }
variable "image" { type = string }

provider "upgrade" {
  kubernetes = { config_path = var.lab.kubeconfig }
}

resource "terraform_data" "group" {
  triggers_replace = [var.image]
  lifecycle { create_before_destroy = true }
}

locals {
  group = terraform_data.group.id
  keep  = { id = local.group }
}

# The steps.

resource "upgrade_nodepool_strategy" "pool" {
  after            = [local.group]
  name             = "workers"
  record_namespace = var.lab.namespace
  node_selector    = var.lab.selector
  node_timeout     = "1m"
  node_access      = { local = {} }
  commands         = { leave = { run = "test ! -e \"fault-$UPGRADE_NODE\"" } }
}

resource "upgrade_nodepool_replace" "pool" {
  after     = [local.group, upgrade_nodepool_strategy.pool.receipt]
  nodepool  = upgrade_nodepool_strategy.pool.nodepool
  keep      = { node_selector = local.keep }
  min_nodes = 2
}

resource "upgrade_verification" "pool" {
  after    = [upgrade_nodepool_replace.pool.receipt]
  nodepool = upgrade_nodepool_strategy.pool.nodepool
  health   = { interval = "100ms", deadline = "2s", checks = { well = { command = { run = "test ! -e fault-health" } } } }
}
