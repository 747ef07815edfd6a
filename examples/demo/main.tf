# A network function whose version 2 needs another kernel on its nodes.
# `make demo` applies this to a lab; `make lab` lets you do so yourself.

terraform {
  required_providers {
    upgrade = { source = "terraform.local/local/upgrade" }
  }
}

provider "upgrade" {
  kubernetes    = { config_path = var.kubeconfig }
  progress_file = "progress.jsonl"
}

locals {
  pool   = { "lab.terraform.local/pool" = "workers" }
  kernel = { "1" = "6.1.0-39", "2" = "6.1.0-40-rt" }[var.upf_version]

  # A lab node's disk is a directory, and files in it install a kernel or reboot.
  disk = "'${var.nodes_dir}'/\"$UPGRADE_NODE\""
}

resource "upgrade_nodepool_strategy" "workers" {
  name          = "workers"
  node_selector = local.pool

  max_surge       = 1
  max_unavailable = 0
  scaler          = { standby = { node_selector = { "lab.terraform.local/spare" = "true" } } }
  node_access     = { local = {} }
  commands        = { reboot = { run = "touch ${local.disk}/reboot" } }

  infra_requirements = {
    upf = {
      scripts = {
        kernel = {
          run    = "echo ${local.kernel} > ${local.disk}/kernel.next"
          check  = "grep -qxF ${local.kernel} ${local.disk}/kernel"
          reboot = true
        }
      }
    }
  }
}

resource "upgrade_nodepool_surge" "workers" {
  nodepool = sensitive(upgrade_nodepool_strategy.workers.nodepool) # Only so that a plan does not repeat it.
}

resource "upgrade_nodepool_drain" "workers" {
  after    = [upgrade_nodepool_surge.workers.receipt]
  nodepool = sensitive(upgrade_nodepool_strategy.workers.nodepool)
}

resource "upgrade_network_function" "upf" {
  after    = [upgrade_nodepool_drain.workers.receipt]
  nodepool = sensitive(upgrade_nodepool_strategy.workers.nodepool)

  name             = "upf"
  namespace        = "core"
  create_namespace = true
  chart            = "${path.module}/../charts/upf"
  values = [yamlencode({
    replicas     = 4
    image        = { tag = var.upf_version }
    nodeSelector = local.pool
  })]
}

resource "upgrade_verification" "upf" {
  after    = [upgrade_network_function.upf.receipt]
  nodepool = sensitive(upgrade_nodepool_strategy.workers.nodepool)

  stable_for = "2s"
  health = {
    interval = "500ms"
    checks = {
      endpoints = { kubernetes_service = { namespace = "core", name = "upf", min_ready = 4 } }
    }
  }
}

resource "upgrade_nodepool_scale_in" "workers" {
  after    = [upgrade_verification.upf.receipt]
  nodepool = sensitive(upgrade_nodepool_strategy.workers.nodepool)
}
