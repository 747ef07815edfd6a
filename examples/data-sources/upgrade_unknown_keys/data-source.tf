variable "eviction" {
  type    = any
  default = null
}

data "upgrade_unknown_keys" "this" {
  variables = {
    eviction = { value = var.eviction, as = "upgrade_nodepool_strategy.eviction" }
  }
}
