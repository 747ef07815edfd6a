package bench_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/lab"
)

const (
	podsOnNode, podsOfApp = 30, 10
	appsInNamespace       = 30
)

// BenchmarkPlan has an API server with nothing else, so that its objects stay as they are written.
func BenchmarkPlan(b *testing.B) {
	c := newCluster(b, lab.Options{NoControllers: true})
	config := configure(b, "plan", c.kubeconfig)
	ours := contender{"terraform plan", func() sample {
		result := c.counting(func() sample { return config.terraform("plan", "-var=release=2") })
		assert.Zero(b, result.requests.writes)
		return result
	}}
	peer := contender{"kubectl get", func() sample {
		return c.counting(func() sample {
			return timed(b, tool(b, "kubectl", "--kubeconfig", c.kubeconfig, "--cache-dir", c.Dir+"/kubectl", "get", "nodes,pods,pdb", "-A", "-o", "json"))
		})
	}}
	at := func(from, to int) []sample {
		c.populate(from, to)
		config.apply(1)
		output, err := config.Output(b.Context(), "plan", "-var=release=2")
		require.NoError(b, err, output)
		require.Contains(b, output, fmt.Sprintf("will roll up to %d nodes", to))
		require.Equal(b, 1, strings.Count(output, "may drop requests"), output)
		require.Less(b, strings.Count(output, "Deployment team"), 20, "the warnings stay short")
		return compare(fmt.Sprint("plan, ", to), *runs, ours, peer)
	}
	small, large := at(0, 100), at(100, 1000)
	conclude("plan", large)
	fmt.Printf("plan           ten times the nodes take %.1fx the time and %.1fx the memory\n",
		large[0].took.Seconds()/small[0].took.Seconds(), float64(large[0].megabytes)/float64(small[0].megabytes))
}

// populate adds a range of nodes, with their pods, Deployments, Services and budgets.
func (c *cluster) populate(from, to int) {
	group, ctx := errgroup.WithContext(c.b.Context())
	group.SetLimit(16)
	for i := from; i < to; i++ {
		group.Go(func() error { return c.addNode(ctx, fmt.Sprint("n", i)) })
	}
	for app := from * podsOnNode / podsOfApp; app < to*podsOnNode/podsOfApp; app++ {
		namespace := fmt.Sprint("team", app/appsInNamespace)
		if app%appsInNamespace == 0 {
			_, err := c.Client.CoreV1().Namespaces().Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}, metav1.CreateOptions{})
			require.NoError(c.b, err)
		}
		group.Go(func() error {
			return c.addApp(ctx, namespace, app, func(pod int) string { return fmt.Sprint("n", from+(app*podsOfApp+pod)%(to-from)) })
		})
	}
	require.NoError(c.b, group.Wait())
}

func (c *cluster) addNode(ctx context.Context, name string) error {
	size := corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("16"), corev1.ResourceMemory: resource.MustParse("64Gi"), corev1.ResourcePods: resource.MustParse("110")}
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelHostname: name, "pool": "workers"}},
		Status:     corev1.NodeStatus{Capacity: size, Allocatable: size, Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}},
	}
	for i := range podsOnNode {
		node.Status.Images = append(node.Status.Images, corev1.ContainerImage{Names: []string{fmt.Sprintf("lab.invalid/app%d@sha256:%064d", i, i)}})
	}
	_, err := c.Client.CoreV1().Nodes().Create(ctx, node, metav1.CreateOptions{})
	return err
}

// addApp gives every third app an anti-affinity to itself.
func (c *cluster) addApp(ctx context.Context, namespace string, number int, nodeOf func(pod int) string) error {
	w := workload{fmt.Sprint("app", number), podsOfApp, 1}
	deployment := w.deployment(nil)
	template := &deployment.Spec.Template
	for i := range 8 {
		template.Spec.Containers[0].Env = append(template.Spec.Containers[0].Env, corev1.EnvVar{Name: fmt.Sprint("SETTING_", i), Value: "a value of ordinary length"})
	}
	if number%3 == 0 {
		template.Spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{
			{LabelSelector: deployment.Spec.Selector, TopologyKey: corev1.LabelHostname},
		}}}
	}
	ownedBy := func(owner metav1.Object, kind string) []metav1.OwnerReference {
		return []metav1.OwnerReference{*metav1.NewControllerRef(owner, appsv1.SchemeGroupVersion.WithKind(kind))}
	}
	deployment, deploymentErr := c.Client.AppsV1().Deployments(namespace).Create(ctx, deployment, metav1.CreateOptions{})
	set, setErr := c.Client.AppsV1().ReplicaSets(namespace).Create(ctx, &appsv1.ReplicaSet{
		ObjectMeta: metav1.ObjectMeta{Name: w.name, OwnerReferences: ownedBy(deployment, "Deployment")},
		Spec:       appsv1.ReplicaSetSpec{Replicas: deployment.Spec.Replicas, Selector: deployment.Spec.Selector, Template: *template},
	}, metav1.CreateOptions{})
	budgets := c.Client.PolicyV1().PodDisruptionBudgets(namespace)
	budget, budgetErr := budgets.Create(ctx, w.budget(), metav1.CreateOptions{})
	budget.Status = policyv1.PodDisruptionBudgetStatus{DisruptionsAllowed: 1, CurrentHealthy: podsOfApp, DesiredHealthy: podsOfApp - 1, ExpectedPods: podsOfApp}
	_, err := budgets.UpdateStatus(ctx, budget, metav1.UpdateOptions{})
	_, serviceErr := c.Client.CoreV1().Services(namespace).Create(ctx, &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Name: w.name},
		Spec:       corev1.ServiceSpec{ClusterIP: corev1.ClusterIPNone, Selector: template.Labels, Ports: []corev1.ServicePort{{Port: 80}}},
	}, metav1.CreateOptions{})
	err = errors.Join(deploymentErr, setErr, budgetErr, serviceErr, err)
	for i := 0; i < podsOfApp && err == nil; i++ {
		pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
		pod.Name, pod.OwnerReferences, pod.Spec.NodeName = fmt.Sprint(w.name, "-", i), ownedBy(set, "ReplicaSet"), nodeOf(i)
		if pod, err = c.Client.CoreV1().Pods(namespace).Create(ctx, pod, metav1.CreateOptions{}); err == nil {
			lab.MarkReady(pod)
			_, err = c.Client.CoreV1().Pods(namespace).UpdateStatus(ctx, pod, metav1.UpdateOptions{})
		}
	}
	return err
}
