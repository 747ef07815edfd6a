package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// DefaultKernel is the release that a simulated node first boots.
	DefaultKernel     = "6.1.0-39"
	defaultRebootTime = 500 * time.Millisecond
)

// NodeSpec describes a simulated node. Only Name is required.
type NodeSpec struct {
	Name     string
	Labels   map[string]string
	Cordoned bool
	// Kernel defaults to [DefaultKernel].
	Kernel string
	// KubeletVersion and OSImage are what the node reports, by default none and "simulated".
	KubeletVersion, OSImage string
	// Allocatable holds quantities besides CPU, memory and pods, or in their place.
	Allocatable map[string]string
	// RebootTime is how long a reboot keeps the node down, by default 500 ms.
	RebootTime time.Duration
	// ReadyWhileDown leaves the Node Ready throughout a reboot, as a real one
	// does when it is back before the control plane misses it.
	ReadyWhileDown bool
}

// Node is a simulated machine with a kubelet. It runs no containers.
type Node struct {
	Name string
	// Dir plays the node's disk; see [FileReboot] and the files beside it.
	Dir string
	// IP is the node's InternalIP, a loopback address where nothing listens.
	IP string

	cluster *Cluster
	spec    NodeSpec
	disk    disk
	stop    context.CancelFunc
	stopped <-chan struct{}

	// Only the node's own goroutine uses these.
	reported     report
	leaseRenewed time.Time

	mu    sync.Mutex
	power power
}

// AddNode starts a simulated node, and returns once it is Ready for pods.
func (c *Cluster) AddNode(ctx context.Context, spec NodeSpec) (*Node, error) {
	spec.RebootTime = cmp.Or(spec.RebootTime, defaultRebootTime)
	dir := filepath.Join(c.NodesDir(), spec.Name)
	n := &Node{Name: spec.Name, Dir: dir, cluster: c, spec: spec, disk: disk(dir)}

	labels := map[string]string{corev1.LabelHostname: n.Name, corev1.LabelOSStable: "linux"}
	maps.Copy(labels, spec.Labels)
	if _, err := c.Client.CoreV1().Nodes().Create(ctx, &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: n.Name, Labels: labels},
		Spec:       corev1.NodeSpec{Unschedulable: spec.Cordoned},
	}, metav1.CreateOptions{}); err != nil {
		return nil, err
	}
	if err := n.install(); err != nil {
		return nil, err
	}
	c.run(n)
	return n, n.awaitBoot(ctx, "")
}

func (n *Node) install() error {
	var allocatable []string
	for name, quantity := range n.spec.Allocatable {
		allocatable = append(allocatable, name+"="+quantity)
	}
	lines := strings.Join(allocatable, "\n")
	if _, err := parseAllocatable(lines); err != nil {
		return err
	}
	return errors.Join(
		os.MkdirAll(n.Dir, 0o755),
		n.disk.write(FileKernel, cmp.Or(n.spec.Kernel, DefaultKernel)),
		n.disk.write(FileAllocatable, lines),
	)
}

func (c *Cluster) run(n *Node) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.nodesAdded++
	n.IP = fmt.Sprintf("127.1.%d.%d", c.nodesAdded/256, c.nodesAdded%256)
	c.nodes[n.Name] = n
	ctx, stop := context.WithCancel(c.lifetime)
	n.stop, n.stopped = stop, c.repeat(ctx, "node "+n.Name, n.advance)
}

// Node returns the simulated node with a name, or nil.
func (c *Cluster) Node(name string) *Node {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.nodes[name]
}

// RemoveNode destroys a simulated node with its disk and its pods. A node that
// is gone already is no error.
func (c *Cluster) RemoveNode(ctx context.Context, name string) error {
	n := c.Node(name)
	if n == nil {
		return nil
	}
	n.stop()
	<-n.stopped
	if err := c.Client.CoreV1().Nodes().Delete(ctx, name, metav1.DeleteOptions{}); ignoreNotFound(err) != nil {
		return err
	}
	// The control plane would collect these too, but only after a minute.
	pods, err := n.pods(ctx)
	if err != nil {
		return err
	}
	for _, pod := range pods {
		if err := c.kubelet.remove(ctx, &pod); err != nil {
			return err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.nodes, name)
	return os.RemoveAll(n.Dir)
}

// Boots counts the node's boots: it is 1 until the first reboot ends.
func (n *Node) Boots() int { return n.currentPower().boots }

// Reboot reboots the node, and returns once it is Ready again.
func (n *Node) Reboot(ctx context.Context) error {
	before := n.currentPower().bootID
	if err := n.disk.write(FileReboot, ""); err != nil {
		return err
	}
	return n.awaitBoot(ctx, before)
}

// StayDown keeps the node from coming back from a reboot, until [Node.PowerOn].
func (n *Node) StayDown() error { return n.disk.write(FileStayDown, "") }

// PowerOff takes the node down until [Node.PowerOn], and returns once it is NotReady.
func (n *Node) PowerOff(ctx context.Context) error {
	if err := errors.Join(n.StayDown(), n.disk.write(FileReboot, "")); err != nil {
		return err
	}
	return n.await(ctx, "go down", func(node *corev1.Node) bool { return !nodeReady(node) })
}

// PowerOn undoes [Node.StayDown] and [Node.PowerOff], and returns once the node is Ready.
func (n *Node) PowerOn(ctx context.Context) error {
	if err := n.disk.remove(FileStayDown); err != nil {
		return err
	}
	return n.awaitBoot(ctx, "")
}

func (n *Node) awaitBoot(ctx context.Context, oldBootID string) error {
	return n.await(ctx, "boot", func(node *corev1.Node) bool {
		return node.Status.NodeInfo.BootID != oldBootID && NodeUp(node)
	})
}

func (n *Node) await(ctx context.Context, event string, happened func(*corev1.Node) bool) error {
	return await(ctx, "node "+n.Name+" to "+event, func(ctx context.Context) (bool, error) {
		node, err := n.cluster.Client.CoreV1().Nodes().Get(ctx, n.Name, metav1.GetOptions{})
		return err == nil && happened(node), err
	})
}

func (n *Node) pods(ctx context.Context) ([]corev1.Pod, error) {
	list, err := n.cluster.Client.CoreV1().Pods("").List(ctx, metav1.ListOptions{FieldSelector: "spec.nodeName=" + n.Name})
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}

// NodeUp reports whether a node is Ready, and the control plane has lifted the
// taints that say otherwise.
func NodeUp(node *corev1.Node) bool {
	return nodeReady(node) && !slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool {
		return taint.Key == corev1.TaintNodeNotReady || taint.Key == corev1.TaintNodeUnreachable
	})
}

func nodeReady(node *corev1.Node) bool {
	return slices.ContainsFunc(node.Status.Conditions, func(condition corev1.NodeCondition) bool {
		return condition.Type == corev1.NodeReady && condition.Status == corev1.ConditionTrue
	})
}

func ignoreNotFound(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
