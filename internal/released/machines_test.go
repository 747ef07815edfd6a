package released_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/capilab"
	"terraform.local/terraform-provider-upgrade/internal/lab/faults"
)

// managementNamespace is the MachineDeployment's, as the configuration knows it.
const managementNamespace = "edge-machines"

func TestClusterAPI(t *testing.T) {
	eachMoment(t, "pool", []moment{
		{name: "machine-held", failing: "reboot workers-2"},
	}, func(c *chain) { newPool(c, "cluster_api").test() })
}

func TestSlowClusterAPI(t *testing.T) {
	lab.Slow(t)
	eachMoment(t, "pool", []moment{
		{name: "machines-at-rest"},
		// The first write adds the surge machine, and the second would take it away.
		{name: "machine-chosen", killAt: "before PUT .*/machinedeployments/", skip: 1},
	}, func(c *chain) { newPool(c, "cluster_api").test() })
}

// managementTarget is what a chain leaves in a management cluster.
type managementTarget struct {
	Deployment deploymentMarks `json:"deployment"`
	// Machines have their annotations under the names of their nodes.
	Machines map[string]map[string]string `json:"machines"`
}

// deploymentMarks is a part of a MachineDeployment, and a patch for one.
type deploymentMarks struct {
	Metadata struct {
		Labels      map[string]string `json:"labels,omitempty"`
		Annotations map[string]string `json:"annotations,omitempty"`
	} `json:"metadata"`
	Spec struct {
		Replicas int             `json:"replicas"`
		Rollout  json.RawMessage `json:"rollout"`
	} `json:"spec"`
}

// machines is the MachineDeployment of a pool.
type machines struct {
	*chain
	deployment *capilab.Deployment
	kubeconfig string
	// own is the MachineDeployment before any provider has touched it.
	own deploymentMarks
}

func newMachines(c *chain, workload *lab.Cluster, pool *lab.Pool, size int) *machines {
	management, err := capilab.Start(c.t.Context())
	lab.Require(c.t, err)
	c.t.Cleanup(func() { require.NoError(c.t, management.Stop()) })
	m := &machines{
		chain: c, kubeconfig: filepath.Join(c.t.TempDir(), "kubeconfig"),
		deployment: management.NewDeployment(c.t, workload, pool, capilab.DeploymentSpec{Size: size}),
	}
	m.own = m.capture().Deployment
	require.NoError(c.t, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"proxy": {Server: m.startProxy(management.Config)}},
		Contexts:       map[string]*clientcmdapi.Context{"proxy": {Cluster: "proxy"}},
		CurrentContext: "proxy",
	}, m.kubeconfig))
	return m
}

// startProxy gives the lab's random namespace a fixed name, since it is part of the `nodepool` string and so of its digest.
func (m *machines) startProxy(config *rest.Config) (url string) {
	client, err := rest.HTTPClientFor(config)
	require.NoError(m.t, err)
	inward := strings.NewReplacer(managementNamespace, m.deployment.Namespace)
	outward := strings.NewReplacer(m.deployment.Namespace, managementNamespace)
	forward := func(w http.ResponseWriter, r *http.Request) error {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return err
		}
		// An access review comes in protobuf, and the administrator passes it in any namespace.
		if json.Valid(body) {
			body = []byte(inward.Replace(string(body)))
		}
		request, err := http.NewRequestWithContext(r.Context(), r.Method, config.Host+inward.Replace(r.RequestURI), bytes.NewReader(body))
		if err != nil {
			return err
		}
		request.Header.Set("Content-Type", r.Header.Get("Content-Type"))
		response, err := client.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		reply, err := io.ReadAll(response.Body)
		if err != nil {
			return err
		}
		w.Header().Set("Content-Type", response.Header.Get("Content-Type"))
		w.WriteHeader(response.StatusCode)
		_, err = outward.WriteString(w, string(reply))
		return err
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		hook, point := m.hook.Load(), faults.Point{Moment: faults.Before, Kind: r.Method + " " + r.URL.Path}
		if hook != nil && r.Method != http.MethodGet && (*hook)(point) != faults.Pass || forward(w, r) != nil {
			panic(http.ErrAbortHandler)
		}
	}))
	m.t.Cleanup(server.Close)
	return server.URL
}

func (m *machines) byNode() map[string]unstructured.Unstructured {
	list, err := m.deployment.Objects("machines").List(m.t.Context(), metav1.ListOptions{})
	require.NoError(m.t, err)
	found := map[string]unstructured.Unstructured{}
	for _, machine := range list.Items {
		node, _, err := unstructured.NestedString(machine.Object, "status", "nodeRef", "name")
		require.NoError(m.t, err)
		found[node] = machine
	}
	return found
}

func (m *machines) capture() *managementTarget {
	target := &managementTarget{Machines: map[string]map[string]string{}}
	object, err := m.deployment.Objects("machinedeployments").Get(m.t.Context(), capilab.DeploymentName, metav1.GetOptions{})
	require.NoError(m.t, err)
	encoded, err := object.MarshalJSON()
	require.NoError(m.t, err)
	require.NoError(m.t, json.Unmarshal(encoded, &target.Deployment))
	maps.DeleteFunc(target.Deployment.Metadata.Annotations, func(key, _ string) bool { return strings.HasPrefix(key, "machinedeployment.") })
	for node, machine := range m.byNode() {
		target.Machines[node] = machine.GetAnnotations()
	}
	return target
}

func (m *machines) load(target *managementTarget) {
	patch := func(resource, name string, text []byte) {
		_, err := m.deployment.Objects(resource).Patch(m.t.Context(), name, types.MergePatchType, text, metav1.PatchOptions{})
		require.NoError(m.t, err)
	}
	encoded, err := json.Marshal(target.Deployment)
	require.NoError(m.t, err)
	patch("machinedeployments", capilab.DeploymentName, encoded)
	for node, machine := range m.byNode() {
		encoded, err := json.Marshal(metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Annotations: target.Machines[node]}})
		require.NoError(m.t, err)
		patch("machines", machine.GetName(), encoded)
	}
}

func (m *machines) assertReleased() {
	found := m.capture()
	assert.Equal(m.t, poolSize, found.Deployment.Spec.Replicas)
	assert.Len(m.t, found.Machines, poolSize)
	assert.NotRegexp(m.t, "skip-remediation|delete-machine|upgrade.terraform.local", fmt.Sprint(found.Machines))
	assert.NotEqual(m.t, string(m.own.Spec.Rollout), string(found.Deployment.Spec.Rollout), "the pool writes its own limits")
}

func (m *machines) assertRestored() {
	found := m.capture().Deployment
	assert.Equal(m.t, fmt.Sprint(m.own.Metadata), fmt.Sprint(found.Metadata))
	assert.JSONEq(m.t, string(m.own.Spec.Rollout), string(found.Spec.Rollout))
}
