
# Terraform drops a misspelt key without a word. This warns of it.
data "upgrade_unknown_keys" "this" {
  variables = {
    requirements        = { value = var.requirements, as = "upgrade_nodepool_strategy.infra_requirements.*" }
    health              = { value = var.health, as = "upgrade_nodepool_strategy.health" }
    scaler              = { value = var.scaler, as = "upgrade_nodepool_strategy.scaler" }
    node_access         = { value = var.node_access, as = "upgrade_nodepool_strategy.node_access" }
    commands            = { value = var.commands, as = "upgrade_nodepool_strategy.commands" }
    eviction            = { value = var.eviction, as = "upgrade_nodepool_strategy.eviction" }
    maintenance_windows = { value = var.maintenance_windows, as = "upgrade_nodepool_strategy.maintenance_windows" }
    waves               = { value = var.waves, as = "upgrade_nodepool_strategy.waves" }
  }
}
