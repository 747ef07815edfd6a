package nodepool_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

var evictions = []string{"pods/eviction"}

// Each node has a pod under a shut budget with no owner. The budget goes with the cordon, and the pod comes back after it.
func TestModelOfLonghorn(t *testing.T) {
	o := newOperator(t, 2)
	most := corev1.ResourceList{corev1.ResourceCPU: o.node("1").Status.Allocatable[corev1.ResourceCPU]}
	o.reconcile(func() {
		for _, node := range o.nodes.Nodes() {
			own := labels.Set{"node": node.Name}
			if o.cordoned(node.Name) {
				o.dropBudget(node.Name)
				continue
			}
			// No other node has room for it, and none needs to.
			o.putPod(metav1.ObjectMeta{Name: node.Name, Labels: own, OwnerReferences: o.ownedBy("InstanceManager", node.Name)},
				corev1.PodSpec{NodeName: node.Name, InitContainers: []corev1.Container{{Name: "big", Image: "big", Resources: corev1.ResourceRequirements{Requests: most}}}})
			o.putBudget(node.Name, nil, atLeast(1, own))
		}
	})
	o.settle(2, 2)
	o.warns("unless the operator of InstanceManager " + o.name("1") + " makes way")
	o.rollsAll()
}

// One budget lets one disk go. Once one is down, the other hosts are guarded and that budget goes, so for a moment a pod has two.
func TestModelOfRook(t *testing.T) {
	o := newOperator(t, 2)
	o.policy.Eviction.AllowPendingPods = true
	owners, disks := o.ownedBy("CephCluster", "storage"), labels.Set{"disk": "true"}
	hosts := []string{o.name("1"), o.name("2")}
	for i := range 4 {
		o.deploy(fmt.Sprint("disk-", i), 1, func(pod *corev1.PodSpec) { pod.NodeSelector = labels.Set{corev1.LabelHostname: hosts[i/2]} })
		o.lab.Kubectl(t, "patch", "deployment", fmt.Sprint("disk-", i), "--namespace", o.namespace, "--patch",
			`{"spec":{"template":{"metadata":{"labels":{"disk":"true","host":"`+hosts[i/2]+`"}}}}}`)
	}
	require.Eventually(t, func() bool { return len(o.readyPods(disks)) == 4 && len(o.pods(nil)) == 4 }, 2*time.Minute, 50*time.Millisecond)
	var draining string
	var overlapEnds time.Time
	o.reconcile(func() {
		down := slices.IndexFunc(hosts, func(host string) bool { return len(o.readyPods(labels.Set{"host": host})) < 2 })
		switch {
		case draining == "" && down >= 0 && o.cordoned(hosts[down]):
			draining = hosts[down]
			o.putBudget(hosts[1-down], owners, losingAtMost(0, labels.Set{"host": hosts[1-down]}))
			o.dropBudget(draining)
			o.dropBudget("common")
		case down >= 0:
		case draining != "":
			draining, overlapEnds = "", time.Now().Add(3*time.Second)
			fallthrough
		default:
			o.putBudget("common", owners, losingAtMost(1, disks))
			if time.Now().After(overlapEnds) {
				o.dropBudget(hosts[0])
				o.dropBudget(hosts[1])
			}
		}
	})
	o.settle(4, 1)
	o.warns("more of its pods can run only on this node", "unless the operator of CephCluster storage makes way")
	assert.Equal(t, 2, o.rollsAll().FewestReadyPods)
}

// machine is a virtual machine that migrates when someone tries to evict its pod.
type machine struct {
	operator
	name string
	// guarded means that a shut budget holds its pods.
	guarded bool
	asked   sync.Map
	// generation numbers the pod in which it runs.
	generation atomic.Int32
}

func (m *machine) pod(generation int32) string { return fmt.Sprint(m.name, "-", generation) }

func (m *machine) pass() {
	own, owners, now := labels.Set{"machine": m.name}, m.ownedBy("VirtualMachineInstance", m.name), m.generation.Load()
	copies := 1
	if _, asked := m.asked.Load(m.pod(now)); asked {
		copies = 2
	}
	if m.guarded {
		m.putBudget(m.name, owners, atLeast(copies, own))
	}
	if now == 0 || copies == 2 {
		m.putPod(metav1.ObjectMeta{Name: m.pod(now + int32(copies) - 1), Labels: own, OwnerReferences: owners}, corev1.PodSpec{RestartPolicy: corev1.RestartPolicyNever})
	}
	if copies == 2 && slices.ContainsFunc(m.readyPods(own), func(pod corev1.Pod) bool { return pod.Name == m.pod(now+1) }) {
		m.patchPod(m.pod(now), `{"metadata":{"annotations":{"`+lab.SucceedAfter+`":"1ms"}}}`)
		m.generation.Add(1)
	}
}

func TestModelOfKubeVirt(t *testing.T) {
	for name, release := range map[string]struct {
		guarded       bool
		first, others int32
	}{
		"before 1.6, with a budget": {guarded: true, first: http.StatusTooManyRequests},
		"since 1.6, with none":      {first: http.StatusTooManyRequests, others: http.StatusTooManyRequests},
		"a like that answers 403":   {first: http.StatusForbidden, others: http.StatusForbidden},
	} {
		t.Run(name, func(t *testing.T) {
			o := newOperator(t, 2)
			m := &machine{operator: o, name: "router", guarded: release.guarded}
			o.intercept(evictions, func(pod string) int32 {
				if _, again := m.asked.LoadOrStore(pod, true); again {
					return release.others
				}
				return release.first
			})
			o.reconcile(m.pass)
			o.settle(1, map[bool]int{true: 1}[release.guarded])
			o.warns()
			assert.Equal(t, 1, o.rollsAll().FewestReadyPods)
			assert.NotZero(t, m.generation.Load(), "migrations")
		})
	}
}

// The primary's budget is shut. When its node is cordoned and all instances are Ready, the role moves.
func TestModelOfCloudNativePG(t *testing.T) {
	o := newOperator(t, 3)
	owners, primary := o.ownedBy("Cluster", "db"), labels.Set{"role": "primary"}
	role := func(pod, role string) { o.patchPod(pod, `{"metadata":{"labels":{"role":"`+role+`"}}}`) }
	leader, switchovers := "", atomic.Int32{}
	o.reconcile(func() {
		for i := range 3 {
			o.putPod(metav1.ObjectMeta{Name: "db-" + strconv.Itoa(i), Labels: labels.Set{"role": "replica"}, OwnerReferences: owners}, corev1.PodSpec{})
		}
		o.putBudget("db-primary", owners, atLeast(1, primary))
		o.putBudget("db", owners, atLeast(1, labels.Set{"role": "replica"}))
		ready := o.readyPods(nil)
		open := slices.DeleteFunc(slices.Clone(ready), func(pod corev1.Pod) bool { return o.cordoned(pod.Spec.NodeName) })
		if len(ready) == 3 && len(open) > 0 && !slices.ContainsFunc(open, func(pod corev1.Pod) bool { return pod.Name == leader }) {
			// A budget that had a pod too many, even for a moment, would allow an eviction too many.
			role(open[0].Name, "promoting")
			role(leader, "replica")
			role(open[0].Name, "primary")
			leader = open[0].Name
			switchovers.Add(1)
		}
	})
	o.settle(3, 2)
	o.warns("PodDisruptionBudget NS/db-primary (minAvailable 1) blocks", "unless the operator of Cluster db makes way")
	assert.GreaterOrEqual(t, o.rollsAll().FewestReadyPods, 2)
	assert.Greater(t, switchovers.Load(), int32(1))
}

func TestSignsOfAnOperator(t *testing.T) {
	web := labels.Set{"app": "web"}
	shut := func(o operator) { o.putBudget("web", nil, losingAtMost(0, web)) }
	for name, test := range map[string]struct {
		arrange          func(operator)
		warning, blocker string
	}{
		"none": {arrange: shut, blocker: "can never allow a disruption"},
		"an owner of a built-in kind": {blocker: "can never allow a disruption", arrange: func(o operator) {
			namespace, err := o.lab.Client.CoreV1().Namespaces().Get(o.ctx, o.namespace, metav1.GetOptions{})
			require.NoError(o.t, err)
			o.putBudget("web", []metav1.OwnerReference{*metav1.NewControllerRef(namespace, corev1.SchemeGroupVersion.WithKind("Namespace"))}, losingAtMost(0, web))
		}},
		"a webhook for everything": {blocker: "can never allow a disruption", arrange: func(o operator) {
			shut(o)
			o.intercept([]string{"*", "pods/eviction"}, func(string) int32 { return 0 })
		}},
		"a webhook for evictions": {warning: "unless admission webhook", arrange: func(o operator) {
			shut(o)
			o.intercept(evictions, func(string) int32 { return 0 })
		}},
		"an owner of the workload": {warning: "unless the operator of Cache web", arrange: func(o operator) {
			shut(o)
			o.lab.Kubectl(o.t, "patch", "deployment", "web", "--namespace", o.namespace, "--patch",
				`{"metadata":{"ownerReferences":[{"apiVersion":"example.com/v1","kind":"Cache","name":"web","uid":"1"}]}}`)
		}},
		"a label that the template lacks": {warning: "unless the operator that labels the pods", arrange: func(o operator) {
			o.patchPod(o.pods(web)[0].Name, `{"metadata":{"labels":{"role":"leader"}}}`)
			o.putBudget("leader", nil, atLeast(1, labels.Set{"role": "leader"}))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			o := newOperator(t, 2)
			o.deploy("web", 2, nil)
			test.arrange(o)
			o.settle(2, 1)
			if test.warning != "" {
				o.warns(test.warning)
				return
			}
			_, err := o.preflight()
			o.says(err, test.blocker)
			o.putBudget("second", nil, losingAtMost(1, web))
			_, err = o.preflight()
			o.says(err, "More than one PodDisruptionBudget")
			o.putBudget("third", o.ownedBy("Cache", "web"), losingAtMost(1, web))
			o.warns("More than one PodDisruptionBudget", "unless the operator of Cache web makes way")
		})
	}
}

func TestEachPodUnderAShutBudgetIsOfferedToItsOperatorOnceInFiveSeconds(t *testing.T) {
	o := newOperator(t, 1)
	o.policy.Eviction.AllowPendingPods, o.policy.Eviction.Timeout = true, step.Duration(9*time.Second)
	o.deploy("web", 4, nil)
	o.putBudget("web", nil, losingAtMost(0, labels.Set{"app": "web"}))
	o.settle(4, 1)
	var mutex sync.Mutex
	attempts := map[string]int{}
	o.intercept(evictions, func(pod string) int32 {
		mutex.Lock()
		defer mutex.Unlock()
		attempts[pod]++
		return 0
	})
	o.fails("gave up after 9s", "Find why admission webhook")
	mutex.Lock()
	defer mutex.Unlock()
	require.Len(t, attempts, 4)
	for pod, count := range attempts {
		assert.LessOrEqual(t, count, 2, pod)
	}
}

func TestADenialWithNoOperatorInSightStopsTheDrain(t *testing.T) {
	o := newOperator(t, 2)
	o.deploy("web", 2, nil)
	o.intercept([]string{"*/*"}, func(string) int32 { return http.StatusForbidden })
	_, err := o.apply()
	o.says(err, "cannot be drained", "it is being moved")
	assert.NotContains(t, err.Error(), "gave up")
}

func TestAnOperatorsTasksNeedNoReplacement(t *testing.T) {
	o := newOperator(t, 1)
	for _, name := range []string{"step-1", "step-2"} {
		o.putPod(metav1.ObjectMeta{Name: name, OwnerReferences: o.ownedBy("Workflow", "report")}, corev1.PodSpec{RestartPolicy: corev1.RestartPolicyNever})
	}
	o.settle(2, 0)
	o.rollsAll()
}

func TestNoOperatorLiftsTheRuleOfOnePodAtATime(t *testing.T) {
	o := newOperator(t, 1)
	o.policy.Eviction.AllowPendingPods = true
	o.deploy("web", 2, nil)
	o.intercept(evictions, func(string) int32 { return 0 })
	_, err := o.preflight()
	o.says(err, "which has no budget, allows 1 disruption, and more of its pods can run only on this node")
}
