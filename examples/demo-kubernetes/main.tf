terraform {
  required_providers {
    upgrade = { source = "terraform.local/local/upgrade" }
  }
}

provider "upgrade" {
  kubernetes    = { config_path = var.kubeconfig }
  ssh           = var.ssh
  progress_file = "progress.jsonl"

  # An only API server is down for a while when its own kubelet is upgraded.
  lease_duration = length(var.hosts) == 1 ? "3m" : null
}

module "cluster" {
  source = "../modules/kubeadm-cluster"

  target_version = var.target_version
  via            = var.via
  hosts          = var.hosts
  kubeadm        = { ignore_preflight_errors = ["CoreDNSUnsupportedPlugins", "CoreDNSMigration", "SystemVerification"] }

  commands = length(var.hosts) == 1 ? null : {
    leave  = { run = "lbctl disable \"$UPGRADE_HOST\"" }
    rejoin = { run = "lbctl enable \"$UPGRADE_HOST\"" }
  }
}
