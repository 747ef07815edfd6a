package nodepool_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/config"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/acctest"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

func TestMain(m *testing.M) { os.Exit(lab.Main(m)) }

const (
	replicas      = 4
	strategyLabel = "telco.vmware.com/dip-update-strategy"
	scaleDown     = "cluster-autoscaler.kubernetes.io/scale-down-disabled"
)

// variables are those of testdata/chain.
type variables struct {
	Connection   connection    `json:"connection"`
	Strategy     policy.Policy `json:"strategy"`
	Release      release       `json:"release"`
	Verification health.Spec   `json:"verification"`
	Without      []string      `json:"without,omitempty"`
}

type connection struct {
	Kubeconfig   string    `json:"kubeconfig"`
	Management   string    `json:"management,omitempty"`
	ProgressFile string    `json:"progress_file"`
	SSH          *sshBlock `json:"ssh,omitempty"`

	SkipPermissionCheck bool `json:"skip_permission_check"`
}

type sshBlock struct {
	User       string                       `json:"user"`
	PrivateKey string                       `json:"private_key"`
	HostKey    string                       `json:"host_key"`
	Hosts      map[string]map[string]string `json:"hosts"`
}

type release struct {
	Namespace      string `json:"namespace"`
	Chart          string `json:"chart"`
	Tag            string `json:"tag"`
	Replicas       int    `json:"replicas"`
	MaxUnavailable int    `json:"max_unavailable"`
	ReadyTimeout   string `json:"ready_timeout,omitempty"`
}

// chain is testdata/chain aimed at a pool, in a namespace of its own. It judges
// the outcome through the API server alone.
type chain struct {
	t *testing.T
	variables
	cluster  *lab.Cluster
	observer *lab.Observer
}

func newChain(t *testing.T, cluster *lab.Cluster, selector map[string]string) *chain {
	t.Helper()
	namespace := cluster.NewNamespace(t)
	chart, err := filepath.Abs("../../../examples/charts/upf")
	require.NoError(t, err)
	endpoints := health.CheckSpec{KubernetesService: &health.KubernetesService{Namespace: namespace, Name: "upf", MinReady: replicas}}
	return &chain{t: t, cluster: cluster, variables: variables{
		Connection:   connection{Kubeconfig: cluster.Kubeconfig, ProgressFile: filepath.Join(t.TempDir(), "progress.jsonl")},
		Strategy:     policy.Policy{Name: "workers", RecordNamespace: namespace, NodeSelector: selector},
		Release:      release{Namespace: namespace, Chart: chart, Tag: "1", Replicas: replicas, MaxUnavailable: 1},
		Verification: quickHealth(endpoints),
	}}
}

func quickHealth(check health.CheckSpec) health.Spec {
	return health.Spec{Interval: step.Duration(50 * time.Millisecond), Checks: map[string]health.CheckSpec{"only": check}}
}

// apply is a step with the variables as they are now. The checks follow it.
func (c *chain) apply(checks ...func()) resource.TestStep {
	return resource.TestStep{
		ConfigDirectory: config.StaticDirectory("testdata/chain"),
		ConfigVariables: acctest.Variables(c.t, c.variables),
		PostApplyFunc:   all(checks...),
	}
}

// fail is an apply whose error has these phrases.
func (c *chain) fail(phrases ...string) resource.TestStep {
	failing := c.apply()
	failing.ExpectError = acctest.Says(phrases...)
	return failing
}

// failPlan is a plan whose error has these phrases.
func (c *chain) failPlan(phrases ...string) resource.TestStep {
	failing := c.fail(phrases...)
	failing.PlanOnly = true
	return failing
}

// after puts actions, or checks of the previous step's failure, before a step.
func after(action func(), next resource.TestStep) resource.TestStep {
	next.PreConfig = action
	return next
}

// planning demands that the step's plan, as JSON, holds these texts.
func (c *chain) planning(next resource.TestStep, texts ...string) resource.TestStep {
	next.ConfigPlanChecks = acctest.BeforeApply(acctest.OnPlan(func(plan string) {
		for _, text := range texts {
			assert.Contains(c.t, plan, text)
		}
	}))
	return next
}

func all(actions ...func()) func() {
	return func() {
		for _, action := range actions {
			action()
		}
	}
}

func (c *chain) run(steps ...resource.TestStep) {
	c.t.Helper()
	acctest.Run(c.t, resource.TestCase{Steps: steps})
}

func (c *chain) observe() {
	var err error
	c.observer, err = c.cluster.Observe(c.t.Context(), lab.Subject{NodeSelector: c.Strategy.NodeSelector, Namespace: c.Release.Namespace})
	require.NoError(c.t, err)
}

func (c *chain) observed() lab.Observation {
	seen, err := c.observer.Report(c.t.Context())
	require.NoError(c.t, err)
	return seen
}

// noOutage checks all that happened since observe against the budget and a floor of nodes.
func (c *chain) noOutage(floor int) func() {
	return func() {
		seen := c.observed()
		assert.GreaterOrEqual(c.t, seen.FewestReadyPods, replicas-1, "the fewest Ready pods")
		assert.GreaterOrEqual(c.t, seen.FewestAvailableNodes, floor, "the fewest available nodes")
		assert.Empty(c.t, seen.UndrainedReboots)
	}
}

func (c *chain) nodes() []corev1.Node {
	list, err := c.cluster.Client.CoreV1().Nodes().List(c.t.Context(), metav1.ListOptions{
		LabelSelector: labels.Set(c.Strategy.NodeSelector).String(),
	})
	require.NoError(c.t, err)
	return list.Items
}

// cordoned checks which nodes are, by the ends of their names.
func (c *chain) cordoned(suffixes ...string) func() {
	return func() {
		var found []string
		for _, node := range c.nodes() {
			if node.Spec.Unschedulable {
				found = append(found, strings.TrimPrefix(node.Name, node.Labels[lab.PoolLabel]+"-"))
			}
		}
		assert.ElementsMatch(c.t, suffixes, found, "the cordoned nodes")
	}
}

// atRest checks the pool's size, spares included, and that no hold is left.
func (c *chain) atRest(size int) func() {
	return func() {
		nodes := c.nodes()
		assert.Len(c.t, nodes, size)
		for _, node := range nodes {
			assert.Equal(c.t, node.Labels[lab.SpareLabel] != "", node.Spec.Unschedulable, "whether %s is cordoned", node.Name)
			assert.NotContains(c.t, node.Annotations, kube.Prefix+"hold", node.Name)
			assert.NotContains(c.t, node.Annotations, scaleDown, node.Name)
			for _, taint := range node.Spec.Taints {
				assert.NotContains(c.t, taint.Key, kube.Prefix, node.Name)
			}
		}
		leases, err := c.cluster.Client.CoordinationV1().Leases(c.Release.Namespace).List(c.t.Context(), metav1.ListOptions{})
		require.NoError(c.t, err)
		assert.Empty(c.t, leases.Items)
		assert.NotRegexp(c.t, `"roll"|"units"|"unverified"`, c.record())
	}
}

// record is empty when the pool has none.
func (c *chain) record() string {
	list, err := c.cluster.Client.CoreV1().ConfigMaps(c.Release.Namespace).List(c.t.Context(), metav1.ListOptions{
		LabelSelector: labels.Set(kube.ManagedBy()).String(),
	})
	require.NoError(c.t, err)
	var text strings.Builder
	for _, object := range list.Items {
		text.WriteString(object.Data["record.json"])
	}
	return text.String()
}

// serving checks that every replica is Ready, with an image of this tag.
func (c *chain) serving(tag string) func() {
	return func() {
		pods, err := c.cluster.Client.CoreV1().Pods(c.Release.Namespace).List(c.t.Context(), metav1.ListOptions{LabelSelector: "app=upf"})
		require.NoError(c.t, err)
		ready := 0
		for _, pod := range pods.Items {
			if lab.PodReady(&pod) && strings.HasSuffix(pod.Spec.Containers[0].Image, ":"+tag) {
				ready++
			}
		}
		assert.Equal(c.t, replicas, ready, "the Ready pods of version %s", tag)
	}
}
