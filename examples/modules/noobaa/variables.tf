# Nested settings have the type any, since an object type would drop the fields that it does not list.

variable "target_version" {
  description = "The release that every host should run."
  type        = string
}

variable "hosts" {
  description = "The hosts, by name."
  type        = any
}

variable "config_dir" {
  description = "The directory that they share."
  type        = string
  default     = "/etc/noobaa.conf.d"
}

variable "backup_dir" {
  description = "Where the first host keeps the archives."
  type        = string
  default     = "/var/backups/noobaa"
}

variable "s3_port" {
  description = "The HTTPS port of S3 on each host."
  type        = number
  default     = 6443
}

variable "unit_health" {
  description = "As in upgrade_host_rollout. By default, Terraform's machine must reach s3_port on the upgraded host."
  type        = any
  default     = null
}

variable "commands" {
  description = "Replacements for any of the commands, which suit dnf and systemd."
  type        = any
  default     = {}
}

variable "migration" {
  description = "As migration.noobaa in upgrade_config_dir_lock."
  type        = any
  default     = {}
}

variable "after" {
  description = "Receipts of what must be finished first."
  type        = set(string)
  default     = []
}

variable "exclude" {
  description = "As in upgrade_config_dir_lock."
  type        = map(string)
  default     = null
}

variable "maintenance_windows" {
  description = "As in upgrade_config_dir_lock."
  type        = any
  default     = null
}

variable "health" {
  description = "As in upgrade_host_rollout."
  type        = any
  default     = null
}

variable "allow_downgrade" {
  description = "As in upgrade_host_rollout."
  type        = bool
  default     = null
}

variable "waves" {
  description = "As in upgrade_host_rollout."
  type        = any
  default     = null
}

variable "pause_after" {
  description = "As in upgrade_host_rollout."
  type        = string
  default     = null
}

variable "approved" {
  description = "As in upgrade_host_rollout."
  type        = string
  default     = null
}

variable "timeout" {
  description = "How long each step may take, in place of its own default."
  type        = string
  default     = null
}
