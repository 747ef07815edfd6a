package nodepool_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/capilab"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
)

// machineBed is a bed whose pool is a MachineDeployment.
type machineBed struct {
	*bed
	deployment *capilab.Deployment
	first      []string
	changes    watch.Interface
}

func newMachineBed(t *testing.T, management *capilab.Management, topology bool) *machineBed {
	t.Helper()
	cluster := lab.Shared(t)
	pool := cluster.NewPool(t, lab.PoolSpec{})
	b := &machineBed{
		bed:        bedOn(t, cluster, pool),
		deployment: management.NewDeployment(t, cluster, pool, capilab.DeploymentSpec{Size: poolSize, Topology: topology}),
	}
	b.Connection.Management = management.Kubeconfig
	b.Strategy.Scaler = &policy.Scaler{ClusterAPI: &policy.ClusterAPI{Namespace: b.deployment.Namespace, MachineDeployment: capilab.DeploymentName}}
	b.first = b.machines()
	var err error
	b.changes, err = b.deployment.Objects("machinedeployments").Watch(t.Context(), metav1.ListOptions{})
	require.NoError(t, err)
	t.Cleanup(b.changes.Stop)
	return b
}

func (b *machineBed) machineObjects() []unstructured.Unstructured {
	list, err := b.deployment.Objects("machines").List(b.t.Context(), metav1.ListOptions{})
	require.NoError(b.t, err)
	return list.Items
}

func (b *machineBed) machines() (names []string) {
	for _, machine := range b.machineObjects() {
		names = append(names, machine.GetName())
	}
	return names
}

// condemned returns the nodes of the machines that are being deleted.
func (b *machineBed) condemned() (nodes []string) {
	for _, machine := range b.machineObjects() {
		if node, _, _ := unstructured.NestedString(machine.Object, "status", "nodeRef", "name"); machine.GetDeletionTimestamp() != nil {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

func (b *machineBed) object() *unstructured.Unstructured {
	object, err := b.deployment.Objects("machinedeployments").Get(b.t.Context(), capilab.DeploymentName, metav1.GetOptions{})
	require.NoError(b.t, err)
	return object
}

func (b *machineBed) patching(patch string) func() {
	return func() {
		_, err := b.deployment.Objects("machinedeployments").
			Patch(b.t.Context(), capilab.DeploymentName, types.MergePatchType, []byte(patch), metav1.PatchOptions{})
		require.NoError(b.t, err)
	}
}

// scaled checks every value that the replicas have had since the last call.
func (b *machineBed) scaled(want ...int64) func() {
	return func() {
		var seen []int64
		b.patching(fmt.Sprintf(`{"metadata":{"labels":{"read-at":"%d"}}}`, time.Now().UnixNano()))()
		last := b.object().GetLabels()["read-at"]
		for event := range b.changes.ResultChan() {
			object, ok := event.Object.(*unstructured.Unstructured)
			require.True(b.t, ok, "the watch gave %v", event.Object)
			size, _, err := unstructured.NestedInt64(object.Object, "spec", "replicas")
			require.NoError(b.t, err)
			seen = append(seen, size)
			if object.GetLabels()["read-at"] == last {
				break
			}
		}
		assert.Equal(b.t, want, slices.Compact(seen), "the replicas")
	}
}

// unchanged checks that the first machines are all there is, with no mark of ours.
func (b *machineBed) unchanged() {
	assert.Equal(b.t, b.first, b.machines())
	for _, machine := range b.machineObjects() {
		assert.NotRegexp(b.t, "skip-remediation|delete-machine|"+kube.Prefix, fmt.Sprint(machine.GetAnnotations()), machine.GetName())
	}
}

// limited waits for the MachineDeployment's maxSurge and maxUnavailable, which a topology passes on later.
func (b *machineBed) limited(want string) func() {
	return func() {
		assert.EventuallyWithT(b.t, func(t *assert.CollectT) {
			limits, _, err := unstructured.NestedMap(b.object().Object, strings.Fields("spec rollout strategy rollingUpdate")...)
			assert.NoError(t, err)
			assert.Equal(t, want, fmt.Sprint(limits["maxSurge"], "/", limits["maxUnavailable"]))
		}, time.Minute, 100*time.Millisecond)
	}
}
