terraform {
  required_providers {
    upgrade = { source = "terraform.local/local/upgrade" }
  }
}

variable "lab" { type = any }

# It is never applied, so the provider's settings stay unknown and a plan reaches nothing.
resource "terraform_data" "later" {}

provider "upgrade" {
  kubernetes = { config_path = terraform_data.later.id }
  ssh        = { user = terraform_data.later.id }
}

locals {
  windows = [
    { days = ["sat", "sun"], start = "22:00", duration = "6h", time_zone = "Europe/Berlin" },
    { dates = ["2099-03-28"], start = "01:30", duration = "90m", time_zone = "UTC" },
  ]
}

resource "upgrade_nodepool_strategy" "least" {
  name          = "least"
  node_selector = { pool = "least" }
}

resource "upgrade_nodepool_strategy" "most" {
  name                = "Most"
  record_namespace    = "core"
  node_selector       = { "example.com/pool" = "most", zone = "a" }
  exclude             = { w7 = "its disk failed <again> & again" }
  max_surge           = 2
  max_unavailable     = "25%"
  topology_key        = "topology.kubernetes.io/zone"
  node_timeout        = "30m"
  maintenance_windows = local.windows

  eviction = {
    delete_emptydir_data = true
    delete_bare_pods     = true
    allow_pending_pods   = true
    grace_period         = "60s"
    timeout              = "1h"
    skip_pods            = [{ namespace = "storage", selector = "app=disk" }]
    wait_for_pods        = [{ namespace = "jobs", selector = "app=billing", timeout = "10m" }]
  }

  health = {
    interval      = "1s"
    timeout       = "5s"
    success_count = 2
    failure_count = 4
    deadline      = "15m"
    checks = {
      http = { http = {
        url              = "https://upf.invalid/ready"
        status           = 204
        body_matches     = "^ok$"
        follow_redirects = true
        token_env        = "TOKEN"
        headers          = { Host = "upf" }
        headers_env      = { X-Key = "KEY" }
      } }
      tcp        = { tcp = { address = "db.invalid:5432" } }
      service    = { kubernetes_service = { namespace = "core", name = "upf", min_ready = 2 } }
      resource   = { kubernetes_resource = { api_version = "apps/v1", kind = "Deployment", namespace = "core", name = "upf", condition = "Available", status = "True" } }
      prometheus = { prometheus = { url = "https://prometheus.invalid", query = "up", min = 0.5, max = 1, min_series = 2 } }
      command    = { command = { run = "true", timeout = "3s" } }
    }
  }

  scaler      = { command = { set_size = { run = "grow" }, remove_node = { run = "shrink", timeout = "5m" } } }
  node_access = { pod = { namespace = "kube-system", image = "busybox:1.37" } }
  commands    = { leave = { run = "leave" }, reboot = { run = "restart", timeout = "2m" }, rejoin = { run = "rejoin" } }

  infra_requirements = {
    du = {
      kernel         = { version = "6.1.0-40-rt-amd64", packages = ["linux-image-6.1.0-40-rt-amd64"] }
      kernel_args    = ["hugepagesz=1G", "hugepages=16"]
      kernel_modules = { vfio-pci = { parameters = { enable_sriov = "1" } }, sctp = {} }
      sysctls        = { "net.core.rmem_max" = "16777216" }
      packages       = ["tuned", "linuxptp"]
      sriov          = { ens1f0 = { vfs = 8, driver = "vfio-pci" } }
      allocatable    = { "example.com/sriov" = "8", hugepages-1Gi = "16Gi" }
    }
    upf = { scripts = { tuned = { run = "tuned-adm profile realtime", check = "tuned-adm active | grep -q realtime", reboot = true, timeout = "1m" } } }
  }
}

resource "upgrade_ovn_version_gate" "least" {
  target_version = "25.03.0"
  central        = { "ctl1.invalid" = {} }
  chassis        = { "hv1.invalid" = {} }
}

resource "upgrade_ovn_version_gate" "most" {
  target_version      = "25.03.0"
  package_version     = "25.03.0-1"
  order               = "central_first"
  central             = { ctl1 = { address = "ctl1.invalid" } }
  chassis             = { hv1 = { address = "hv1.invalid:2222", system_id = "one" }, "hv2.invalid" = {} }
  exclude             = { "hv2.invalid" = "powered off" }
  keep_gate           = true
  wait_before_clear   = "8s"
  host_timeout        = "5m"
  maintenance_windows = local.windows

  components = {
    northbound  = { exec_prefix = ["docker", "exec", "-i", "nb"], remote = "ssl:192.0.2.9:6641", control_socket = "/run/nb.ctl", schema_file = "/nb.ovsschema" }
    southbound  = { remote = "unix:/run/sb.sock" }
    northd      = { control_socket = "/run/northd.ctl" }
    controller  = { control_socket = "/run/controller.ctl" }
    openvswitch = { remote = "unix:/run/db.sock" }
  }
  tls = { private_key_file = "/etc/ovn/key.pem", certificate_file = "/etc/ovn/cert.pem", ca_certificate_file = "/etc/ovn/ca.pem" }

  commands = {
    central = {
      prepare           = { run = "pull" }
      install           = { run = "tag", timeout = "1m" }
      running_package   = { run = "inspect" }
      restart_databases = { run = "restart databases" }
      restart_northd    = { run = "restart northd" }
    }
    chassis = { prepare = { run = "pull" }, install = { run = "tag" }, running_package = { run = "inspect" }, restart = { run = "restart" } }
  }
}

output "policy" {
  value = {
    nodepool-least   = upgrade_nodepool_strategy.least.nodepool
    nodepool-most    = upgrade_nodepool_strategy.most.nodepool
    deployment-least = upgrade_ovn_version_gate.least.deployment
    deployment-most  = upgrade_ovn_version_gate.most.deployment
  }[var.lab]
}
