package nodepool_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lease"
	"terraform.local/terraform-provider-upgrade/internal/nodepool"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/evict"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/update"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

func TestMain(m *testing.M) { os.Exit(lab.Main(m)) }

const (
	newKernel = "6.1.0-40-rt"
	scaleDown = "cluster-autoscaler.kubernetes.io/scale-down-disabled"
	// soon is the limit of a wait that is meant to run out.
	soon = step.Duration(4 * time.Second)
)

// bed is a pool of simulated nodes, and a policy that gives them a new kernel.
type bed struct {
	t         *testing.T
	lab       *lab.Cluster
	cluster   *kube.Cluster
	queues    *evict.Queues
	turn      *update.Turn
	nodes     *lab.Pool
	namespace string
	policy    policy.Policy
	// journal is a file to which commands append.
	journal string
	// onEvent, when set, runs at each progress event, and holds up the step meanwhile.
	onEvent    func(progress.Event)
	eventMutex sync.Mutex
}

func newBed(t *testing.T, spec lab.PoolSpec) *bed {
	t.Helper()
	t.Parallel()
	return newBedIn(t, lab.Shared(t), spec)
}

func newBedIn(t *testing.T, cluster *lab.Cluster, spec lab.PoolSpec) *bed {
	t.Helper()
	b := &bed{t: t, lab: cluster, queues: &evict.Queues{}, turn: &update.Turn{}, journal: filepath.Join(t.TempDir(), "journal")}
	b.nodes, b.namespace = b.lab.NewPool(t, spec), b.lab.NewNamespace(t)
	var err error
	b.cluster, err = kube.Connect(b.lab.Config, lease.DefaultDuration)
	require.NoError(t, err)
	b.policy = policy.Policy{
		Name: "workers", RecordNamespace: b.namespace, NodeSelector: b.nodes.Selector,
		NodeAccess: &policy.Access{Local: &struct{}{}},
		Commands:   policy.Commands{Reboot: &host.Spec{Run: b.lab.RebootCommand()}},
	}
	b.require(nodeconfig.Requirement{Scripts: map[string]nodeconfig.Script{"kernel": b.kernel(newKernel)}})
	return b
}

func (b *bed) require(requirement nodeconfig.Requirement) {
	b.policy.Requirements = map[string]nodeconfig.Requirement{"upf": requirement}
}

func (b *bed) kernel(release string) nodeconfig.Script {
	return nodeconfig.Script{
		Run:    fmt.Sprintf("echo %s >%s", release, b.lab.ShellPath(lab.FileNextKernel)),
		Check:  fmt.Sprintf("grep -qxF %s %s", release, b.lab.ShellPath(lab.FileKernel)),
		Reboot: true,
	}
}

func (b *bed) surgeByCommand(count string) {
	b.policy.MaxSurge = count
	b.policy.Scaler = &policy.Scaler{Command: &policy.ScalerCommands{
		SetSize: host.Spec{Run: b.nodes.SetSizeCommand()}, RemoveNode: host.Spec{Run: b.nodes.RemoveNodeCommand()},
	}}
}

func (b *bed) surgeOntoSpares(count string) {
	b.policy.MaxSurge, b.policy.Scaler = count, &policy.Scaler{Standby: &policy.Standby{NodeSelector: b.nodes.SpareSelector}}
}

// logging is a script that adds a word and its node to the journal.
func (b *bed) logging(word string) string {
	return fmt.Sprintf(`echo "%s ${UPGRADE_NODE#%s-}" >>%s`, word, b.nodes.Name, shellescape.Quote(b.journal))
}

func (b *bed) logged() []string {
	content, err := os.ReadFile(b.journal)
	require.NoError(b.t, err)
	return strings.Split(strings.TrimSpace(string(content)), "\n")
}

// pool opens the policy afresh, as each resource does.
func (b *bed) pool() *nodepool.Pool {
	b.t.Helper()
	encoded, err := b.policy.Encode()
	require.NoError(b.t, err)
	pool, err := nodepool.Open(encoded, nodepool.Clients{Cluster: b.cluster, Queues: b.queues, ControlPlaneTurn: b.turn})
	require.NoError(b.t, err)
	return pool
}

func (b *bed) context() context.Context {
	return progress.WithHandlers(b.t.Context(), progress.Handler(func(_ context.Context, event progress.Event) {
		b.eventMutex.Lock()
		defer b.eventMutex.Unlock()
		if b.onEvent != nil {
			b.onEvent(event)
		}
	}))
}

func (b *bed) preflight() ([]step.Warning, error) {
	return nodepool.Strategy{Pool: b.pool()}.Preflight(b.t.Context())
}

// roll runs the chain up to the end of the drain.
func (b *bed) roll(ctx context.Context) error {
	for _, next := range []step.Step{nodepool.Strategy{Pool: b.pool()}, nodepool.Surge{Pool: b.pool()}, nodepool.Drain{Pool: b.pool()}} {
		if err := next.Run(ctx); err != nil {
			return err
		}
	}
	return nil
}

// apply runs the whole chain, with a verification that passes.
func (b *bed) apply() ([]step.Warning, error) {
	ctx := b.context()
	if err := b.roll(ctx); err != nil {
		return nil, err
	}
	if err := b.pool().Verify(ctx, func(context.Context) error { return nil }); err != nil {
		return nil, err
	}
	scaleIn := &nodepool.ScaleIn{Pool: b.pool()}
	err := scaleIn.Run(ctx)
	return scaleIn.Warnings(), err
}

// converge applies, and checks that no step has anything left to do.
func (b *bed) converge() []step.Warning {
	b.t.Helper()
	warnings, err := b.apply()
	require.NoError(b.t, err)
	pool := b.pool()
	for _, done := range []step.Step{
		nodepool.Strategy{Pool: pool}, nodepool.Surge{Pool: pool}, nodepool.Drain{Pool: pool}, &nodepool.ScaleIn{Pool: pool},
	} {
		status, err := done.Observe(b.t.Context())
		require.NoError(b.t, err)
		assert.Empty(b.t, status.Pending)
	}
	return warnings
}

// fails applies, and checks the error as says does.
func (b *bed) fails(phrases ...string) {
	b.t.Helper()
	_, err := b.apply()
	b.says(err, phrases...)
}

// says checks that an error is worded for the operator. "@" in a phrase stands
// for what the pool's node names start with.
func (b *bed) says(err error, phrases ...string) {
	b.t.Helper()
	require.True(b.t, step.IsFailure(err), "want a Failure, got %v", err)
	for _, phrase := range phrases {
		assert.ErrorContains(b.t, err, strings.ReplaceAll(phrase, "@", b.name("")))
	}
}

func (b *bed) name(suffix string) string { return b.nodes.Name + "-" + suffix }

func (b *bed) node(suffix string) *corev1.Node {
	b.t.Helper()
	node, err := b.lab.Client.CoreV1().Nodes().Get(b.t.Context(), b.name(suffix), metav1.GetOptions{})
	require.NoError(b.t, err)
	return node
}

func (b *bed) editNode(suffix string, edit func(*corev1.Node)) {
	b.t.Helper()
	_, err := b.cluster.EditNode(b.t.Context(), b.node(suffix), func(node *corev1.Node) error {
		edit(node)
		return nil
	})
	require.NoError(b.t, err)
}

// reboots counts those of each node, in the order of their making.
func (b *bed) reboots() []int {
	var counts []int
	for _, node := range b.nodes.Nodes() {
		counts = append(counts, node.Boots()-1)
	}
	return counts
}

func (b *bed) observe() func() lab.Observation {
	observer, err := b.lab.Observe(b.t.Context(), lab.Subject{NodeSelector: b.nodes.Selector, Namespace: b.namespace})
	require.NoError(b.t, err)
	return func() lab.Observation {
		seen, err := observer.Report(b.t.Context())
		require.NoError(b.t, err)
		return seen
	}
}

// deploy returns once a Deployment on the pool is Ready. Edit may be nil.
func (b *bed) deploy(name string, replicas int32, edit func(*corev1.PodSpec)) {
	b.t.Helper()
	app := map[string]string{"app": name}
	pod := corev1.PodSpec{NodeSelector: b.nodes.Selector, Containers: []corev1.Container{{Name: "main", Image: "lab.invalid/app:1"}}}
	if edit != nil {
		edit(&pod)
	}
	deployments := b.lab.Client.AppsV1().Deployments(b.namespace)
	_, err := deployments.Create(b.t.Context(), &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: appsv1.DeploymentSpec{
			Replicas: &replicas, Selector: &metav1.LabelSelector{MatchLabels: app},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: app}, Spec: pod},
		},
	}, metav1.CreateOptions{})
	require.NoError(b.t, err)
	require.Eventually(b.t, func() bool {
		deployment, err := deployments.Get(b.t.Context(), name, metav1.GetOptions{})
		return err == nil && deployment.Status.ReadyReplicas == replicas
	}, 2*time.Minute, 50*time.Millisecond)
}
