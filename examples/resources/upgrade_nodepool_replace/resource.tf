# The group has create_before_destroy, and the strategy selects its old nodes and its new.
resource "upgrade_nodepool_replace" "workers" {
  after    = [aws_eks_node_group.workers.id, upgrade_nodepool_strategy.workers.receipt]
  nodepool = upgrade_nodepool_strategy.workers.nodepool

  keep      = { node_selector = { "eks.amazonaws.com/nodegroup" = aws_eks_node_group.workers.node_group_name } }
  min_nodes = 3
}
