package released_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"terraform.local/terraform-provider-upgrade/internal/lab"
)

const (
	namespace = "core"
	poolName  = "workers"
	poll      = 100 * time.Millisecond
)

// clusterTarget is what a chain leaves in a cluster.
type clusterTarget struct {
	Nodes map[string]nodeMarks `json:"nodes"`
	// Objects are the namespace's: the pool's record, leases, Helm's revisions and what they installed.
	Objects []*unstructured.Unstructured `json:"objects"`
}

type nodeMarks struct {
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
	Taints      []corev1.Taint    `json:"taints,omitempty"`
	Cordoned    bool              `json:"cordoned,omitempty"`
}

// apiLogin is how a configuration reaches a cluster.
type apiLogin struct {
	Host  string `json:"host"`
	CA    string `json:"ca"`
	Token string `json:"token"`
}

// cluster is one test's own, so that every name in it is the same as when it was recorded.
type cluster struct {
	*chain
	lab   *lab.Cluster
	login apiLogin
}

func newCluster(c *chain) cluster {
	private := lab.Private(c.t)
	private.Kubectl(c.t, "create", "namespace", namespace)
	proxy := c.injector.StartAPIProxy(c.t, private.Config)
	return cluster{c, private, apiLogin{proxy.URL, proxy.CAPEM, proxy.Token()}}
}

func (c cluster) nodes() []corev1.Node {
	nodes, err := c.lab.Client.CoreV1().Nodes().List(c.t.Context(), metav1.ListOptions{})
	require.NoError(c.t, err)
	return nodes.Items
}

func (c cluster) get(args ...string) string {
	c.t.Helper()
	return c.lab.Kubectl(c.t, append([]string{"get", "--namespace", namespace}, args...)...)
}

func (c cluster) identities() identities {
	ids := identities{"cluster.uid": c.get("namespace", metav1.NamespaceSystem, "--output=jsonpath={.metadata.uid}")}
	for _, node := range c.nodes() {
		ids[node.Name+".uid"], ids[node.Name+".boot"] = string(node.UID), node.Status.NodeInfo.BootID
		ids[node.Name+".ip"] = c.lab.Node(node.Name).IP
	}
	return ids
}

// marks leaves out what the control plane and Cluster API put on a node.
func (c cluster) marks() map[string]nodeMarks {
	theirs := func(key, _ string) bool {
		return strings.HasPrefix(key, "cluster.x-k8s.io/") || strings.HasPrefix(key, "node.")
	}
	marks := map[string]nodeMarks{}
	for _, node := range c.nodes() {
		maps.DeleteFunc(node.Labels, theirs)
		maps.DeleteFunc(node.Annotations, theirs)
		taints := slices.DeleteFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return theirs(taint.Key, "") })
		marks[node.Name] = nodeMarks{node.Labels, node.Annotations, append([]corev1.Taint(nil), taints...), node.Spec.Unschedulable}
	}
	return marks
}

func (c cluster) capture() clusterTarget {
	var list unstructured.UnstructuredList
	require.NoError(c.t, list.UnmarshalJSON([]byte(c.get("configmaps,leases,secrets,services,poddisruptionbudgets,deployments",
		"--field-selector=metadata.name!=kube-root-ca.crt", "--show-managed-fields", "--output=json"))))
	target := clusterTarget{Nodes: c.marks()}
	for _, object := range list.Items {
		for _, assigned := range []string{
			"metadata uid", "metadata resourceVersion", "metadata creationTimestamp", "metadata generation", "spec clusterIP", "spec clusterIPs", "status",
		} {
			unstructured.RemoveNestedField(object.Object, strings.Fields(assigned)...)
		}
		// Only the owners of applied fields decide anything: the next revision conflicts with them or does not.
		if owners := slices.DeleteFunc(object.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
			return entry.Operation != metav1.ManagedFieldsOperationApply
		}); len(owners) > 0 {
			object.SetManagedFields(owners)
		} else {
			object.SetManagedFields(nil)
		}
		target.Objects = append(target.Objects, &object)
	}
	return target
}

// load returns once every Deployment has its pods.
func (c cluster) load(target clusterTarget) {
	ctx := c.t.Context()
	for name, marks := range target.Nodes {
		patch, err := json.Marshal(corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Labels: marks.Labels, Annotations: marks.Annotations},
			Spec:       corev1.NodeSpec{Taints: marks.Taints, Unschedulable: marks.Cordoned},
		})
		require.NoError(c.t, err)
		node, err := c.lab.Client.CoreV1().Nodes().Patch(ctx, name, types.MergePatchType, patch, metav1.PatchOptions{})
		require.NoError(c.t, err)
		// The patch leaves out what is false, and a spare begins cordoned.
		if node.Spec.Unschedulable && !marks.Cordoned {
			c.lab.Kubectl(c.t, "uncordon", name)
		}
	}
	client, err := dynamic.NewForConfig(c.lab.Config)
	require.NoError(c.t, err)
	for _, object := range target.Objects {
		resource, _ := meta.UnsafeGuessKindToResource(object.GroupVersionKind())
		objects := client.Resource(resource).Namespace(namespace)
		_, err := objects.Create(ctx, object, metav1.CreateOptions{})
		require.NoError(c.t, err)
		if owners := object.GetManagedFields(); len(owners) > 0 {
			// Whoever creates an object owns its fields.
			encoded, err := json.Marshal(owners)
			require.NoError(c.t, err)
			_, err = objects.Patch(ctx, object.GetName(), types.MergePatchType, []byte(`{"metadata":{"managedFields":`+string(encoded)+`}}`), metav1.PatchOptions{})
			require.NoError(c.t, err)
		}
	}
	require.EventuallyWithT(c.t, func(t *assert.CollectT) {
		deployments, err := c.lab.Client.AppsV1().Deployments(namespace).List(ctx, metav1.ListOptions{})
		require.NoError(t, err)
		for _, deployment := range deployments.Items {
			assert.Equal(t, *deployment.Spec.Replicas, deployment.Status.AvailableReplicas)
		}
	}, patience, poll)
}
