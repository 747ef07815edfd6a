output "receipt" {
  description = "New after each finished replacement, for the `after` of what follows."
  value       = coalesce(one(upgrade_verification.this[*].receipt), upgrade_nodepool_replace.this.receipt)
}

output "nodepool" {
  description = "The pool's policy, for further steps on it."
  value       = upgrade_nodepool_strategy.this.nodepool
}
