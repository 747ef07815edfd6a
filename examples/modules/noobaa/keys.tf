
# Terraform drops a misspelt key without a word. This warns of it.
data "upgrade_unknown_keys" "this" {
  variables = {
    hosts               = { value = var.hosts, as = "upgrade_host_rollout.hosts" }
    health              = { value = var.health, as = "upgrade_host_rollout.health" }
    unit_health         = { value = var.unit_health, as = "upgrade_host_rollout.unit_health" }
    commands            = { value = var.commands, as = "upgrade_host_rollout.commands" }
    maintenance_windows = { value = var.maintenance_windows, as = "upgrade_host_rollout.maintenance_windows" }
    waves               = { value = var.waves, as = "upgrade_host_rollout.waves" }
    migration           = { value = var.migration, as = "upgrade_config_dir_lock.migration.noobaa" }
  }
}
