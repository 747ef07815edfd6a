resource "upgrade_ovn_chassis" "cloud" {
  after      = [upgrade_ovn_central.cloud.receipt]
  deployment = sensitive(upgrade_ovn_version_gate.cloud.deployment)

  max_unavailable = "20%"
}
