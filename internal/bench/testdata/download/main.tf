terraform {
  required_providers {
    upgrade = { source = "terraform.local/local/upgrade" }
  }
}

variable "lab" { type = any }
variable "release" { type = number }

provider "upgrade" {
  kubernetes    = { config_path = var.lab.kubeconfig }
  ssh           = { hosts = var.lab.logins }
  progress_file = "progress.jsonl"
}

resource "upgrade_nodepool_strategy" "pool" {
  name          = "workers"
  node_selector = var.lab.selector
  node_access   = { ssh = {} }
  commands      = { reboot = { run = "echo >/root/reboot" } }

  infra_requirements = { bench = {
    packages = ["release-${var.release}"]
    scripts  = { kernel = { run = ": ${var.release}", reboot = true } }
  } }
}

resource "upgrade_nodepool_drain" "pool" {
  nodepool = upgrade_nodepool_strategy.pool.nodepool
}
