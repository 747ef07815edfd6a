# Terraform drops a misspelt key without a word. This warns of it, and each pool's module of those in its own settings.
data "upgrade_unknown_keys" "this" {
  variables = merge({
    hosts    = { value = var.hosts, as = "upgrade_kubernetes_control_plane.hosts" }
    kubeadm  = { value = var.kubeadm, as = "upgrade_kubernetes_control_plane.kubeadm" }
    commands = { value = var.commands, as = "upgrade_kubernetes_control_plane.commands" }
    }, {
    for name, pool in var.worker_pools : "worker_pools.${name}" => {
      value = pool
      as = [
        "node_selector", "selector", "exclude", "max_unavailable", "topology_key", "eviction", "commands",
        "waves", "pause_after", "approved", "requirements", "patches",
      ]
    }
  })
}
