package evict

import (
	"context"
	"encoding/json"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	appsapply "k8s.io/client-go/applyconfigurations/apps/v1"
	coreapply "k8s.io/client-go/applyconfigurations/core/v1"
	helpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/klog/v2"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/placement"
)

const (
	// restartAnnotation names, on a Deployment's template, the pod that its last restart was to replace. So a
	// later run knows that rollout for ours. No chart sets it, so no later apply of the chart conflicts with it.
	restartAnnotation = kube.Prefix + "restarted-for"
	restartPrefix     = "v1 "
	restartManager    = kube.Manager + "-restart"
)

// move is how a pod leaves its node.
type move int

const (
	byEviction move = iota
	byRestart
	// byOpenRestart waits for a restart that has begun.
	byOpenRestart
)

func (d *Drainer) moveOf(pod *corev1.Pod) move {
	if !d.rules.RestartSingleReplicas {
		return byEviction
	}
	deployment := d.singleDeployment(workloadOf(d.view, pod))
	if _, lacking := d.rules.lacksConsent(pod); deployment == nil || lacking {
		return byEviction
	}
	if mark, ok := deployment.Spec.Template.Annotations[restartAnnotation]; ok {
		// The new pod may itself have landed on a node that is now being drained.
		siblings := kube.Listed(d.view.Pods.Pods(pod.Namespace).List(kube.Selector(deployment.Spec.Selector)))
		if slices.ContainsFunc(siblings, func(old *corev1.Pod) bool { return mark == restartPrefix+string(old.UID) && !finished(old) }) {
			return byOpenRestart
		}
	}
	if d.restartObstacle(deployment, pod) != "" {
		return byEviction
	}
	return byRestart
}

// singleDeployment is nil for any workload but a Deployment of one replica.
func (d *Drainer) singleDeployment(w workload) *appsv1.Deployment {
	if w.kind != "Deployment" || w.replicas != 1 {
		return nil
	}
	deployment, _ := d.view.Deployments.Deployments(w.namespace).Get(w.name) // One that has just gone is nil.
	return deployment
}

// restartObstacle completes "a Deployment that", or is empty. A restart passes no budget, and runs two copies.
func (d *Drainer) restartObstacle(deployment *appsv1.Deployment, pod *corev1.Pod) string {
	status, cordon := deployment.Status, corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}
	switch {
	case deployment.Spec.Paused:
		return "is paused"
	case len(deployment.OwnerReferences) > 0 || d.ownOperatorOf(pod) != "" || d.restartWasUndone(deployment, pod):
		return "is in the hands of an operator"
	case !startsNewPodFirst(deployment.Spec.Strategy):
		return "would stop its old pod first, by Recreate or by its maxSurge and maxUnavailable,"
	case slices.ContainsFunc(d.budgetsOf(pod), forbidsAnyLoss):
		return "has a budget of maxUnavailable 0"
	case slices.ContainsFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool { return !d.isShareable(pod, volume) }):
		return "has a volume that only one node can mount"
	case d.namesItsNode(pod) || helpers.TolerationsTolerateTaint(klog.Logger{}, pod.Spec.Tolerations, &cordon, true):
		return "could start its new pod on the cordoned node"
	case status.ObservedGeneration < deployment.Generation || status.UpdatedReplicas == 0 || len(workloadOf(d.view, pod).livePods(d.view)) > 1:
		return "is in the middle of a rollout"
	case !ready(pod):
		return "has no Ready pod"
	}
	return d.networks.obstacle(pod.Namespace, deployment.Spec.Template.Annotations)
}

func startsNewPodFirst(strategy appsv1.DeploymentStrategy) bool {
	if strategy.RollingUpdate == nil {
		return false
	}
	// The API server has checked both.
	surge, _ := intstr.GetScaledValueFromIntOrPercent(strategy.RollingUpdate.MaxSurge, 1, true)
	unavailable, _ := intstr.GetScaledValueFromIntOrPercent(strategy.RollingUpdate.MaxUnavailable, 1, false)
	return surge > 0 && unavailable == 0
}

func forbidsAnyLoss(budget *policyv1.PodDisruptionBudget) bool {
	allowed, err := intstr.GetScaledValueFromIntOrPercent(budget.Spec.MaxUnavailable, 1, true)
	return err == nil && allowed == 0
}

// isShareable reports whether a second copy of the pod could have the volume on another node.
func (d *Drainer) isShareable(pod *corev1.Pod, volume corev1.Volume) bool {
	if volume.PersistentVolumeClaim == nil {
		return volume.EmptyDir != nil || volume.Ephemeral != nil || volume.CSI != nil || volume.Image != nil || volume.NFS != nil || volume.CephFS != nil
	}
	claim, err := d.view.Claims.PersistentVolumeClaims(pod.Namespace).Get(volume.PersistentVolumeClaim.ClaimName)
	if err != nil || d.isNodeBound(pod) {
		return false
	}
	modes := claim.Spec.AccessModes
	return slices.Contains(modes, corev1.ReadWriteMany) || slices.Equal(modes, []corev1.PersistentVolumeAccessMode{corev1.ReadOnlyMany})
}

// mustWaitForItsNode reports whether no other node takes a new pod, and the policy lets one wait. The old pod is then evicted.
func (d *Drainer) mustWaitForItsNode(pod *corev1.Pod) bool {
	if !d.rules.AllowPendingPods {
		return false
	}
	pinned := d.isHomeless(pod) || !slices.ContainsFunc(kube.Listed(d.view.Nodes.List(labels.Everything())), func(node *corev1.Node) bool {
		return node.Name != pod.Spec.NodeName && placement.Suits(node, pod.Spec)
	})
	return pinned || slices.ContainsFunc(workloadOf(d.view, pod).livePods(d.view), func(other *corev1.Pod) bool {
		return slices.ContainsFunc(other.Status.Conditions, func(c corev1.PodCondition) bool { return c.Reason == corev1.PodReasonUnschedulable })
	})
}

// restart leaves the rest to the Deployment's controller. It changes nothing unless the Deployment is still as it was judged.
func (d *Drainer) restart(ctx context.Context, pod *corev1.Pod) error {
	w := workloadOf(d.view, pod)
	deployment := d.singleDeployment(w)
	if deployment == nil || d.restartObstacle(deployment, pod) != "" {
		return nil
	}
	patch, err := json.Marshal(appsapply.Deployment(w.name, w.namespace).WithResourceVersion(deployment.ResourceVersion).WithSpec(
		appsapply.DeploymentSpec().WithTemplate(coreapply.PodTemplateSpec().WithAnnotations(map[string]string{restartAnnotation: restartPrefix + string(pod.UID)}))))
	if err != nil {
		return err
	}
	patched, err := d.cluster.AppsV1().Deployments(w.namespace).Patch(ctx, w.name, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: restartManager})
	if err == nil {
		d.restarted.Store(pod.UID, patched.Generation)
	}
	return err
}

// restartWasUndone reports whether something has put the template back, as an operator does that leaves no other sign.
func (d *Drainer) restartWasUndone(deployment *appsv1.Deployment, pod *corev1.Pod) bool {
	stored, _ := d.restarted.Load(pod.UID)
	generation, ok := stored.(int64)
	return ok && deployment.Generation > generation
}

func (d *Drainer) isHomeless(pod *corev1.Pod) bool {
	_, homeless := d.homeless.Load(workloadOf(d.view, pod).uid)
	return homeless
}
