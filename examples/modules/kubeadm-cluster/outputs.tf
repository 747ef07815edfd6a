output "receipt" {
  description = "New after each finished upgrade, for the `after` of what follows."
  value       = join(" ", [module.control_plane_kubelets.receipt], values(module.workers)[*].receipt)
}
