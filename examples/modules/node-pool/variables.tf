# Nested settings have the type any, since an object type would drop the fields that it does not list.

variable "name" {
  description = "The name of the pool."
  type        = string
}

variable "node_selector" {
  description = "The labels of the pool's nodes."
  type        = map(string)
  default     = null
}

variable "selector" {
  description = "As in upgrade_nodepool_strategy. Set it, node_selector or both."
  type        = string
  default     = null
}

variable "requirements" {
  description = "What the nodes must have: one entry of infra_requirements."
  type        = any
  default     = null
}

variable "health" {
  description = "Checks that must pass before the first node, after each, and at the end."
  type        = any
  default     = null

  validation {
    condition     = var.health != null || var.scaler == null
    error_message = "A scaler needs health: surge nodes are removed only after a verification has passed."
  }
}

variable "after" {
  description = "Receipts of what must be finished first."
  type        = set(string)
  default     = []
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
