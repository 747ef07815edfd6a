# Nested settings have the type any, since an object type would drop the fields that it does not list.

variable "name" {
  description = "The name of the pool."
  type        = string
}

variable "after" {
  description = "The id of each group, as an attribute of its resource, which needs create_before_destroy."
  type        = set(string)

  validation {
    condition     = length(var.after) > 0
    error_message = "Without the group's id, Terraform may destroy the old nodes before they are empty."
  }
}

variable "keep" {
  description = "Which nodes are current, as in upgrade_nodepool_replace."
  type        = any
}

variable "min_nodes" {
  description = "The size of the new group."
  type        = number
  default     = null
}

variable "node_selector" {
  description = "The labels of the pool's nodes, old and new."
  type        = map(string)
  default     = null
}

variable "selector" {
  description = "As in upgrade_nodepool_strategy. Set it, node_selector or both."
  type        = string
  default     = null
}

variable "health" {
  description = "Checks that must pass before the first node, after each, and at the end."
  type        = any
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
