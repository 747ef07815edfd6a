# Nested settings have the type any, since an object type would drop the fields that it does not list.

variable "name" {
  description = "The name of the release, and of the pool."
  type        = string
}

variable "namespace" {
  description = "The release's namespace. It is created if need be."
  type        = string
}

variable "node_selector" {
  description = "The labels of the pool's nodes. It places no pod: give the chart a selector in values."
  type        = map(string)
  default     = null
}

variable "selector" {
  description = "As in upgrade_nodepool_strategy. Set it, node_selector or both."
  type        = string
  default     = null
}

variable "chart" {
  description = "The chart's name in the repository, or its path."
  type        = string
}

variable "chart_version" {
  description = "The chart's version."
  type        = string
  default     = null
}

variable "values" {
  description = "YAML documents, of which the later win."
  type        = list(string)
  default     = []
}

variable "requirements" {
  description = "What it needs of its nodes: one entry of infra_requirements."
  type        = any
  default     = null
}

variable "health" {
  description = "As in upgrade_verification, which rolls nothing back. By default, the Service of the release's name must have a ready endpoint or, where there is none, each of the release's Services that selects a running workload."
  type        = any
  default     = null
}

variable "release_health" {
  description = "As health in upgrade_network_function: a revision that fails it is rolled back."
  type        = any
  default     = null
}

variable "release_stable_for" {
  description = "As stable_for in upgrade_network_function."
  type        = string
  default     = null
}

variable "pool_health" {
  description = "As health in upgrade_nodepool_strategy: checked before the first node and after each, so it must pass before the release changes."
  type        = any
  default     = null
}

variable "after" {
  description = "Receipts of what must be finished first."
  type        = set(string)
  default     = []
}

variable "repository" {
  description = "As in upgrade_network_function."
  type        = string
  default     = null
}

variable "repository_username" {
  description = "As in upgrade_network_function."
  type        = string
  default     = null
}

variable "repository_password_env" {
  description = "As in upgrade_network_function."
  type        = string
  default     = null
}

variable "set" {
  description = "As in upgrade_network_function."
  type        = map(string)
  default     = null
}

variable "post_renderer" {
  description = "As in upgrade_network_function."
  type        = any
  default     = null
}

variable "crds" {
  description = "As in upgrade_network_function."
  type        = string
  default     = null
}

variable "force_conflicts" {
  description = "As in upgrade_network_function."
  type        = bool
  default     = null
}

variable "wait_for_jobs" {
  description = "As in upgrade_network_function."
  type        = bool
  default     = null
}

variable "ready_timeout" {
  description = "As in upgrade_network_function."
  type        = string
  default     = null
}

variable "stable_for" {
  description = "As in upgrade_verification."
  type        = string
  default     = null
}

variable "exclude" {
  description = "As in upgrade_nodepool_strategy."
  type        = map(string)
  default     = null
}

variable "max_surge" {
  description = "As in upgrade_nodepool_strategy."
  type        = string
  default     = null
}

variable "max_unavailable" {
  description = "As in upgrade_nodepool_strategy."
  type        = string
  default     = null
}

variable "topology_key" {
  description = "As in upgrade_nodepool_strategy."
  type        = string
  default     = null
}

variable "scaler" {
  description = "As in upgrade_nodepool_strategy."
  type        = any
  default     = null
}

variable "node_access" {
  description = "As in upgrade_nodepool_strategy."
  type        = any
  default     = null
}

variable "commands" {
  description = "As in upgrade_nodepool_strategy."
  type        = any
  default     = null
}

variable "eviction" {
  description = "As in upgrade_nodepool_strategy."
  type        = any
  default     = null
}

variable "maintenance_windows" {
  description = "As in upgrade_nodepool_strategy."
  type        = any
  default     = null
}

variable "node_timeout" {
  description = "As in upgrade_nodepool_strategy."
  type        = string
  default     = null
}

variable "waves" {
  description = "As in upgrade_nodepool_strategy."
  type        = any
  default     = null
}

variable "pause_after" {
  description = "As in upgrade_nodepool_strategy."
  type        = string
  default     = null
}

variable "approved" {
  description = "As in upgrade_nodepool_strategy."
  type        = string
  default     = null
}

variable "timeout" {
  description = "How long each step may take, in place of its own default."
  type        = string
  default     = null
}
