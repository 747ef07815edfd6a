variable "kubeconfig" {
  description = "The path of the cluster's kubeconfig."
  type        = string
}

variable "ssh" {
  description = "How to log in to the hosts and the workers."
  type        = object({ user = string, private_key = string, host_key = string, bastion = map(string) })
  sensitive   = true
}

variable "hosts" {
  description = "The hosts of the control plane."
  type        = map(object({ address = string }))
}

variable "target_version" {
  description = "The release to end at."
  type        = string
}

variable "via" {
  description = "The release for each minor on the way."
  type        = list(string)
  default     = []
}
