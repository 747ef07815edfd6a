package nodepool_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
)

const device = "example.com/vf"

var dedicated = corev1.Taint{Key: "dedicated", Effect: corev1.TaintEffectNoSchedule}

// scenario is a small, crowded cluster that a seed decides.
type scenario struct {
	*bed
	random *rand.Rand
	group  policy.Group
	// bound holds the apps that have a node-bound volume.
	bound map[string]bool
}

func newScenario(b *bed, random *rand.Rand) *scenario {
	s := &scenario{bed: b, random: random, bound: map[string]bool{}}
	s.group = policy.Group{
		NodeSelector: b.nodes.Selector, MaxSurge: pick(random, "0", "0", "1"), MaxUnavailable: "1",
		Eviction: policy.Eviction{DeleteBarePods: s.oneIn(2), DeleteEmptyDirData: s.oneIn(2)},
	}
	for i := range b.nodes.Nodes() {
		zone, disk, tainted := pick(random, "a", "b"), pick(random, "ssd", "ssd", "hdd"), i > 0 && s.oneIn(5)
		b.t.Logf("node %d: zone %s, %s, tainted %t", i+1, zone, disk, tainted)
		b.editNode(strconv.Itoa(i+1), func(node *corev1.Node) {
			node.Labels["zone"], node.Labels["disk"] = zone, disk
			if tainted {
				node.Spec.Taints = append(node.Spec.Taints, dedicated)
			}
		})
	}
	if s.oneIn(3) {
		s.addDaemonSet()
	}
	for i := range 2 + random.IntN(3) {
		s.addApp(i)
	}
	if s.oneIn(6) {
		// No selector matches no pod, and an empty one matches all.
		s.addBudget("wide", pick(random, nil, &metav1.LabelSelector{}))
	}
	s.settle()
	return s
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (s *scenario) oneIn(n int) bool { return s.random.IntN(n) == 0 }

func appName(number int) string { return fmt.Sprint("app", number) }

func selecting(app string) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: labels.Set{"app": app}}
}

func (s *scenario) template(app, cpu string) corev1.PodTemplateSpec {
	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: selecting(app).MatchLabels, Annotations: map[string]string{lab.ReadyAfter: "0s"}},
		Spec: corev1.PodSpec{NodeSelector: labels.Merge(s.nodes.Selector, nil), Containers: []corev1.Container{{
			Name: "main", Image: "lab.invalid/app:1",
			Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu)}},
		}}},
	}
}

func (s *scenario) addDaemonSet() {
	s.t.Log("a DaemonSet")
	template := s.template("agent", "500m")
	template.Spec.Tolerations = []corev1.Toleration{{Key: dedicated.Key, Operator: corev1.TolerationOpExists}}
	_, err := s.lab.Client.AppsV1().DaemonSets(s.namespace).Create(s.t.Context(), &appsv1.DaemonSet{
		ObjectMeta: metav1.ObjectMeta{Name: "agent"}, Spec: appsv1.DaemonSetSpec{Selector: selecting("agent"), Template: template},
	}, metav1.CreateOptions{})
	require.NoError(s.t, err)
	s.settle()
}

func (s *scenario) addApp(number int) {
	app, replicas, cpu := appName(number), 1+s.random.IntN(3), pick(s.random, "100m", "500m", "1", "1500m")
	template := s.template(app, cpu)
	traits := s.constrain(&template.Spec, number)
	if s.oneIn(10) {
		traits = append(traits, "emptyDir")
		template.Spec.Volumes = []corev1.Volume{{Name: "scratch", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}}
	}
	bare := s.oneIn(8)
	if s.bound[app] = !bare && s.oneIn(8); s.bound[app] {
		template.Spec.Volumes = append(template.Spec.Volumes, s.addLocalVolume(app))
	}
	s.t.Logf("%s: %d of %s CPU, bare %t, bound %t, %q", app, replicas, cpu, bare, s.bound[app], traits)
	if bare {
		s.addBarePods(app, replicas, template)
	} else {
		s.addDeployment(app, replicas, template)
	}
	// Without a budget, the provider is stricter about node-bound pods than Kubernetes is.
	if s.oneIn(2) || s.bound[app] {
		s.addBudget(app, selecting(app))
	}
	if number > 0 && s.oneIn(12) {
		s.addBudget(app+"-pair", &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
			{Key: "app", Operator: metav1.LabelSelectorOpIn, Values: []string{app, appName(number - 1)}},
		}})
	}
}

// constrain gives a pod some of the scheduler's rules, and names them.
func (s *scenario) constrain(pod *corev1.PodSpec, number int) (traits []string) {
	has := func(trait string, odds int) bool {
		chosen := s.oneIn(odds)
		if chosen {
			traits = append(traits, trait)
		}
		return chosen
	}
	term := func(app, key string) []corev1.PodAffinityTerm {
		return []corev1.PodAffinityTerm{{LabelSelector: selecting(app), TopologyKey: key}}
	}
	container, key := &pod.Containers[0], pick(s.random, corev1.LabelHostname, corev1.LabelHostname, "zone")
	pod.Affinity = &corev1.Affinity{}
	if has("device", 6) {
		container.Resources.Limits = corev1.ResourceList{device: resource.MustParse("1")}
	}
	if has("host port", 8) {
		container.Ports = []corev1.ContainerPort{{ContainerPort: 80, HostPort: 8080}}
	}
	if has("toleration", 2) {
		pod.Tolerations = []corev1.Toleration{{Key: dedicated.Key, Operator: corev1.TolerationOpExists}}
	}
	if has("ssd", 8) {
		pod.NodeSelector["disk"] = "ssd"
	}
	if has("zone a", 10) {
		pod.Affinity.NodeAffinity = &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: nodesWith("zone", "a")}
	}
	if rival := appName(s.random.IntN(number + 1)); has("away from "+rival+" by "+key, 6) {
		pod.Affinity.PodAntiAffinity = &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: term(rival, key)}
	} else if number > 0 && has("beside app0 by "+key, 8) {
		pod.Affinity.PodAffinity = &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: term(appName(0), key)}
	}
	return traits
}

func nodesWith(key, value string) *corev1.NodeSelector {
	return &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{
		MatchExpressions: []corev1.NodeSelectorRequirement{{Key: key, Operator: corev1.NodeSelectorOpIn, Values: []string{value}}},
	}}}
}

func (s *scenario) addLocalVolume(app string) corev1.Volume {
	size, modes := corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}, []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	volume, err := s.lab.Client.CoreV1().PersistentVolumes().Create(s.t.Context(), &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: s.namespace + "-" + app},
		Spec: corev1.PersistentVolumeSpec{
			Capacity: size, AccessModes: modes, ClaimRef: &corev1.ObjectReference{Namespace: s.namespace, Name: app},
			PersistentVolumeSource: corev1.PersistentVolumeSource{Local: &corev1.LocalVolumeSource{Path: "/data"}},
			NodeAffinity:           &corev1.VolumeNodeAffinity{Required: nodesWith(corev1.LabelHostname, pick(s.random, s.nodes.Nodes()...).Name)},
		},
	}, metav1.CreateOptions{})
	require.NoError(s.t, err)
	claims := s.lab.Client.CoreV1().PersistentVolumeClaims(s.namespace)
	_, err = claims.Create(s.t.Context(), &corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Name: app},
		Spec:       corev1.PersistentVolumeClaimSpec{AccessModes: modes, VolumeName: volume.Name, Resources: corev1.VolumeResourceRequirements{Requests: size}},
	}, metav1.CreateOptions{})
	require.NoError(s.t, err)
	s.await("the claim to be bound", func() bool {
		claim, err := claims.Get(s.t.Context(), app, metav1.GetOptions{})
		return err == nil && claim.Status.Phase == corev1.ClaimBound
	})
	return corev1.Volume{Name: "data", VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: app}}}
}

// addBarePods keeps those that find a node.
func (s *scenario) addBarePods(app string, count int, template corev1.PodTemplateSpec) {
	pods := s.lab.Client.CoreV1().Pods(s.namespace)
	for i := range count {
		template.Name = fmt.Sprint(app, "-", i)
		_, err := pods.Create(s.t.Context(), &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}, metav1.CreateOptions{})
		require.NoError(s.t, err)
	}
	s.deletePods(s.settle())
}

// addDeployment keeps the replicas that find a node.
func (s *scenario) addDeployment(app string, replicas int, template corev1.PodTemplateSpec) {
	deployments := s.lab.Client.AppsV1().Deployments(s.namespace)
	_, err := deployments.Create(s.t.Context(), &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Name: app},
		Spec:       appsv1.DeploymentSpec{Replicas: new(int32(replicas)), Selector: selecting(app), Template: template},
	}, metav1.CreateOptions{})
	require.NoError(s.t, err)
	for slices.ContainsFunc(s.settle(), func(pod corev1.Pod) bool { return pod.Labels["app"] == app }) {
		replicas--
		_, err = deployments.Patch(s.t.Context(), app, types.MergePatchType, fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, replicas), metav1.PatchOptions{})
		require.NoError(s.t, err)
	}
}

func (s *scenario) addBudget(name string, selector *metav1.LabelSelector) {
	spec := policyv1.PodDisruptionBudgetSpec{Selector: selector}
	if s.oneIn(3) {
		spec.MinAvailable = new(intstr.Parse(pick(s.random, "0", "1", "1", "2", "34%", "51%", "100%")))
	} else {
		spec.MaxUnavailable = new(intstr.Parse(pick(s.random, "0", "1", "1", "1", "2", "1%", "50%", "100%")))
	}
	s.t.Logf("budget %s: minAvailable %v, maxUnavailable %v", name, spec.MinAvailable, spec.MaxUnavailable)
	_, err := s.lab.Client.PolicyV1().PodDisruptionBudgets(s.namespace).Create(s.t.Context(),
		&policyv1.PodDisruptionBudget{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: spec}, metav1.CreateOptions{})
	require.NoError(s.t, err)
}
