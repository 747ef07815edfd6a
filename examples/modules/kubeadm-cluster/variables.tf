# Nested settings have the type any, since an object type would drop the fields that it does not list.

variable "target_version" {
  description = "The release for the control plane and every kubelet, such as 1.34.3."
  type        = string
}

variable "hosts" {
  description = "The hosts of the control plane, each by the name of its node, with or without the domain."
  type        = any
}

variable "via" {
  description = "The release to use for each minor on the way."
  type        = list(string)
  default     = null
}

variable "worker_pools" {
  description = "Pools by name, which roll side by side. Each may have node_selector, selector, exclude, max_unavailable, topology_key, eviction, commands, waves, pause_after, approved and further requirements, as in the node-pool module, and the directory of kubeadm's patches."
  type        = any
  default     = { workers = { selector = "!node-role.kubernetes.io/control-plane" } }
}

variable "health" {
  description = "Checks that must pass before the first host or node of each stage, and after each."
  type        = any
  default     = null
}

variable "after" {
  description = "Receipts of what must be finished first."
  type        = set(string)
  default     = []
}

variable "commands" {
  description = "As in upgrade_kubernetes_control_plane. leave and rejoin also surround the upgrade of each host's kubelet."
  type        = any
  default     = null
}

variable "node_access" {
  description = "As in upgrade_nodepool_strategy. It must be ssh."
  type        = any
  default     = { ssh = {} }
}

variable "exclude" {
  description = "As in upgrade_kubernetes_control_plane."
  type        = map(string)
  default     = null
}

variable "backup_dir" {
  description = "As in upgrade_kubernetes_control_plane."
  type        = string
  default     = null
}

variable "kubeadm" {
  description = "As in upgrade_kubernetes_control_plane."
  type        = any
  default     = null
}

variable "host_timeout" {
  description = "As in upgrade_kubernetes_control_plane."
  type        = string
  default     = null
}

variable "maintenance_windows" {
  description = "As in upgrade_kubernetes_control_plane. They hold for the pools too."
  type        = any
  default     = null
}

variable "timeout" {
  description = "How long each step may take, in place of its own default."
  type        = string
  default     = null
}
