terraform {
  required_providers {
    upgrade = { source = "terraform.local/local/upgrade" }
  }
}

variable "lab" { type = any }
variable "wanted" { default = true }
variable "lease" { default = null }

provider "upgrade" {
  kubernetes     = { host = var.lab.host, cluster_ca_certificate = var.lab.ca, token = var.lab.token }
  ssh            = { hosts = { workers-1 = var.lab.node } }
  lease_duration = var.lease
}

resource "upgrade_nodepool_strategy" "pool" {
  name             = "workers"
  record_namespace = "core"
  node_selector    = { "lab.terraform.local/pool" = "workers" }
  node_access      = { ssh = {} }
  commands         = { reboot = { run = "echo nothing here needs a reboot >&2; exit 1" } }

  infra_requirements = var.wanted ? { upf = { packages = ["procps"], sysctls = { "vm.lab_setting" = "wanted" } } } : null
}

resource "upgrade_nodepool_drain" "pool" {
  nodepool = upgrade_nodepool_strategy.pool.nodepool
}

resource "upgrade_verification" "pool" {
  after    = [upgrade_nodepool_drain.pool.receipt]
  nodepool = upgrade_nodepool_strategy.pool.nodepool
  health   = { interval = "100ms", checks = { nothing = { command = { run = "true" } } } }
}

output "policy" { value = upgrade_nodepool_strategy.pool.nodepool }
