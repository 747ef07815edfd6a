# A cluster that kubeadm has made: its control plane, that plane's kubelets, and then the workers'.

terraform {
  required_providers {
    upgrade = { source = "terraform.local/local/upgrade" }
  }
}

locals {
  # It is no secret. The mark only keeps a plan from showing it twice for every pool.
  version = sensitive(upgrade_kubernetes_control_plane.this.target_version)

  # The commands get the host's name as in hosts, where its node's may have a domain.
  host_of_node = length(regexall("\\.", join("", keys(var.hosts)))) > 0 ? "$UPGRADE_NODE" : "$${UPGRADE_NODE%%.*}"

  # A new kubelet restarts its host's API server, so the host leaves its load balancer for that too.
  around_kubelets = {
    for name in ["leave", "rejoin"] : name => {
      run     = "export UPGRADE_HOST=\"${local.host_of_node}\"\n${var.commands[name].run}"
      timeout = try(var.commands[name].timeout, null)
    } if try(var.commands[name], null) != null
  }
}

resource "upgrade_kubernetes_control_plane" "this" {
  after = var.after

  target_version      = var.target_version
  via                 = var.via
  hosts               = var.hosts
  exclude             = var.exclude
  backup_dir          = var.backup_dir
  kubeadm             = var.kubeadm
  commands            = var.commands
  host_timeout        = var.host_timeout
  health              = var.health
  maintenance_windows = var.maintenance_windows

  timeouts = { create = var.timeout, update = var.timeout }
}

module "control_plane_kubelets" {
  source = "../node-pool"
  after  = [upgrade_kubernetes_control_plane.this.receipt]

  name         = "control-plane"
  selector     = "node-role.kubernetes.io/control-plane"
  exclude      = var.exclude
  requirements = { kubelet = { version = local.version } }
  commands     = local.around_kubelets

  node_access         = var.node_access
  health              = var.health
  maintenance_windows = sensitive(var.maintenance_windows)
  timeout             = sensitive(var.timeout)
}

module "workers" {
  source   = "../node-pool"
  for_each = var.worker_pools
  after    = [module.control_plane_kubelets.receipt]

  name            = each.key
  node_selector   = try(each.value.node_selector, null)
  selector        = try(each.value.selector, null)
  exclude         = try(each.value.exclude, null)
  max_unavailable = try(each.value.max_unavailable, null)
  topology_key    = try(each.value.topology_key, null)
  eviction        = try(each.value.eviction, null)
  commands        = try(each.value.commands, null)
  waves           = try(each.value.waves, null)
  pause_after     = try(each.value.pause_after, null)
  approved        = try(each.value.approved, null)
  requirements    = merge({ kubelet = { version = local.version, patches = try(each.value.patches, null) } }, try(each.value.requirements, null))

  node_access         = var.node_access
  health              = var.health
  maintenance_windows = sensitive(var.maintenance_windows)
  timeout             = sensitive(var.timeout)
}
