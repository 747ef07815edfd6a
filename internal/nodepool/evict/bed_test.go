package evict_test

import (
	"context"
	"flag"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lease"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/evict"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	patience = 2 * time.Minute
	poll     = 50 * time.Millisecond
	// soon is the deadline of a drain that is meant to give up.
	soon = step.Duration(3 * time.Second)
)

func TestMain(m *testing.M) {
	// These tests wait far more than they compute.
	if err := flag.Set("test.parallel", "6"); err != nil {
		panic(err)
	}
	os.Exit(lab.Main(m))
}

// bed is a namespace, the nodes to drain, and a spare that opens when they are cordoned.
type bed struct {
	t         *testing.T
	lab       *lab.Cluster
	namespace string
	pool      *lab.Pool
	nodes     []string
	node      string
	spare     string
	// config is how a drainer connects, and view is what the latest one sees.
	config *rest.Config
	view   *kube.View
	// beforeEviction, when set, runs before each eviction is sent.
	beforeEviction func()

	mutex    sync.Mutex
	requests []request
}

type request struct {
	method string
	path   string
	status int
}

func newBed(t *testing.T, nodes int) *bed {
	t.Helper()
	cluster := lab.Shared(t)
	b := &bed{t: t, lab: cluster, config: rest.CopyConfig(cluster.Config)}
	b.pool = cluster.NewPool(t, lab.PoolSpec{Size: nodes, Spares: 1})
	b.namespace = cluster.NewNamespace(t)
	for _, node := range b.pool.Nodes()[:nodes] {
		b.nodes = append(b.nodes, node.Name)
	}
	b.node, b.spare = b.nodes[0], b.pool.Nodes()[nodes].Name
	b.config.Wrap(func(next http.RoundTripper) http.RoundTripper { return recorder{bed: b, next: next} })
	return b
}

type recorder struct {
	bed  *bed
	next http.RoundTripper
}

func (r recorder) RoundTrip(req *http.Request) (*http.Response, error) {
	if r.bed.beforeEviction != nil && strings.HasSuffix(req.URL.Path, "/eviction") {
		r.bed.beforeEviction()
	}
	response, err := r.next.RoundTrip(req)
	if err == nil {
		r.bed.mutex.Lock()
		defer r.bed.mutex.Unlock()
		r.bed.requests = append(r.bed.requests, request{method: req.Method, path: req.URL.Path, status: response.StatusCode})
	}
	return response, err
}

// writes returns the drainer's requests other than reads.
func (b *bed) writes() []request {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(b.requests), func(r request) bool { return r.method == http.MethodGet })
}

// evicted returns the pods whose eviction the API server granted, in order.
func (b *bed) evicted() []string {
	var names []string
	for _, write := range b.writes() {
		if write.status == http.StatusCreated {
			_, tail, _ := strings.Cut(write.path, "/pods/")
			names = append(names, strings.TrimSuffix(tail, "/eviction"))
		}
	}
	return names
}

// drainer cordons the nodes and opens the spare.
func (b *bed) drainer(eviction policy.Eviction) *evict.Drainer {
	b.t.Helper()
	for _, node := range b.nodes {
		b.setCordon(node, true)
	}
	b.setCordon(b.spare, false)
	cluster, err := kube.Connect(b.config, lease.DefaultDuration)
	require.NoError(b.t, err)
	b.view, err = cluster.Watch(b.t.Context())
	require.NoError(b.t, err)
	drainer, err := evict.New(b.t.Context(), cluster, b.view, eviction, &evict.Queues{})
	require.NoError(b.t, err)
	return drainer
}

func (b *bed) setCordon(name string, cordoned bool) {
	b.t.Helper()
	cluster, err := kube.Connect(b.lab.Config, lease.DefaultDuration)
	require.NoError(b.t, err)
	_, err = cluster.EditNode(b.t.Context(), b.liveNode(name), func(node *corev1.Node) error {
		node.Spec.Unschedulable = cordoned
		return nil
	})
	require.NoError(b.t, err)
	b.eventually("the cordon's taint to follow", func() bool {
		return cordoned == slices.ContainsFunc(b.liveNode(name).Spec.Taints, func(taint corev1.Taint) bool {
			return taint.Key == corev1.TaintNodeUnschedulable
		})
	})
}

func (b *bed) liveNode(name string) *corev1.Node {
	b.t.Helper()
	node, err := b.lab.Client.CoreV1().Nodes().Get(b.t.Context(), name, metav1.GetOptions{})
	require.NoError(b.t, err)
	return node
}

func (b *bed) eventually(what string, condition func() bool) {
	b.t.Helper()
	for deadline := time.Now().Add(patience); !condition(); <-time.After(poll) {
		require.True(b.t, time.Now().Before(deadline), "gave up waiting for %s", what)
	}
}

// observe returns a function that tells the fewest pods that were Ready since.
func (b *bed) observe() func() int {
	b.t.Helper()
	observer, err := b.lab.Observe(b.t.Context(), lab.Subject{NodeSelector: b.pool.Selector, Namespace: b.namespace})
	require.NoError(b.t, err)
	return func() int {
		seen, err := observer.Report(b.t.Context())
		require.NoError(b.t, err)
		return seen.FewestReadyPods
	}
}

// expand fills in NS and NODE, so that expected messages read as the operator sees them.
func (b *bed) expand(text string) string {
	return strings.NewReplacer("NS/", b.namespace+"/", "NODE", b.node).Replace(text)
}

func (b *bed) assertCannotDrain(err error, detail string) {
	b.t.Helper()
	require.True(b.t, step.IsFailure(err), "want a Failure, got %v", err)
	failures := step.Failures(err, "")
	require.Len(b.t, failures, 1, "%v", err)
	assert.Equal(b.t, b.expand("Node NODE cannot be drained"), failures[0].Summary)
	assert.Equal(b.t, b.expand(detail), failures[0].Detail())
}

// task is work in the background, and what it says that it waits for.
type task struct {
	bed    *bed
	cancel context.CancelFunc
	done   chan struct{}
	err    error

	mutex      sync.Mutex
	waitingFor string
}

func (b *bed) start(work func(context.Context) error) *task {
	ctx, cancel := context.WithTimeout(b.t.Context(), patience)
	b.t.Cleanup(cancel)
	k := &task{bed: b, cancel: cancel, done: make(chan struct{})}
	ctx = progress.WithHandlers(ctx, progress.Handler(func(_ context.Context, event progress.Event) {
		k.mutex.Lock()
		defer k.mutex.Unlock()
		k.waitingFor = event.WaitingFor
	}))
	go func() {
		defer close(k.done)
		k.err = work(ctx)
	}()
	return k
}

func (b *bed) startDrain(drainer *evict.Drainer, node string) *task {
	return b.start(func(ctx context.Context) error { return drainer.Drain(ctx, node) })
}

// drain drains the first node.
func (b *bed) drain(eviction policy.Eviction) error {
	b.t.Helper()
	return b.startDrain(b.drainer(eviction), b.node).result()
}

// waitsFor returns once the task reports exactly this wait.
func (k *task) waitsFor(what string) {
	k.bed.t.Helper()
	what = k.bed.expand(what)
	for {
		select {
		case <-k.done:
			require.FailNow(k.bed.t, "the task ended", "want a wait for %q\nlast wait: %q\nerror: %v", what, k.waitingFor, k.err)
		case <-time.After(poll):
		}
		k.mutex.Lock()
		latest := k.waitingFor
		k.mutex.Unlock()
		if latest == what {
			return
		}
	}
}

func (k *task) result() error {
	<-k.done
	return k.err
}
