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
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/site"
	"terraform.local/terraform-provider-upgrade/internal/lab/sshd"
)

const (
	roleNode   = "node"
	roleClient = "client"
)

// Lab is a running cluster with real nodes.
type Lab struct {
	// Cluster has the credentials, the client and the observer.
	Cluster *lab.Cluster
	// Nodes are in the order of their specs.
	Nodes []*Node
	// SSH logs in to any node, at its [Node.SSHAddress].
	SSH sshd.Login

	site   *site.Site
	system system
	// client is where traffic comes from. It has a kube-proxy but is no node.
	client *site.Machine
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
	if len(nodes) == 0 {
		return nil, errors.New("a lab needs at least one node")
	}
	s, err := site.Start(ctx, "reallab")
	if err != nil {
		return nil, err
	}
	l := &Lab{site: s}
	if err := l.start(ctx, nodes); err != nil {
		return nil, errors.Join(err, l.Stop())
	}
	return l, nil
}

func (l *Lab) start(ctx context.Context, specs []NodeSpec) (err error) {
	if l.Cluster, err = lab.Start(ctx, lab.Options{Network: l.site.Router}); err != nil {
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

func (l *Lab) startMachine(name, role string, index int) (*site.Machine, error) {
	m, err := l.site.StartMachine(site.MachineSpec{Name: name, Role: role, Index: index, Layers: l.system.layers, Tools: l.system.tools})
	if err != nil {
		return nil, err
	}
	return m, l.forwardAPIServer(m.Network)
}

// Stop ends the lab's processes and removes all that it made.
func (l *Lab) Stop() error {
	err := l.site.Stop()
	if l.Cluster != nil {
		err = errors.Join(err, l.Cluster.Stop())
	}
	return err
}
