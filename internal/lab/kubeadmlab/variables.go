package kubeadmlab

// Variables are the Terraform variables that lead a configuration to the lab.
type Variables struct {
	Kubeconfig    string             `json:"kubeconfig"`
	SSH           Login              `json:"ssh"`
	Hosts         map[string]Address `json:"hosts"`
	TargetVersion string             `json:"target_version"`
	Via           []string           `json:"via"`
}

// Login is the provider's ssh attribute.
type Login struct {
	User       string            `json:"user"`
	PrivateKey string            `json:"private_key"`
	HostKey    string            `json:"host_key"`
	Bastion    map[string]string `json:"bastion"`
}

// Address is an entry of hosts.
type Address struct {
	Address string `json:"address"`
}

// Variables ask for the last of the lab's releases, by way of the others.
func (l *Lab) Variables() Variables {
	last := len(l.spec.Releases) - 1
	v := Variables{
		Kubeconfig: l.Kubeconfig, Hosts: map[string]Address{}, TargetVersion: l.spec.Releases[last], Via: l.spec.Releases[1:last],
		SSH: Login{l.SSH.User, l.SSH.PrivateKeyPEM, l.SSH.HostKey, map[string]string{"address": l.balancer.sshAddress, "host_key": l.SSH.HostKey}},
	}
	for _, h := range l.ControlPlane {
		v.Hosts[h.Name] = Address{h.Address}
	}
	return v
}
