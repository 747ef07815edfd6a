# terragrunt stack run apply

# The canary site. The others follow it, side by side.
unit "edge-1" {
  source = "../unit"
  path   = "edge-1"
  values = { name = "edge-1", follows = null }
}

unit "edge-2" {
  source = "../unit"
  path   = "edge-2"
  values = { name = "edge-2", follows = "edge-1" }
}

unit "edge-3" {
  source = "../unit"
  path   = "edge-3"
  values = { name = "edge-3", follows = "edge-1" }
}
