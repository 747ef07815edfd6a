terraform {
  required_providers {
    upgrade = { source = "terraform.local/local/upgrade" }
  }
}

variable "lab" { type = any }
variable "release" { default = "25.03.0" }
variable "lease" { default = null }

provider "upgrade" {
  ssh            = { hosts = var.lab }
  lease_duration = var.lease
}

resource "upgrade_ovn_version_gate" "cloud" {
  target_version = var.release
  central        = { ctl1 = {} }
  chassis        = { hv1 = {}, hv2 = {} }
}

resource "upgrade_ovn_central" "cloud" {
  after      = [upgrade_ovn_version_gate.cloud.receipt]
  deployment = upgrade_ovn_version_gate.cloud.deployment
  backup_dir = "/var/backups/ovn"
}

resource "upgrade_ovn_chassis" "cloud" {
  after      = [upgrade_ovn_central.cloud.receipt]
  deployment = upgrade_ovn_version_gate.cloud.deployment
}

resource "upgrade_verification" "cloud" {
  after      = [upgrade_ovn_chassis.cloud.receipt]
  deployment = upgrade_ovn_version_gate.cloud.deployment
  health     = { interval = "100ms", checks = { nothing = { command = { run = "true" } } } }
}

output "policy" { value = upgrade_ovn_version_gate.cloud.deployment }
