package lab

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
)

var shared struct {
	once    sync.Once
	cluster *Cluster
	err     error
}

// Main runs a package's tests, then stops the shared cluster if one started.
// Commands that run beside the tests keep their state in a temporary directory.
//
//	func TestMain(m *testing.M) { os.Exit(lab.Main(m)) }
func Main(m *testing.M) int {
	state, err := os.MkdirTemp("", "lab-state-")
	if err == nil {
		defer os.RemoveAll(state)
		err = os.Setenv("XDG_STATE_HOME", state)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	code := m.Run()
	if shared.cluster == nil {
		return code
	}
	if err := shared.cluster.Stop(); err != nil {
		fmt.Fprintln(os.Stderr, "stopping the lab:", err)
		return 1
	}
	return code
}

// Shared returns the test binary's one cluster, which starts on first use.
// Tests that share it keep to their own namespaces and nodes.
func Shared(t testing.TB) *Cluster {
	t.Helper()
	shared.once.Do(func() { shared.cluster, shared.err = Start(context.Background(), Options{}) })
	Require(t, shared.err)
	return shared.cluster
}

// Private returns a cluster that only this test uses.
func Private(t testing.TB, apiServerFlags ...string) *Cluster {
	t.Helper()
	cluster, err := Start(t.Context(), Options{APIServerFlags: apiServerFlags})
	Require(t, err)
	t.Cleanup(func() { require.NoError(t, cluster.Stop()) })
	return cluster
}

// Slow skips a test unless "make test-slow" runs it. That picks the tests whose names start with TestSlow.
func Slow(t testing.TB) {
	t.Helper()
	if os.Getenv("UPGRADE_TEST_SLOW") == "" {
		t.Skip(`it is slow: run "make test-slow"`)
	}
}

// Seed is the number in UPGRADE_TEST_SEED, or else 1.
func Seed(t testing.TB) uint64 {
	t.Helper()
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("UPGRADE_TEST_SEED"), "1"), 10, 64)
	require.NoError(t, err, "UPGRADE_TEST_SEED")
	return seed
}

// Require skips a test whose lab could not start, or fails it under CI=true.
// With -short no lab can start, since package toolchain withholds its programs, and that is always a skip.
func Require(t testing.TB, startErr error) {
	t.Helper()
	if startErr == nil {
		return
	}
	if os.Getenv("CI") == "true" && !testing.Short() {
		t.Fatalf("the lab cannot start: %v", startErr)
	}
	t.Skipf("the lab cannot start: %v", startErr)
}

// NewNamespace makes a namespace that is deleted when the test ends.
func (c *Cluster) NewNamespace(t testing.TB) string {
	t.Helper()
	namespaces := c.Client.CoreV1().Namespaces()
	namespace, err := namespaces.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}, metav1.CreateOptions{})
	require.NoError(t, err)
	t.Cleanup(func() {
		require.NoError(t, ignoreNotFound(namespaces.Delete(c.lifetime, namespace.Name, metav1.DeleteOptions{})))
	})
	return namespace.Name
}

// NewPool makes a pool that is removed when the test ends. Without a name in
// spec, it gets a unique one.
func (c *Cluster) NewPool(t testing.TB, spec PoolSpec) *Pool {
	t.Helper()
	if spec.Name == "" {
		spec.Name = "pool-" + rand.String(5)
	}
	pool, err := c.AddPool(t.Context(), spec)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, pool.Remove(c.lifetime)) })
	return pool
}
