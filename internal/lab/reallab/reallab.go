// Package reallab is a Kubernetes cluster whose nodes run a real kubelet,
// containerd, kube-proxy and sshd. It needs root and cgroup v1.
//
// The control plane is package lab's, on loopback. Each node is a set of
// namespaces with a root file system of its own. The nodes' network has no way
// out: this process carries the few connections that cross to or from it.
package reallab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/daemon"
	"terraform.local/terraform-provider-upgrade/internal/lab/namespace"
	"terraform.local/terraform-provider-upgrade/internal/lab/sshd"
)

// Lab is a running cluster with real nodes.
type Lab struct {
	// Cluster has the credentials, the client and the observer.
	Cluster *lab.Cluster
	// Nodes are in the order of their specs.
	Nodes []*Node
	// SSH logs in to any node, at its [Node.SSHAddress].
	SSH sshd.Login

	dir     string
	cgroups cgroups
	system  system
	janitor *daemon.Janitor
	router  *namespace.Network
	// client is where traffic comes from. It has a kube-proxy but is no node.
	client *machine

	// lifetime ends the forwards, and the machines, which background counts.
	lifetime   context.Context
	end        context.CancelFunc
	background sync.WaitGroup
}

// New starts a lab that stops when the test ends. Without one, the test is
// skipped, or fails under CI=true.
func New(t testing.TB, nodes ...NodeSpec) *Lab {
	t.Helper()
	l, err := Start(t.Context(), nodes...)
	lab.Require(t, err)
	t.Cleanup(func() { require.NoError(t, l.Stop()) })
	return l
}

// Start returns once every node is Ready. ctx bounds only the start; the lab
// runs until [Lab.Stop], or until this process ends.
func Start(ctx context.Context, nodes ...NodeSpec) (*Lab, error) {
	if os.Geteuid() != 0 {
		return nil, errors.New("real kubelets need root")
	}
	if len(nodes) == 0 {
		return nil, errors.New("a lab needs at least one node")
	}
	dir, err := os.MkdirTemp("", "reallab-")
	if err != nil {
		return nil, err
	}
	l := &Lab{dir: dir}
	if l.cgroups, err = cgroupsBelowSelf(filepath.Base(dir)); err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	// Namespaces and their mounts end with their processes. These would not.
	const sweep = `rm -rf "$1" && shift && for cgroup; do [ ! -d "$cgroup" ] || find "$cgroup" -type d -delete || exit; done`
	if l.janitor, err = daemon.StartJanitor(sweep, append([]string{dir}, l.cgroups.dirs()...)...); err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	l.lifetime, l.end = context.WithCancel(context.WithoutCancel(ctx))
	if err := l.start(ctx, nodes); err != nil {
		return nil, errors.Join(err, l.Stop())
	}
	return l, nil
}

func (l *Lab) start(ctx context.Context, specs []NodeSpec) (err error) {
	if err := l.cgroups.create(); err != nil {
		return err
	}
	if l.router, err = namespace.NewNetwork(l.lifetime); err != nil {
		return err
	}
	if l.Cluster, err = lab.Start(ctx, lab.Options{Network: l.router}); err != nil {
		return err
	}
	if err := l.installSystem(ctx); err != nil {
		return fmt.Errorf("preparing the nodes' system: %w", err)
	}

	l.Nodes = make([]*Node, len(specs))
	group, ctx := errgroup.WithContext(ctx)
	for i, spec := range specs {
		group.Go(func() (err error) {
			l.Nodes[i], err = l.startNode(ctx, spec, i+1)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	// kube-proxy waits 30 s for a Node of its own name, so the client borrows one.
	l.client, err = l.startMachine(specs[0].Name, roleClient, 0)
	return err
}

// Stop ends the lab's processes and removes all that it made.
func (l *Lab) Stop() error {
	l.end()
	l.background.Wait()
	err := l.janitor.Sweep()
	if l.Cluster != nil {
		err = errors.Join(err, l.Cluster.Stop())
	}
	return err
}
