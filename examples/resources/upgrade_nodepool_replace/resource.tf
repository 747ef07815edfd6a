# This stands for the cloud's own resource, such as aws_eks_node_group.
resource "terraform_data" "group" {
  triggers_replace = ["image-2026-12"]

  lifecycle {
    create_before_destroy = true
  }
}

# The strategy selects the old nodes and the new.
resource "upgrade_nodepool_replace" "workers" {
  after    = [terraform_data.group.id, upgrade_nodepool_strategy.workers.receipt]
  nodepool = sensitive(upgrade_nodepool_strategy.workers.nodepool)

  keep      = { node_selector = { "example.com/group" = terraform_data.group.id } }
  min_nodes = 3
}
