output "receipt" {
  description = "New after each finished roll, for the `after` of what follows."
  value       = upgrade_nodepool_scale_in.this.receipt
}

output "nodepool" {
  description = "The pool's policy, for further steps on it."
  value       = upgrade_nodepool_strategy.this.nodepool
}
