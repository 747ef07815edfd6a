
# Terraform drops a misspelt key without a word. This warns of it.
data "upgrade_unknown_keys" "this" {
  variables = {
    central             = { value = var.central, as = "upgrade_ovn_version_gate.central" }
    chassis             = { value = var.chassis, as = "upgrade_ovn_version_gate.chassis" }
    components          = { value = var.components, as = "upgrade_ovn_version_gate.components" }
    commands            = { value = var.commands, as = "upgrade_ovn_version_gate.commands" }
    tls                 = { value = var.tls, as = "upgrade_ovn_version_gate.tls" }
    maintenance_windows = { value = var.maintenance_windows, as = "upgrade_ovn_version_gate.maintenance_windows" }
    chassis_health      = { value = var.chassis_health, as = "upgrade_ovn_chassis.health" }
    health              = { value = var.health, as = "upgrade_verification.health" }
  }
}
