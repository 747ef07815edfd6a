// Package kubeadmlab is a cluster that kubeadm has made, on machines with a real systemd, apt, containerd and sshd.
// HAProxy stands before its API servers, and each minor has a package repository. It needs root on Debian, and cgroup v1.
package kubeadmlab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/site"
	"terraform.local/terraform-provider-upgrade/internal/lab/sshd"
	"terraform.local/terraform-provider-upgrade/internal/parallel"
)

const (
	// patience bounds every wait of the lab's own. It allows for a busy machine.
	patience      = 5 * time.Minute
	balancerIndex = 0
	apiPort       = 6443
)

// Spec describes a lab.
type Spec struct {
	ControlPlane, Workers int
	// Releases are those that can be installed, oldest first. The cluster starts at the first.
	Releases []string
}

// Smallest is the least in which an application can stay up through an upgrade.
var Smallest = Spec{ControlPlane: 1, Workers: 2, Releases: []string{V133, V134}}

// Lab is a running cluster.
type Lab struct {
	// ControlPlane is named cp1, cp2 and so on, and Workers w1, w2.
	ControlPlane, Workers []*Host
	// SSH logs in to any host.
	SSH sshd.Login
	// Kubeconfig is the path of an administrator's, which leads to the load balancer, as Config and Client do.
	Kubeconfig string
	Config     *rest.Config
	Client     kubernetes.Interface

	spec Spec
	site *site.Site
	// balancer is also the bastion.
	balancer *Host
}

// New starts a lab that stops when the test ends. Without one, the test is skipped, or fails under CI=true.
func New(t testing.TB, spec Spec) *Lab {
	t.Helper()
	l, err := Start(t.Context(), spec)
	lab.Require(t, err)
	t.Cleanup(func() { require.NoError(t, l.Stop()) })
	return l
}

// Start returns once every node is Ready. ctx bounds only the start; the lab runs until [Lab.Stop], or until this process ends.
func Start(ctx context.Context, spec Spec) (*Lab, error) {
	s, err := site.Start(ctx, "kubeadmlab")
	if err != nil {
		return nil, err
	}
	l := &Lab{spec: spec, site: s, Kubeconfig: filepath.Join(s.Dir, "kubeconfig")}
	if err := l.start(ctx); err != nil {
		return nil, errors.Join(err, l.Stop())
	}
	return l, nil
}

// Stop ends the lab's processes and removes all that it made.
func (l *Lab) Stop() error { return l.site.Stop() }

// Dir is removed with the lab.
func (l *Lab) Dir() string { return l.site.Dir }

// Nodes are the control plane's hosts, and then the workers.
func (l *Lab) Nodes() []*Host { return slices.Concat(l.ControlPlane, l.Workers) }

func (l *Lab) start(ctx context.Context) error {
	system, err := l.installSystem(ctx)
	if err != nil {
		return fmt.Errorf("preparing the hosts' system: %w", err)
	}
	if l.balancer, err = l.startHost(ctx, system, "lb", balancerIndex); err != nil {
		return err
	}
	for i := range l.spec.ControlPlane + l.spec.Workers {
		group, name := &l.ControlPlane, fmt.Sprint("cp", i+1)
		if i >= l.spec.ControlPlane {
			group, name = &l.Workers, fmt.Sprint("w", i+1-l.spec.ControlPlane)
		}
		h, err := l.startHost(ctx, system, name, i+1)
		if err != nil {
			return err
		}
		*group = append(*group, h)
	}
	if err := errors.Join(l.startBalancer(ctx), parallel.Each(l.Nodes(), func(h *Host) error { return l.installKubernetes(ctx, h) })); err != nil {
		return err
	}
	if err := l.formCluster(ctx); err != nil {
		return err
	}
	if err := l.connect(ctx); err != nil {
		return err
	}
	return l.AwaitReady(ctx)
}

func (l *Lab) startBalancer(ctx context.Context) error {
	config := fmt.Sprintf(`global
  maxconn 1000
  stats socket ipv4@:9999 level admin
listen api
  bind :%d
  timeout connect 1s
  timeout client 1h
  timeout server 1h
  timeout check 3s
  option redispatch
  option httpchk GET /readyz
  default-server check check-ssl verify none inter 1s fall 2 rise 1 on-marked-down shutdown-sessions
`, apiPort)
	var servers strings.Builder
	for _, h := range l.ControlPlane {
		fmt.Fprintf(&servers, "  server %s %s:%d\n", h.Name, h.Address, apiPort)
	}
	return l.balancer.withFile(ctx, config+servers.String(), `cp "$file" /etc/haproxy/haproxy.cfg && systemctl start haproxy`)
}

func (l *Lab) connect(ctx context.Context) error {
	admin, readErr := l.ControlPlane[0].Run(ctx, "cat /etc/kubernetes/admin.conf")
	address, forwardErr := l.balancer.machine.Forward(apiPort)
	if err := errors.Join(readErr, forwardErr); err != nil {
		return err
	}
	kubeconfig := []byte(strings.ReplaceAll(admin, endpoint(), address))
	var err error
	if l.Config, err = clientcmd.RESTConfigFromKubeConfig(kubeconfig); err != nil {
		return err
	}
	l.Config.QPS = -1
	l.Client, err = kubernetes.NewForConfig(l.Config)
	return errors.Join(err, os.WriteFile(l.Kubeconfig, kubeconfig, 0o600))
}

func endpoint() string { return fmt.Sprint(site.Address(balancerIndex), ":", apiPort) }
