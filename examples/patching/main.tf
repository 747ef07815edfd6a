# Monthly updates for the workers of a kubeadm cluster. Change the revision to look for updates again.

terraform {
  required_providers {
    upgrade = { source = "terraform.local/local/upgrade" }
  }
}

variable "kubeconfig" {
  type    = string
  default = "~/.kube/config"
}

provider "upgrade" {
  kubernetes = { config_path = var.kubeconfig }
}

module "workers" {
  source = "../modules/node-pool"

  name         = "workers"
  selector     = "!node-role.kubernetes.io/control-plane"
  node_access  = { pod = { namespace = "kube-system", image = "busybox:1.37" } }
  eviction     = { restart_single_replicas = true }
  health       = { checks = { dns = { kubernetes_service = { namespace = "kube-system", name = "kube-dns" } } } }
  requirements = { system_updates = { revision = "2026-12" } }
}
