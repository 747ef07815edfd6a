terraform {
  required_providers {
    upgrade = { source = "terraform.local/local/upgrade" }
  }
}

variable "lab" { type = any }
variable "probe" { type = string }
variable "release" { type = string }
variable "lease" { default = "4s" }

provider "upgrade" {
  kubernetes     = { host = var.lab.host, cluster_ca_certificate = var.lab.ca, token = "lab" }
  lease_duration = var.lease
}

resource "upgrade_nodepool_strategy" "pool" {
  name             = "workers"
  record_namespace = var.lab.namespace
  node_selector    = var.lab.selector
  scaler           = var.lab.scaler
  max_surge        = var.lab.scaler == null ? 0 : 1
}

resource "upgrade_nodepool_replace" "pool" {
  after     = [upgrade_nodepool_strategy.pool.receipt]
  nodepool  = upgrade_nodepool_strategy.pool.nodepool
  keep      = { os_image = var.release }
  min_nodes = var.lab.scaler == null ? 2 : null
}

resource "upgrade_verification" "pool" {
  after    = [upgrade_nodepool_replace.pool.receipt]
  nodepool = upgrade_nodepool_strategy.pool.nodepool
  health   = { interval = "100ms", checks = { probe = { http = { url = var.probe, token_env = "PROBE_TOKEN" } } } }
}
