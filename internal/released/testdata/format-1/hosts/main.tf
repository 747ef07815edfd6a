terraform {
  required_providers {
    upgrade = { source = "terraform.local/local/upgrade" }
  }
}

variable "lab" { type = any }
variable "release" { default = "2.0.0" }
variable "lease" { default = null }

provider "upgrade" {
  ssh            = { hosts = var.lab.logins }
  lease_duration = var.lease
}

locals {
  hosts = { host-a = {}, host-b = {}, host-c = {} }
}

resource "upgrade_config_dir_backup" "before_hosts" {
  name       = "before-hosts-${var.release}"
  hosts      = local.hosts
  path       = var.lab.config_dir
  backup_dir = var.lab.backup_dir
}

resource "upgrade_host_rollout" "store" {
  after = [upgrade_config_dir_backup.before_hosts.receipt]

  name           = "store"
  hosts          = local.hosts
  target_version = var.release

  commands = {
    version = { run = "~/service version" }
    stop    = { run = "~/service stop" }
    install = { run = "~/service install \"$UPGRADE_TARGET_VERSION\"" }
    start   = { run = "~/service start" }
  }
}

resource "upgrade_config_dir_backup" "before_migration" {
  after = [upgrade_host_rollout.store.receipt]

  name       = "before-migration-${var.release}"
  hosts      = local.hosts
  path       = var.lab.config_dir
  backup_dir = var.lab.backup_dir
}

resource "upgrade_config_dir_lock" "store" {
  after = [upgrade_config_dir_backup.before_migration.receipt]

  hosts            = local.hosts
  path             = var.lab.config_dir
  expected_version = var.release
  migration        = { scripts = { dir = var.lab.migrations_dir, config_dir_version = var.release } }
}
