terraform {
  required_providers {
    upgrade = { source = "terraform.local/local/upgrade" }
  }
}

provider "upgrade" {
  kubernetes = { config_path = "../kubeconfig" }
}

variable "kernel" { type = string }

module "workers" {
  source        = "../modules/node-pool"
  name          = "workers"
  node_selector = { pool = "workers" }
  max_surge     = 1
  scaler        = { standby = { node_selector = { spare = "true" } } }
  health        = { interval = "500ms", checks = { web = { kubernetes_service = { namespace = "default", name = "web", min_ready = 4 } } } }

  # A lab node is a directory. A real one takes `ssh` or `pod` access, and `kernel = { version }`.
  node_access = { local = {} }
  commands    = { reboot = { run = "touch ../nodes/$UPGRADE_NODE/reboot" } }
  requirements = { scripts = { kernel = {
    check  = "grep -qxF ${var.kernel} ../nodes/$UPGRADE_NODE/kernel"
    run    = "echo ${var.kernel} >../nodes/$UPGRADE_NODE/kernel.next"
    reboot = true
  } } }
}
