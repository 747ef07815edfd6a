variable "kubeconfig" { type = string }
variable "namespace" { type = string }
variable "node" { type = string }
variable "login" { type = any }
variable "revision" { type = string }

provider "upgrade" {
  kubernetes = { config_path = var.kubeconfig }
  ssh        = { hosts = { (var.node) = var.login } }
}

resource "upgrade_nodepool_strategy" "pool" {
  name             = "workers"
  record_namespace = var.namespace
  node_selector    = { "kubernetes.io/hostname" = var.node }
  node_access      = { ssh = {} }

  commands = {
    leave  = { run = "echo drained >>/root/journal" }
    reboot = { run = "rm /run/reboot-required /run/terraform-provider-upgrade.*; echo rebooted >>/root/journal" }
  }

  infra_requirements = { os = { system_updates = { revision = var.revision } } }
}

resource "upgrade_nodepool_drain" "pool" {
  nodepool = upgrade_nodepool_strategy.pool.nodepool
}
