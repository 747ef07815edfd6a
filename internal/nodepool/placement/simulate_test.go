package placement_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/placement"
)

func cpu(amount string) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(amount), corev1.ResourcePods: resource.MustParse("110")}
}

// nodes are n1, n2 and so on, with 4 cores each.
func nodes(count int) (all []*corev1.Node) {
	for i := range count {
		name := fmt.Sprint("n", i+1)
		all = append(all, &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelHostname: name}},
			Status:     corev1.NodeStatus{Allocatable: cpu("4"), Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}},
		})
	}
	return all
}

func pod(app, node, cores string, edits ...func(*corev1.PodSpec)) placement.Pod {
	p := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: "core", Name: app + "-" + node, UID: types.UID(app + node), Labels: map[string]string{"app": app},
			OwnerReferences: []metav1.OwnerReference{{Kind: "ReplicaSet", UID: types.UID(app), Controller: new(true)}},
		},
		Spec: corev1.PodSpec{NodeName: node, Containers: []corev1.Container{{
			Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cores)}},
		}}},
	}
	for _, edit := range edits {
		edit(&p.Spec)
	}
	return placement.Pod{Pod: p, Leaves: true}
}

func onto(node string) func(*corev1.PodSpec) {
	return func(spec *corev1.PodSpec) { spec.NodeSelector = map[string]string{corev1.LabelHostname: node} }
}

func TestVerdicts(t *testing.T) {
	const fits, doubtful, stranded = "fits", "doubtful", "stranded"
	first := placement.Roll{Order: []string{"n1"}}
	full := []placement.Pod{pod("web", "n1", "3"), pod("web", "n2", "3")}
	spread := func(spec *corev1.PodSpec) {
		spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{{
			MaxSkew: 1, TopologyKey: corev1.LabelHostname, WhenUnsatisfiable: corev1.DoNotSchedule,
			LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": "web"}},
		}}
	}
	// The drained node would not count, and so leaves too few domains.
	honouring := func(spec *corev1.PodSpec) {
		spread(spec)
		spec.TopologySpreadConstraints[0].NodeTaintsPolicy = new(corev1.NodeInclusionPolicyHonor)
	}
	inTwoDomains := func(spec *corev1.PodSpec) { spec.TopologySpreadConstraints[0].MinDomains = new(int32(2)) }
	revision := func(node, hash string) placement.Pod {
		p := pod("web", node, "1", spread, func(spec *corev1.PodSpec) { spec.TopologySpreadConstraints[0].MatchLabelKeys = []string{"hash"} })
		p.Labels["hash"] = hash
		return p
	}
	passing := pod("old", "n2", "3")
	passing.Passing = true
	besideCache := func(spec *corev1.PodSpec) {
		spec.Priority = new(int32(1))
		spec.Affinity = &corev1.Affinity{PodAffinity: &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{
			TopologyKey: corev1.LabelHostname, LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": "cache"}},
		}}}}
	}
	for name, c := range map[string]struct {
		nodes int
		pods  []placement.Pod
		roll  placement.Roll
		want  string
	}{
		"no room":                       {2, full, first, stranded},
		"a surge node":                  {2, full, placement.Roll{Order: []string{"n1", "n2"}, NewNodes: 1}, fits},
		"a node that has been enlarged": {2, full, placement.Roll{Order: []string{"n1"}, Surge: []string{"n2"}, Gains: cpu("6")}, fits},
		"room only in pieces":           {3, append(full[:2:2], pod("db", "n3", "2")), first, stranded},
		"room in one order of placing":  {3, []placement.Pod{pod("a", "n1", "1"), pod("b", "n1", "3"), pod("c", "n2", "1"), pod("d", "n3", "3")}, first, doubtful},
		"room unless a small pod takes it": {3, []placement.Pod{
			pod("a", "n1", "1"), pod("b", "n1", "2", onto("n2")), pod("c", "n2", "2"),
		}, first, doubtful},
		"a toleration of everything": {2, []placement.Pod{
			pod("web", "n1", "1", func(spec *corev1.PodSpec) {
				spec.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
			}),
		}, first, doubtful},
		"room by preemption": {2, []placement.Pod{
			pod("web", "n1", "3", func(spec *corev1.PodSpec) { spec.Priority = new(int32(1)) }), pod("batch", "n2", "3"),
		}, first, doubtful},
		"room beside a partner of lower priority": {3, []placement.Pod{
			pod("a", "n1", "1"), pod("web", "n1", "3", besideCache), pod("cache", "n2", "1"), pod("db", "n3", "3"),
		}, first, doubtful},
		"room once a passing pod is gone":     {2, []placement.Pod{full[0], passing}, first, doubtful},
		"a first node that is gone":           {2, full, placement.Roll{Order: []string{"gone", "n1"}, NewNodes: 1}, fits},
		"another scheduler":                   {2, []placement.Pod{pod("web", "n1", "1", func(spec *corev1.PodSpec) { spec.SchedulerName = "own" })}, first, doubtful},
		"a spread that does not":              {2, []placement.Pod{pod("web", "n1", "1", honouring), pod("web", "n2", "1", honouring)}, first, fits},
		"a spread with too few domains left":  {2, []placement.Pod{pod("web", "n1", "1", honouring, inTwoDomains), pod("web", "n2", "1")}, first, doubtful},
		"a spread of each revision apart":     {2, []placement.Pod{revision("n1", "new"), revision("n2", "old")}, first, fits},
		"a spread that counts a drained node": {2, []placement.Pod{pod("web", "n1", "1", spread), pod("web", "n2", "1", spread)}, first, doubtful},
	} {
		t.Run(name, func(t *testing.T) {
			verdict := fits
			for _, s := range placement.Simulate(nodes(c.nodes), c.pods, c.roll).Stranded {
				if verdict = doubtful; s.Certain {
					verdict = stranded
					break
				}
			}
			assert.Equal(t, c.want, verdict)
		})
	}
}

func TestReasonCountsTheOtherNodes(t *testing.T) {
	cluster := nodes(4)
	cluster[2].Spec.Unschedulable = true
	cluster[3].Spec.Taints = []corev1.Taint{{Key: "gpu", Effect: corev1.TaintEffectNoSchedule}}

	outcome := placement.Simulate(cluster, []placement.Pod{pod("web", "n1", "3"), pod("web", "n2", "3")}, placement.Roll{Order: []string{"n1"}})

	require.Len(t, outcome.Stranded, 1)
	assert.Equal(t, "1 node cordoned or not Ready, 1 node short of cpu, 1 node with a taint that it does not tolerate", outcome.Stranded[0].Why)
}

func TestEvictionsCountEachMove(t *testing.T) {
	pods := []placement.Pod{pod("web", "n1", "1"), pod("web", "n2", "1")}
	assert.Equal(t, 3, placement.Simulate(nodes(2), pods, placement.Roll{Order: []string{"n1", "n2"}}).Evictions)
}

func TestARebootingNodeMayOfferWhatItDoesNotShow(t *testing.T) {
	const device = "example.com/sriov"
	cluster := nodes(2)
	cluster[0].Status.Allocatable[device], cluster[1].Status.Allocatable[device] = resource.MustParse("8"), resource.MustParse("0")
	cluster[1].Status.Conditions = nil
	cluster[1].Spec.Taints = []corev1.Taint{{Key: corev1.TaintNodeNetworkUnavailable, Effect: corev1.TaintEffectNoSchedule}}
	upf := pod("upf", "n1", "1", func(spec *corev1.PodSpec) { spec.Containers[0].Resources.Requests[device] = resource.MustParse("1") })

	outcome := placement.Simulate(cluster, []placement.Pod{upf}, placement.Roll{Order: []string{"n1"}, Returning: []string{"n2"}})

	require.Len(t, outcome.Stranded, 1)
	assert.False(t, outcome.Stranded[0].Certain)
}

func TestASurgeNodeDoesNotTakeItsModelsName(t *testing.T) {
	cluster := nodes(1)
	cluster[0].Labels["example.com/node"] = "n1"
	pinned := pod("db", "n1", "1", func(spec *corev1.PodSpec) { spec.NodeSelector = map[string]string{"example.com/node": "n1"} })

	outcome := placement.Simulate(cluster, []placement.Pod{pinned}, placement.Roll{Order: []string{"n1"}, NewNodes: 1})

	require.Len(t, outcome.Stranded, 1)
	assert.True(t, outcome.Stranded[0].Certain)
}
