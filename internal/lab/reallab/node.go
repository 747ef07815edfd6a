package reallab

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/site"
)

const (
	// patience bounds every wait of the lab's own. It allows for a busy machine.
	patience     = 3 * time.Minute
	pollInterval = 100 * time.Millisecond
)

// NodeSpec describes a real node.
type NodeSpec struct {
	Name     string
	Labels   map[string]string
	Cordoned bool
}

// Node is a machine in the cluster. On it, "reboot" and "systemctl reboot" end
// all its processes and boot it again, with a new boot ID. Only /run is lost.
type Node struct {
	Name string
	// SSHAddress is a loopback host:port that leads to the node's sshd. The
	// node's InternalIP cannot be reached from the host.
	SSHAddress string
	// LogDir is the node's /var/log.
	LogDir string

	lab     *Lab
	machine *site.Machine
}

func (l *Lab) startNode(ctx context.Context, spec NodeSpec, index int) (*Node, error) {
	if _, err := l.Cluster.Client.CoreV1().Nodes().Create(ctx, &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: spec.Name, Labels: spec.Labels},
		Spec:       corev1.NodeSpec{Unschedulable: spec.Cordoned},
		// kube-proxy would otherwise wait for the kubelet to report this.
		Status: corev1.NodeStatus{Addresses: []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: site.Address(index)}}},
	}, metav1.CreateOptions{}); err != nil {
		return nil, err
	}
	m, err := l.startMachine(spec.Name, roleNode, index)
	if err != nil {
		return nil, err
	}
	n := &Node{Name: spec.Name, LogDir: filepath.Join(m.Dir, "var", "log"), lab: l, machine: m}
	if n.SSHAddress, err = m.Forward(22); err != nil {
		return nil, err
	}
	return n, n.AwaitBoot(ctx, "")
}

// Boots counts the boots that have begun: it is 1 until the first reboot.
func (n *Node) Boots() int { return n.machine.Boots() }

// BootID is the one that the node's kubelet last reported.
func (n *Node) BootID(ctx context.Context) (string, error) {
	node, err := n.lab.Cluster.Client.CoreV1().Nodes().Get(ctx, n.Name, metav1.GetOptions{})
	if err != nil {
		return "", err
	}
	return node.Status.NodeInfo.BootID, nil
}

// AwaitBoot waits until the node is Ready with a boot ID other than the given one.
func (n *Node) AwaitBoot(ctx context.Context, oldBootID string) error {
	err := wait.PollUntilContextTimeout(ctx, pollInterval, patience, true, func(ctx context.Context) (bool, error) {
		if crash := n.machine.Crash(); crash != nil {
			return false, crash
		}
		node, err := n.lab.Cluster.Client.CoreV1().Nodes().Get(ctx, n.Name, metav1.GetOptions{})
		return err == nil && node.Status.NodeInfo.BootID != oldBootID && lab.NodeUp(node), err
	})
	if err != nil {
		return fmt.Errorf("waiting for node %s to boot: %w\n%s", n.Name, err, n.machine.Logs("containerd", "kubelet"))
	}
	return nil
}

// Reboot cuts the power of some nodes at once, and returns when all are Ready again.
func (l *Lab) Reboot(ctx context.Context, nodes ...*Node) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, n := range nodes {
		group.Go(func() error {
			before, err := n.BootID(ctx)
			if err != nil {
				return err
			}
			n.machine.CutPower()
			return n.AwaitBoot(ctx, before)
		})
	}
	return group.Wait()
}

// Terminate does to nodes what a cloud does to a group that is destroyed: it cuts their power, and deletes them from the cluster.
func (l *Lab) Terminate(ctx context.Context, nodes ...*Node) (err error) {
	for _, n := range nodes {
		n.machine.Terminate()
		err = errors.Join(err, l.Cluster.Client.CoreV1().Nodes().Delete(ctx, n.Name, metav1.DeleteOptions{}))
	}
	return err
}

// Run runs a shell command on the node over SSH, and returns all its output.
func (n *Node) Run(ctx context.Context, command string) (string, error) {
	return n.lab.SSH.Run(ctx, n.SSHAddress, command)
}
