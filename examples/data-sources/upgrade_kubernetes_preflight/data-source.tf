data "upgrade_kubernetes_preflight" "next" {
  target_version = "1.34"
}

output "kubernetes_warnings" {
  value = data.upgrade_kubernetes_preflight.next.warnings[*].summary

  precondition {
    condition     = data.upgrade_kubernetes_preflight.next.can_finish
    error_message = join("\n", data.upgrade_kubernetes_preflight.next.blockers[*].summary)
  }
}
