package evict_test

import (
	"fmt"
	"slices"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"

	"terraform.local/terraform-provider-upgrade/internal/lab"
)

type podOption func(*corev1.PodTemplateSpec)

func annotated(key, value string) podOption {
	return func(pod *corev1.PodTemplateSpec) { metav1.SetMetaDataAnnotation(&pod.ObjectMeta, key, value) }
}

func mounting(source corev1.VolumeSource) podOption {
	return func(pod *corev1.PodTemplateSpec) {
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: "data", VolumeSource: source})
	}
}

// lingering lets the disruption controller see a StatefulSet's pod terminate.
// If it misses that, it counts the replacement as disrupted for two minutes.
func lingering(pod *corev1.PodTemplateSpec) { annotated(lab.TerminateAfter, "1s")(pod) }

func spreadEvenly(pod *corev1.PodTemplateSpec) {
	pod.Spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{{
		MaxSkew:           1,
		TopologyKey:       corev1.LabelHostname,
		WhenUnsatisfiable: corev1.DoNotSchedule,
		LabelSelector:     &metav1.LabelSelector{MatchLabels: pod.Labels},
		NodeTaintsPolicy:  new(corev1.NodeInclusionPolicyHonor),
	}}
}

func selecting(app string) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{"app": app}}
}

func (b *bed) template(app string, options []podOption) corev1.PodTemplateSpec {
	template := corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: selecting(app).MatchLabels},
		Spec:       corev1.PodSpec{NodeSelector: b.pool.Selector, Containers: []corev1.Container{{Name: "app", Image: "app:1"}}},
	}
	for _, option := range options {
		option(&template)
	}
	return template
}

// deployment returns the names of its pods, once they are Ready.
func (b *bed) deployment(app string, replicas int32, options ...podOption) []string {
	b.t.Helper()
	_, err := b.lab.Client.AppsV1().Deployments(b.namespace).Create(b.t.Context(), &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Name: app},
		Spec:       appsv1.DeploymentSpec{Replicas: &replicas, Selector: selecting(app), Template: b.template(app, options)},
	}, metav1.CreateOptions{})
	require.NoError(b.t, err)
	return b.awaitReady(app, int(replicas))
}

// statefulSet makes the pods APP-0, APP-1 and so on.
func (b *bed) statefulSet(app string, replicas int32, claims []corev1.PersistentVolumeClaim, options ...podOption) {
	b.t.Helper()
	_, err := b.lab.Client.AppsV1().StatefulSets(b.namespace).Create(b.t.Context(), &appsv1.StatefulSet{
		ObjectMeta: metav1.ObjectMeta{Name: app},
		Spec: appsv1.StatefulSetSpec{
			Replicas:             &replicas,
			Selector:             selecting(app),
			Template:             b.template(app, options),
			PodManagementPolicy:  appsv1.ParallelPodManagement,
			VolumeClaimTemplates: claims,
		},
	}, metav1.CreateOptions{})
	require.NoError(b.t, err)
	b.awaitReady(app, int(replicas))
}

// job returns the name of its pod, once that runs.
func (b *bed) job(app string, options ...podOption) string {
	b.t.Helper()
	template := b.template(app, options)
	template.Spec.RestartPolicy = corev1.RestartPolicyNever
	_, err := b.lab.Client.BatchV1().Jobs(b.namespace).Create(b.t.Context(),
		&batchv1.Job{ObjectMeta: metav1.ObjectMeta{Name: app}, Spec: batchv1.JobSpec{Template: template}}, metav1.CreateOptions{})
	require.NoError(b.t, err)
	return b.awaitReady(app, 1)[0]
}

// barePod makes a Ready pod on the first node.
func (b *bed) barePod(name string, options ...podOption) {
	b.t.Helper()
	template := b.template(name, options)
	template.Name, template.Spec.NodeName = name, b.node
	_, err := b.lab.Client.CoreV1().Pods(b.namespace).Create(b.t.Context(),
		&corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}, metav1.CreateOptions{})
	require.NoError(b.t, err)
	b.awaitReady(name, 1)
}

func minAvailable(app, amount string) policyv1.PodDisruptionBudgetSpec {
	return policyv1.PodDisruptionBudgetSpec{Selector: selecting(app), MinAvailable: new(intstr.Parse(amount))}
}

func maxUnavailable(app, amount string) policyv1.PodDisruptionBudgetSpec {
	return policyv1.PodDisruptionBudgetSpec{Selector: selecting(app), MaxUnavailable: new(intstr.Parse(amount))}
}

// budget returns once the disruption controller counts this many healthy pods.
func (b *bed) budget(name string, spec policyv1.PodDisruptionBudgetSpec, healthy int32) {
	b.t.Helper()
	budgets := b.lab.Client.PolicyV1().PodDisruptionBudgets(b.namespace)
	_, err := budgets.Create(b.t.Context(), &policyv1.PodDisruptionBudget{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: spec}, metav1.CreateOptions{})
	require.NoError(b.t, err)
	b.eventually("the budget's status", func() bool {
		budget, err := budgets.Get(b.t.Context(), name, metav1.GetOptions{})
		require.NoError(b.t, err)
		return budget.Status.ObservedGeneration > 0 && budget.Status.CurrentHealthy == healthy
	})
}

func (b *bed) podNames(options metav1.ListOptions, keep func(*corev1.Pod) bool) []string {
	b.t.Helper()
	list, err := b.lab.Client.CoreV1().Pods(b.namespace).List(b.t.Context(), options)
	require.NoError(b.t, err)
	var names []string
	for _, pod := range list.Items {
		if keep(&pod) {
			names = append(names, pod.Name)
		}
	}
	slices.Sort(names)
	return names
}

func (b *bed) podsOn(node string) []string {
	b.t.Helper()
	return b.podNames(metav1.ListOptions{}, func(pod *corev1.Pod) bool { return pod.Spec.NodeName == node })
}

func (b *bed) awaitReady(app string, count int) (names []string) {
	b.t.Helper()
	b.eventually(fmt.Sprintf("%d Ready pods of %s", count, app), func() bool {
		names = b.podNames(metav1.ListOptions{LabelSelector: "app=" + app}, lab.PodReady)
		return len(names) == count
	})
	return names
}

func (b *bed) pod(name string) *corev1.Pod {
	b.t.Helper()
	pod, err := b.lab.Client.CoreV1().Pods(b.namespace).Get(b.t.Context(), name, metav1.GetOptions{})
	require.NoError(b.t, err)
	return pod
}

func (b *bed) annotate(pod, key, value string) {
	b.t.Helper()
	b.patchPod(pod, fmt.Sprintf(`{"metadata":{"annotations":{%q:%q}}}`, key, value))
}

func (b *bed) patchPod(pod, patch string) {
	b.t.Helper()
	_, err := b.lab.Client.CoreV1().Pods(b.namespace).Patch(b.t.Context(), pod, types.MergePatchType, []byte(patch), metav1.PatchOptions{})
	require.NoError(b.t, err)
}

func (b *bed) crash(pod string) {
	b.t.Helper()
	b.annotate(pod, lab.CrashLoop, "true")
	b.eventually(pod+" to crash", func() bool { return !lab.PodReady(b.pod(pod)) })
}
