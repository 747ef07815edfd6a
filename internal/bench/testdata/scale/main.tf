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
  name               = "workers"
  node_selector      = var.lab.selector
  max_unavailable    = 5
  node_access        = { local = {} }
  commands           = { reboot = { run = "touch '${var.lab.disks}'/\"$UPGRADE_NODE\"/reboot" } }
  infra_requirements = { bench = { scripts = { kernel = { run = ": ${var.release}", reboot = true } } } }
}

resource "upgrade_nodepool_drain" "pool" {
  nodepool = upgrade_nodepool_strategy.pool.nodepool
}
