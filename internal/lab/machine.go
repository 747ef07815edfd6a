package lab

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	coordinationapply "k8s.io/client-go/applyconfigurations/coordination/v1"
)

const (
	leaseSeconds      = 40
	heartbeatInterval = 10 * time.Second
)

// power is whether a simulated machine runs, and since when.
type power struct {
	up     bool
	since  time.Time
	boots  int
	bootID string
}

// report is what a kubelet tells the API server about its machine.
type report struct {
	ready       bool
	bootID      string
	kernel      string
	allocatable string
}

// reboot records the pods that a node had when it went down.
type reboot struct {
	node *Node
	pods []corev1.Pod
}

func (n *Node) currentPower() power {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.power
}

func (n *Node) setPower(p power) {
	n.mu.Lock()
	n.power = p
	n.mu.Unlock()
	n.cluster.kubelet.revisit(n.Name)
}

// advance is one pass of the machine: it obeys its disk, then reports.
func (n *Node) advance(ctx context.Context) error {
	var err error
	switch p := n.currentPower(); {
	case p.up && n.disk.has(FileReboot):
		err = n.shutDown(ctx, p)
	case !p.up && time.Since(p.since) >= n.spec.RebootTime && !n.disk.has(FileStayDown):
		err = n.boot(p)
	}
	if err != nil {
		return err
	}
	return errors.Join(n.report(ctx), n.heartbeat(ctx))
}

func (n *Node) shutDown(ctx context.Context, p power) error {
	pods, err := n.pods(ctx)
	if err != nil {
		return err
	}
	n.cluster.mu.Lock()
	n.cluster.reboots = append(n.cluster.reboots, reboot{node: n, pods: pods})
	n.cluster.mu.Unlock()

	p.up, p.since = false, time.Now()
	n.setPower(p)
	return nil
}

func (n *Node) boot(p power) error {
	if n.disk.has(FileNextKernel) {
		if err := os.Rename(n.disk.path(FileNextKernel), n.disk.path(FileKernel)); err != nil {
			return err
		}
	}
	bootID := string(uuid.NewUUID())
	if err := errors.Join(n.disk.remove(FileReboot), n.disk.write(FileBootID, bootID)); err != nil {
		return err
	}
	n.setPower(power{up: true, since: time.Now(), boots: p.boots + 1, bootID: bootID})
	return nil
}

func (n *Node) report(ctx context.Context) error {
	current, err := n.currentReport()
	if err != nil || current == n.reported {
		return err
	}
	resources, err := parseAllocatable(current.allocatable)
	if err != nil {
		return err
	}
	nodes := n.cluster.Client.CoreV1().Nodes()
	node, err := nodes.Get(ctx, n.Name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	node.Status.Capacity, node.Status.Allocatable = resources, resources
	node.Status.Addresses = []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: n.IP}}
	node.Status.NodeInfo = corev1.NodeSystemInfo{
		BootID: current.bootID, KernelVersion: current.kernel, OperatingSystem: "linux",
		KubeletVersion: n.spec.KubeletVersion, OSImage: cmp.Or(n.spec.OSImage, "simulated"),
	}
	node.Status.Conditions = []corev1.NodeCondition{{
		Type: corev1.NodeReady, Status: conditionStatus(current.ready), Reason: "Simulated",
		LastHeartbeatTime: metav1.Now(), LastTransitionTime: metav1.NewTime(n.currentPower().since),
	}}
	if _, err := nodes.UpdateStatus(ctx, node, metav1.UpdateOptions{}); err != nil {
		return err
	}
	n.reported = current
	return nil
}

func (n *Node) currentReport() (report, error) {
	p := n.currentPower()
	if !p.up {
		last := n.reported
		last.ready = n.spec.ReadyWhileDown && !n.disk.has(FileStayDown)
		return last, nil
	}
	kernel, kernelErr := n.disk.read(FileKernel)
	allocatable, allocatableErr := n.disk.read(FileAllocatable)
	return report{ready: true, bootID: p.bootID, kernel: kernel, allocatable: allocatable}, errors.Join(kernelErr, allocatableErr)
}

func (n *Node) heartbeat(ctx context.Context) error {
	if !n.currentPower().up || time.Since(n.leaseRenewed) < heartbeatInterval {
		return nil
	}
	lease := coordinationapply.Lease(n.Name, corev1.NamespaceNodeLease).WithSpec(coordinationapply.LeaseSpec().
		WithHolderIdentity(n.Name).WithLeaseDurationSeconds(leaseSeconds).WithRenewTime(metav1.NowMicro()))
	leases := n.cluster.Client.CoordinationV1().Leases(corev1.NamespaceNodeLease)
	if _, err := leases.Apply(ctx, lease, metav1.ApplyOptions{FieldManager: "kubelet", Force: true}); err != nil {
		return err
	}
	n.leaseRenewed = time.Now()
	return nil
}

func conditionStatus(holds bool) corev1.ConditionStatus {
	if holds {
		return corev1.ConditionTrue
	}
	return corev1.ConditionFalse
}
