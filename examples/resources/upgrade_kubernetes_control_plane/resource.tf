resource "upgrade_kubernetes_control_plane" "main" {
  target_version = "1.34.3"
  via            = ["1.33.4"]

  hosts = { for name in ["cp1", "cp2", "cp3"] : name => { address = "${name}.example.com" } }

  commands = {
    leave  = { run = "lbctl disable \"$UPGRADE_HOST\"" }
    rejoin = { run = "lbctl enable \"$UPGRADE_HOST\"" }
  }
}
