# Three members of etcd. "install-etcd" stands for whatever puts a release on your hosts.

terraform {
  required_providers {
    upgrade = { source = "terraform.local/local/upgrade" }
  }
}

provider "upgrade" {
  ssh = { config_file = "~/.ssh/config", sudo = true }
}

locals {
  ask = "curl -fsS --max-time 5 http://127.0.0.1:2379"
}

resource "upgrade_host_rollout" "etcd" {
  name           = "etcd"
  hosts          = { etcd1 = {}, etcd2 = {}, etcd3 = {} }
  target_version = "3.4.16"
  min_available  = 2

  commands = {
    version   = { run = "${local.ask}/version | grep -o '\"etcdserver\":\"[^\"]*' | cut -d '\"' -f 4 | grep ." }
    is_leader = { run = "${local.ask}/metrics | grep -x 'etcd_server_is_leader 1'" }
    stop      = { run = "systemctl stop etcd" }
    install   = { run = "install-etcd \"$UPGRADE_TARGET_VERSION\"" }
    start     = { run = "systemctl start etcd" }
    diagnose  = { run = "journalctl -u etcd -n 20 --no-pager" }
  }

  unit_health = { interval = "1s", checks = { member = { command = { run = "${local.ask}/health | grep true" } } } }
}
