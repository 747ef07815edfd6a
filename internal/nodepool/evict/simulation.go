package evict

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/placement"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Simulation is what a roll would do.
type Simulation struct {
	Evictions int
	// Namespaces are those of the pods to evict.
	Namespaces []string
	// Restarts are the namespaces of the Deployments to restart.
	Restarts []string
	Warnings []step.Warning
}

// Simulate is Assess for a whole roll, which also asks where each pod would go. Later drains restart no Deployment that it finds no place for.
func (d *Drainer) Simulate(roll placement.Roll) (Simulation, error) {
	a := d.newAssessment()
	var pods []placement.Pod
	for _, pod := range kube.Listed(d.view.Pods.List(labels.Everything())) {
		if !finished(pod) && pod.DeletionTimestamp == nil {
			pods = append(pods, placement.Pod{Pod: pod, Leaves: d.rules.mustLeave(pod), Passing: d.isPassing(pod), Volumes: d.volumeReach(pod)})
		}
	}
	outcome := placement.Simulate(kube.Listed(d.view.Nodes.List(labels.Everything())), pods, roll)
	d.homeless.Clear()
	for _, s := range outcome.Stranded {
		if s.Certain {
			d.homeless.Store(workloadOf(d.view, s.Pod).uid, struct{}{})
		}
	}
	a.judgeNodes(roll.Order)
	if roll.ForGood {
		a.judgeHomeless(outcome.Stranded)
	} else {
		a.judgeStranded(outcome.Stranded)
	}
	simulation, err := a.conclude(roll.Order)
	simulation.Evictions = outcome.Evictions
	return simulation, err
}

// Survey is Simulate for a roll onto nodes that do not exist yet, so it does not ask where the pods would go.
func (d *Drainer) Survey(nodes []string) (Simulation, error) {
	a := d.newAssessment()
	a.judgeNodes(nodes)
	return a.conclude(nodes)
}

// conclude counts one eviction for each pod.
func (a *assessment) conclude(nodes []string) (simulation Simulation, err error) {
	namespaces := map[string]bool{}
	for _, node := range nodes {
		for _, pod := range a.leaving(a.view.PodsOn(node)) {
			namespaces[pod.Namespace] = true
			simulation.Evictions++
		}
	}
	simulation.Namespaces, simulation.Restarts = slices.Sorted(maps.Keys(namespaces)), slices.Sorted(maps.Keys(a.restarted))
	simulation.Warnings, err = a.findings()
	return simulation, err
}

// Skipped names the pods on these nodes that only eviction.skip_pods keeps there.
func (d *Drainer) Skipped(nodes []string) (names []string) {
	for _, node := range nodes {
		for _, pod := range d.view.PodsOn(node) {
			if (rules{}).mustLeave(pod) && !d.rules.mustLeave(pod) {
				names = append(names, nameOf(pod))
			}
		}
	}
	slices.Sort(names)
	return names
}

// judgeHomeless is for pods whose nodes will not be back.
func (a *assessment) judgeHomeless(stranded []placement.Stranding) {
	for _, s := range stranded {
		if s.Certain && !a.rules.AllowPendingPods {
			a.block(s.Pod, s.Node, cause{
				kind:   "nowhere_to_go",
				format: "No node that stays can take %s: " + s.Why,
				remedy: "Add new nodes, and have min_nodes wait for them all. If an autoscaler adds them for Pending pods, set eviction.allow_pending_pods.",
			})
		}
	}
}

func (a *assessment) judgeStranded(stranded []placement.Stranding) {
	type group struct {
		node   string
		budget types.UID
	}
	waiting := map[group]int{}
	for _, s := range stranded {
		name := nameOf(s.Pod)
		switch {
		case a.isNodeBound(s.Pod):
			a.warned.add(cause{kind: "node_bound_volume", format: "%s will be Pending until the node is back"}, name)
		case !s.Certain:
			a.warned.add(cause{kind: "undecided", format: "%s: " + s.Why, remedy: "It depends on what the scheduler chooses. More room would settle it."}, name)
			continue
		case a.rules.AllowPendingPods:
			a.warned.add(cause{kind: "pending", format: "%s will be Pending until the node is back: " + s.Why}, name)
		default:
			a.block(s.Pod, s.Node, cause{
				kind:   "nowhere_to_go",
				format: "No other node can take %s: " + s.Why,
				remedy: "Make room, or raise max_surge. To let such pods wait for their node, set eviction.allow_pending_pods.",
			})
			continue
		}
		// Pods that share a node for certain are those that are on it now.
		_, refused := a.refusal(s.Pod)
		if b := a.batchOf(s.Pod); !refused && s.Node == s.Pod.Spec.NodeName && ready(s.Pod) && (a.isNodeBound(s.Pod) || s.Hopeless) {
			waiting[group{s.Node, b.key()}]++
			a.judgeWaiting(s, b, waiting[group{s.Node, b.key()}])
		}
	}
}

// judgeWaiting blocks a pod whose budget is used up by those that wait for its node.
func (a *assessment) judgeWaiting(s placement.Stranding, b batch, waiting int) {
	allowed, holder := 1, b.workload.String()+", which has no budget,"
	if b.budget != nil {
		allowed, holder = a.allowanceOf(b.budget).pods, "PodDisruptionBudget "+nameOf(b.budget)
	}
	if waiting > allowed && allowed > 0 && (b.budget != nil || b.workload.kind != "Job") {
		block := a.blockByBudget
		if b.budget == nil {
			// No operator lifts our own rule of one pod at a time.
			block = a.block
		}
		block(s.Pod, s.Node, cause{
			kind:   "budget",
			format: fmt.Sprintf("%s allows %s, and more of its pods can run only on this node, which blocks %%s", holder, step.Count(allowed, "disruption")),
			remedy: "Move one of them to another node or loosen the budget, then apply again.",
		})
	}
}

// isPassing holds for a pod that the drain lets finish, for those of a Deployment that has surged
// for a rollout, and for one that an operator makes itself, and may replace in any way or not at all.
func (d *Drainer) isPassing(pod *corev1.Pod) bool {
	if w := workloadOf(d.view, pod); w.kind == "Deployment" {
		deployment, err := d.view.Deployments.Deployments(w.namespace).Get(w.name)
		return err == nil && int(deployment.Status.Replicas) > w.replicas
	}
	return d.mayFinish(pod) || slices.ContainsFunc(pod.OwnerReferences, isCustom)
}

// volumeReach leaves out a volume that is made afresh with the pod.
func (d *Drainer) volumeReach(pod *corev1.Pod) (selectors []*corev1.NodeSelector) {
	for _, volume := range d.lastingVolumes(pod) {
		if affinity := volume.Spec.NodeAffinity; affinity != nil && affinity.Required != nil {
			selectors = append(selectors, affinity.Required)
		}
	}
	return selectors
}

func (d *Drainer) lastingVolumes(pod *corev1.Pod) (volumes []*corev1.PersistentVolume) {
	for i := range pod.Spec.Volumes {
		source := pod.Spec.Volumes[i].PersistentVolumeClaim
		if source == nil {
			continue
		}
		if claim, err := d.view.Claims.PersistentVolumeClaims(pod.Namespace).Get(source.ClaimName); err == nil {
			if volume, err := d.view.Volumes.Get(claim.Spec.VolumeName); err == nil {
				volumes = append(volumes, volume)
			}
		}
	}
	return volumes
}

func (d *Drainer) isNodeBound(pod *corev1.Pod) bool {
	node, err := d.view.Nodes.Get(pod.Spec.NodeName)
	return err == nil && slices.ContainsFunc(d.lastingVolumes(pod), func(v *corev1.PersistentVolume) bool { return d.reachableOnlyFrom(v, node) })
}
