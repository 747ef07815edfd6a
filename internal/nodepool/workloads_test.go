package nodepool_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/clientcmd"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lease"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/preflight"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// create makes objects from YAML, in the bed's namespace. POOL stands for the pool's labels.
func (b *bed) create(manifest string, flags ...string) {
	b.t.Helper()
	file := filepath.Join(b.t.TempDir(), "manifest.yaml")
	selector, err := json.Marshal(b.nodes.Selector)
	require.NoError(b.t, err)
	require.NoError(b.t, os.WriteFile(file, []byte(strings.NewReplacer("POOL", string(selector), "NS", b.namespace).Replace(manifest)), 0o600))
	b.lab.Kubectl(b.t, append([]string{"apply", "--namespace", b.namespace, "--filename", file}, flags...)...)
}

// single is a Deployment of one replica. The three texts are further fields of its spec, its template's metadata and its pod's spec.
func single(name, spec, metadata, pod string) string {
	return fmt.Sprintf(`---
{ apiVersion: apps/v1, kind: Deployment, metadata: { name: %[1]s }, spec: { %[2]s selector: { matchLabels: { app: %[1]s } }, template: {
  metadata: { %[3]s labels: { app: %[1]s } }, spec: { %[4]s nodeSelector: POOL, containers: [{ name: main, image: app }] } } } }
`, name, spec, metadata, pod)
}

func (b *bed) deployment(name string) *appsv1.Deployment {
	b.t.Helper()
	deployment, err := b.lab.Client.AppsV1().Deployments(b.namespace).Get(b.t.Context(), name, metav1.GetOptions{})
	require.NoError(b.t, err)
	return deployment
}

// findings gives the data source's objects by kind, without the namespace, and its text.
func (b *bed) findings() (map[string][]string, string) {
	b.t.Helper()
	result, err := b.pool().Preflight(b.t.Context())
	require.NoError(b.t, err)
	objects, text := map[string][]string{}, ""
	for _, finding := range slices.Concat(result.Blockers, result.Warnings) {
		text += finding.Summary + ": " + finding.Detail + "\n"
		for _, object := range finding.Objects {
			objects[finding.Kind] = append(objects[finding.Kind], strings.TrimPrefix(object, "Deployment "+b.namespace+"/"))
		}
	}
	return objects, text
}

func TestASingleReplicaIsRestartedWithNoGap(t *testing.T) {
	for _, restarts := range []bool{true, false} {
		t.Run(fmt.Sprint(restarts), func(t *testing.T) {
			o := newOperator(t, 2)
			o.policy.Eviction.RestartSingleReplicas = restarts
			o.create(single("web", "", `annotations: { `+lab.ReadyAfter+`: 1s },`, ""), "--server-side")
			o.settle(1, 0)
			if !restarts {
				o.warns("A single replica means downtime", "eviction.restart_single_replicas would start the new pod first")
				assert.Zero(t, o.rollsAll().FewestReadyPods, "the control")
				return
			}
			o.putBudget("web", nil, atLeast(1, labels.Set{"app": "web"}))
			o.settle(1, 1)
			assert.NotContains(t, o.warns("For a moment, two copies run of Deployment NS/web"), "downtime")
			assert.Equal(t, 1, o.rollsAll().FewestReadyPods)

			// A later apply may set the annotation that kubectl uses, and meets no conflict.
			o.create(single("web", "", `annotations: { kubectl.kubernetes.io/restartedAt: now },`, ""), "--server-side")
		})
	}
}

func TestAnUnfinishedRestartIsWaitedForByTheNextApply(t *testing.T) {
	o := newOperator(t, 2)
	o.policy.Eviction.RestartSingleReplicas, o.policy.Eviction.Timeout = true, soon
	o.create(single("web", "", "", ""))
	o.settle(1, 0)
	old, seen := o.pods(nil)[0], o.observe()
	o.policy.NodeSelector = labels.Set{corev1.LabelHostname: old.Spec.NodeName}
	o.create(`{ apiVersion: v1, kind: ResourceQuota, metadata: { name: one }, spec: { hard: { pods: "1" } } }`)

	for range 2 {
		o.fails("the new pod of Deployment "+o.namespace+"/web to be Ready", "The old pod still serves")
	}
	o.lab.Kubectl(t, "delete", "resourcequota", "one", "--namespace", o.namespace)
	o.policy.Eviction.Timeout = 0
	o.converge()
	assert.Equal(t, 1, seen().FewestReadyPods)
	assert.Equal(t, "2", o.deployment("web").Annotations["deployment.kubernetes.io/revision"], "it was restarted once")
}

func TestAPodIsEvictedIfItsRestartIsUndone(t *testing.T) {
	o := newOperator(t, 2)
	o.policy.Eviction.RestartSingleReplicas = true
	o.create(single("web", "", `annotations: { `+lab.ReadyAfter+`: 5s },`, ""))
	o.settle(1, 0)
	o.policy.NodeSelector = labels.Set{corev1.LabelHostname: o.pods(nil)[0].Spec.NodeName}
	var undone atomic.Int32
	o.reconcile(func() {
		patch := `[{"op": "remove", "path": "/spec/template/metadata/annotations/upgrade.terraform.local~1restarted-for"}]`
		if _, err := o.lab.Client.AppsV1().Deployments(o.namespace).Patch(o.ctx, "web", types.JSONPatchType, []byte(patch), metav1.PatchOptions{}); err == nil {
			undone.Add(1)
		}
	})
	o.converge()
	assert.EqualValues(t, 1, undone.Load())
}

func TestWhichDeploymentsAreRestarted(t *testing.T) {
	o := newOperator(t, 1)
	o.policy.Eviction.RestartSingleReplicas, o.policy.Eviction.AllowPendingPods = true, true
	_, err := o.lab.AddNode(t.Context(), lab.NodeSpec{Name: o.name("2"), Labels: o.nodes.Selector, Allocatable: map[string]string{"example.com/card": "1"}})
	require.NoError(t, err)
	volume := func(name, mode string) string {
		return fmt.Sprintf(`---
{ apiVersion: v1, kind: PersistentVolume, metadata: { name: NS-%[1]s }, spec: { accessModes: [%[2]s], capacity: { storage: 1Gi }, nfs: { server: nas, path: / } } }
---
{ apiVersion: v1, kind: PersistentVolumeClaim, metadata: { name: %[1]s }, spec: { accessModes: [%[2]s], volumeName: NS-%[1]s, resources: { requests: { storage: 1Gi } } } }
`, name, mode) + single(name, "", "", "volumes: [{ name: data, persistentVolumeClaim: { claimName: "+name+" } }],")
	}
	network := func(name, request string) string {
		return single(name, "", "annotations: { k8s.v1.cni.cncf.io/networks: '"+request+"' },", "")
	}
	o.create(`{ apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: { name: network-attachment-definitions.k8s.cni.cncf.io }, spec: {
  group: k8s.cni.cncf.io, scope: Namespaced, names: { kind: NetworkAttachmentDefinition, plural: network-attachment-definitions },
  versions: [{ name: v1, served: true, storage: true, schema: { openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true } } }] } }`)
	o.lab.Kubectl(t, "wait", "--for=condition=Established", "crd/network-attachment-definitions.k8s.cni.cncf.io")
	o.create(`{ apiVersion: k8s.cni.cncf.io/v1, kind: NetworkAttachmentDefinition, metadata: { name: n4 },
  spec: { config: '{"ipam": {"type": "static", "addresses": [{"address": "192.0.2.4/24"}]}}' } }
---
{ apiVersion: k8s.cni.cncf.io/v1, kind: NetworkAttachmentDefinition, metadata: { name: n6 },
  spec: { config: '{"ipam": {"type": "host-local", "subnet": "192.0.2.0/24", "rangeStart": "192.0.2.6", "rangeEnd": "192.0.2.6"}}' } }
` + network("narrow", "n6") + single("plain", "", "", "") + volume("shared", "ReadWriteMany") + network("leased", `[{"name": "n2"}]`) + single("kept", "", "", "") +
		single("recreated", "strategy: { type: Recreate },", "", "") + single("eager", "strategy: { rollingUpdate: { maxUnavailable: 1 } },", "", "") +
		single("paused", "", "", "") + single("owned", "", "", "") + single("rolling", "", "", "") + single("held", "", "", "") +
		volume("exclusive", "ReadWriteOnce") + network("addressed", `[{"name": "n2", "ips": ["192.0.2.2/24"]}]`) + network("static", "n2, NS/n4@eth1"))
	o.putBudget("kept", nil, atLeast(1, labels.Set{"app": "kept"}))
	o.putBudget("held", nil, losingAtMost(0, labels.Set{"app": "held"}))
	o.deploy("pinned", 1, func(pod *corev1.PodSpec) { pod.NodeSelector = labels.Set{corev1.LabelHostname: o.name("1")} })
	o.deploy("large", 1, func(pod *corev1.PodSpec) {
		pod.Containers[0].Resources.Limits = corev1.ResourceList{"example.com/card": resource.MustParse("1")}
	})
	o.settle(16, 2)
	for name, patch := range map[string]string{
		"paused":  `{"spec":{"paused":true}}`,
		"owned":   `{"metadata":{"ownerReferences":[{"apiVersion":"example.com/v1","kind":"Cache","name":"web","uid":"1"}]}}`,
		"rolling": `{"spec":{"template":{"metadata":{"annotations":{"` + lab.NeverReady + `":"true"}}}}}`,
	} {
		o.lab.Kubectl(t, "patch", "deployment", name, "--namespace", o.namespace, "--patch", patch)
	}

	objects, text := o.findings()
	restarted := []string{"kept", "leased", "plain", "shared"}
	assert.Equal(t, restarted, objects["restart"])
	assert.Equal(t, []string{"addressed", "eager", "exclusive", "large", "narrow", "owned", "paused", "pinned", "recreated", "rolling", "static"}, objects["single_replica"])
	assert.Contains(t, text, "A Deployment that has a budget of maxUnavailable 0 is not restarted.")

	o.lab.Kubectl(t, "delete", "deployment", "held", "rolling", "--namespace", o.namespace, "--cascade=foreground")
	o.converge()
	for _, name := range slices.Concat(restarted, slices.DeleteFunc(objects["single_replica"], func(name string) bool { return name == "rolling" })) {
		_, marked := o.deployment(name).Spec.Template.Annotations[kube.Prefix+"restarted-for"]
		assert.Equal(t, slices.Contains(restarted, name), marked, name)
	}
}

func TestAPodThatAsksNotToBeDisturbedIsNamedAndCanBeWaitedFor(t *testing.T) {
	o := newOperator(t, 1)
	o.policy.Eviction.AllowPendingPods = true
	for name, annotations := range map[string]map[string]string{
		"export": {kube.DoNotDisruptAnnotation: "true"}, "backup": {kube.SafeToEvictAnnotation: "false"}, "cache": {kube.SafeToEvictAnnotation: "true", kube.DoNotDisruptAnnotation: "false"},
	} {
		o.putPod(metav1.ObjectMeta{Name: name, Annotations: annotations, OwnerReferences: o.ownedBy("Task", name)}, corev1.PodSpec{RestartPolicy: corev1.RestartPolicyNever})
	}
	o.settle(3, 0)
	objects, text := o.findings()
	assert.Equal(t, []string{o.namespace + "/backup", o.namespace + "/export"}, objects["do_not_disrupt"])
	assert.Contains(t, text, `add { selector = "karpenter.sh/do-not-disrupt", timeout = "1h" } to eviction.wait_for_pods`)

	o.policy.Eviction.WaitForPods = []policy.PodWait{{PodSelection: policy.PodSelection{Selector: kube.DoNotDisruptAnnotation}, Timeout: step.Duration(time.Hour)}}
	o.warns("The drain waits up to 1h0m0s for NS/export", "The drain takes NS/backup")
	o.onEvent = func(event progress.Event) {
		if event.WaitingFor == o.namespace+"/export to finish" {
			o.patchPod("export", `{"metadata":{"annotations":{"`+lab.SucceedAfter+`":"1ms"}}}`)
		}
	}
	o.converge()
	left := o.pods(nil)
	require.Len(t, left, 1)
	assert.Equal(t, corev1.PodSucceeded, left[0].Status.Phase)
}

func TestWorkloadsThatMayDropRequestsAreNamed(t *testing.T) {
	o := newOperator(t, 2)
	probe := &corev1.Probe{ProbeHandler: corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: []string{"true"}}}}
	pause := &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Sleep: &corev1.SleepAction{Seconds: 1}}}
	careful := func(pod *corev1.PodSpec) {
		pod.Containers[0].ReadinessProbe, pod.Containers[0].Lifecycle = probe, pause
	}
	for name, edit := range map[string]func(*corev1.PodSpec){
		"careful": careful, "local": careful, "unserved": nil,
		"abrupt": func(pod *corev1.PodSpec) { pod.Containers[0].ReadinessProbe = probe },
		"proxied": func(pod *corev1.PodSpec) {
			careful(pod)
			pod.Containers = append(pod.Containers, corev1.Container{Name: "server", Image: "server", Lifecycle: pause, Ports: []corev1.ContainerPort{{ContainerPort: 80}}})
		},
	} {
		o.deploy(name, 2, edit)
		if spec := map[string]string{"local": "type: NodePort, externalTrafficPolicy: Local,"}[name]; name != "unserved" {
			o.create(fmt.Sprintf(`{ apiVersion: v1, kind: Service, metadata: { name: %s }, spec: { %s selector: { app: %[1]s }, ports: [{ port: 80 }] } }`, name, spec))
		}
	}
	o.create(strings.Replace(single("ingress", "", "", ""), "Deployment", "DaemonSet", 1) + `---
{ apiVersion: v1, kind: Service, metadata: { name: ingress }, spec: { type: NodePort, externalTrafficPolicy: Local, selector: { app: ingress }, ports: [{ port: 80 }] } }`)
	o.settle(12, 0)
	objects, _ := o.findings()
	assert.Equal(t, []string{"DaemonSet " + o.namespace + "/ingress", "abrupt", "local", "proxied"}, objects["dropped_requests"])
	o.warns("before they can answer: Deployment NS/proxied", "loses requests: Deployment NS/abrupt", "until its check fails: DaemonSet NS/ingress, Deployment NS/local")
}

func TestUnderTheRolesOfTheFirstReleaseAPlanSaysWhereItCouldNotLook(t *testing.T) {
	o := newOperator(t, 2)
	o.create(`{ apiVersion: v1, kind: ServiceAccount, metadata: { name: reader } }
---
{ apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: { name: NS }, rules: [
  { apiGroups: [""], resources: [configmaps], verbs: [get] },
  { apiGroups: ["", apps, policy, storage.k8s.io], verbs: [list, watch], resources: [
    nodes, pods, persistentvolumes, persistentvolumeclaims, deployments, replicasets, statefulsets, poddisruptionbudgets, volumeattachments] }] }
---
{ apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: { name: NS },
  roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: NS }, subjects: [{ kind: ServiceAccount, name: reader, namespace: NS }] }
` + single("plain", "", "", "") + single("attached", "", "annotations: { k8s.v1.cni.cncf.io/networks: n2 },", ""))
	o.settle(2, 0)
	config, err := clientcmd.BuildConfigFromFlags("", o.lab.KubeconfigOf(t, o.namespace, "reader"))
	require.NoError(t, err)
	o.cluster, err = kube.Connect(config, lease.DefaultDuration)
	require.NoError(t, err)

	o.policy.Eviction.RestartSingleReplicas = true
	result, err := preflight.OfGroup(t.Context(), o.cluster, policy.Group{Selector: labels.Set(o.nodes.Selector).String(), Eviction: o.policy.Eviction})
	require.NoError(t, err)
	assert.True(t, result.CanFinish)

	o.putBudget("attached", nil, atLeast(1, labels.Set{"app": "attached"}))
	objects, text := o.findings()
	assert.Contains(t, objects["permission"], "patch deployments.apps in "+o.namespace)
	for _, phrase := range []string{"could not look for workloads that may drop requests", "could not look for an operator's webhook", "may not list NetworkAttachmentDefinitions"} {
		assert.Contains(t, text, phrase)
	}
}
