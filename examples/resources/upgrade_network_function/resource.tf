variable "subscriber_key" {
  type      = string
  ephemeral = true
}

resource "upgrade_network_function" "upf" {
  after    = [upgrade_nodepool_drain.workers.receipt]
  nodepool = sensitive(upgrade_nodepool_strategy.workers.nodepool)

  name      = "upf"
  namespace = "core"

  repository              = "oci://registry.example.com/charts"
  repository_username     = "deployer"
  repository_password_env = "REGISTRY_TOKEN"
  chart                   = "upf"
  version                 = "2.4.0"

  values = [yamlencode({ replicas = 4 })]
  set    = { "dns.servers" = "10.0.0.53,10.0.1.53" }

  # Kept out of plan and state. Raise the version when the key changes.
  values_wo         = [yamlencode({ auth = { key = var.subscriber_key } })]
  values_wo_version = "1"

  crds          = "create_and_upgrade"
  ready_timeout = "10m"
}
