# A new image makes a new group. The old one is destroyed once it is empty and the application is well.

terraform {
  required_providers {
    upgrade = { source = "terraform.local/local/upgrade" }
  }
}

variable "kubeconfig" { default = "~/.kube/config" }
variable "image" { default = "2026-12" }

provider "upgrade" {
  kubernetes = { config_path = var.kubeconfig }
}

# This stands for the cloud's own resource, such as aws_eks_node_group.
resource "terraform_data" "group" {
  triggers_replace = [var.image]

  lifecycle {
    create_before_destroy = true
  }
}

module "workers" {
  source = "../modules/node-group"

  after         = [terraform_data.group.id]
  name          = "workers"
  node_selector = { "example.com/pool" = "workers" }
  keep          = { node_selector = { "example.com/group" = terraform_data.group.id } }
  min_nodes     = 2

  health = { checks = { upf = { kubernetes_service = { namespace = "core", name = "upf" } } } }
}
