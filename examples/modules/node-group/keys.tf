
# Terraform drops a misspelt key without a word. This warns of it.
data "upgrade_unknown_keys" "this" {
  variables = {
    health              = { value = var.health, as = "upgrade_nodepool_strategy.health" }
    eviction            = { value = var.eviction, as = "upgrade_nodepool_strategy.eviction" }
    maintenance_windows = { value = var.maintenance_windows, as = "upgrade_nodepool_strategy.maintenance_windows" }
    waves               = { value = var.waves, as = "upgrade_nodepool_strategy.waves" }
  }
}

# keep is often unknown in a plan, which would put off the check of the others.
data "upgrade_unknown_keys" "keep" {
  variables = {
    keep = { value = var.keep, as = "upgrade_nodepool_replace.keep" }
  }
}
