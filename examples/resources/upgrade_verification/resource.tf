resource "upgrade_verification" "upf" {
  after    = [upgrade_network_function.upf.receipt]
  nodepool = sensitive(upgrade_nodepool_strategy.workers.nodepool)

  stable_for = "2m"
  health = {
    checks = {
      endpoints = { kubernetes_service = { namespace = "core", name = "upf", min_ready = 4 } }
      version = {
        http = { url = "https://upf.example.com/version", body_matches = "2\\.4\\.0", token_env = "UPF_TOKEN" }
      }
      drops = {
        prometheus = { url = "https://prometheus.example.com", query = "sum(rate(upf_drops_total[1m]))", max = 5 }
      }
    }
  }
}
