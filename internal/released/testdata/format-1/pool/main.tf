terraform {
  required_providers {
    upgrade = { source = "terraform.local/local/upgrade" }
  }
}

variable "lab" { type = any }
variable "release" { default = "2" }
variable "lease" { default = null }

provider "upgrade" {
  kubernetes         = { host = var.lab.host, cluster_ca_certificate = var.lab.ca, token = var.lab.token }
  management_cluster = try({ config_path = var.lab.management }, null)
  lease_duration     = var.lease
}

locals {
  selector = { "lab.terraform.local/pool" = "workers" }
  command  = { for name in ["leave", "reboot", "rejoin", "set_size", "remove_node"] : name => { run = "sh \"$LAB\" ${name}" } }
  scalers = {
    command     = { command = { set_size = local.command.set_size, remove_node = local.command.remove_node } }
    standby     = { standby = { node_selector = { "lab.terraform.local/spare" = "true" } } }
    cluster_api = { cluster_api = { namespace = "edge-machines", machine_deployment = "workers", write_strategy = true } }
  }
  scripts = {
    kernel = { run = "sh \"$LAB\" install ${var.release}", check = "sh \"$LAB\" has_kernel ${var.release}", reboot = true }
    # With no check, only a node's proof keeps this from running again.
    tuning = { run = "sh \"$LAB\" tune" }
  }
}

resource "upgrade_nodepool_strategy" "pool" {
  name             = "workers"
  record_namespace = "core"
  node_selector    = local.selector

  # One node, in words that differ from the MachineDeployment's own.
  max_surge   = "50%"
  scaler      = local.scalers[var.lab.scaler]
  node_access = { local = {} }
  commands    = { leave = local.command.leave, reboot = local.command.reboot, rejoin = local.command.rejoin }

  infra_requirements = { upf = { scripts = { for name, script in local.scripts : name => script if name == "kernel" || var.release != "1" } } }
}

resource "upgrade_nodepool_surge" "pool" {
  nodepool = upgrade_nodepool_strategy.pool.nodepool
}

resource "upgrade_nodepool_drain" "pool" {
  after    = [upgrade_nodepool_surge.pool.receipt]
  nodepool = upgrade_nodepool_strategy.pool.nodepool
}

resource "upgrade_network_function" "upf" {
  after    = [upgrade_nodepool_drain.pool.receipt]
  nodepool = upgrade_nodepool_strategy.pool.nodepool

  name              = "upf"
  namespace         = "core"
  chart             = "../charts/upf"
  values            = [yamlencode({ replicas = 3, image = { tag = var.release }, nodeSelector = local.selector })]
  values_wo         = [yamlencode({ unused = "write-only" })]
  values_wo_version = "1"
}

resource "upgrade_verification" "upf" {
  after    = [upgrade_network_function.upf.receipt]
  nodepool = upgrade_nodepool_strategy.pool.nodepool
  health = {
    interval = "100ms"
    checks   = { endpoints = { kubernetes_service = { namespace = "core", name = "upf", min_ready = 3 } } }
  }
}

resource "upgrade_nodepool_scale_in" "pool" {
  after    = [upgrade_verification.upf.receipt]
  nodepool = upgrade_nodepool_strategy.pool.nodepool
}

output "policy" { value = upgrade_nodepool_strategy.pool.nodepool }
