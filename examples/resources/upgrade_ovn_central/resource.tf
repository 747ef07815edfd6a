resource "upgrade_ovn_central" "cloud" {
  after      = [upgrade_ovn_version_gate.cloud.receipt]
  deployment = sensitive(upgrade_ovn_version_gate.cloud.deployment)

  backup_dir = "/var/backups/ovn"
}
