terraform {
  required_providers {
    upgrade = { source = "terraform.local/local/upgrade" }
  }
}

variable "lab" { type = any }
variable "release" { type = number }

provider "upgrade" {
  kubernetes    = { config_path = var.lab.kubeconfig }
  progress_file = "progress.jsonl"
}

resource "upgrade_nodepool_strategy" "pool" {
  name            = "workers"
  node_selector   = var.lab.selector
  max_unavailable = 4
}

resource "upgrade_nodepool_replace" "pool" {
  nodepool  = upgrade_nodepool_strategy.pool.nodepool
  keep      = { node_selector = { image = var.release } }
  min_nodes = 24
}
