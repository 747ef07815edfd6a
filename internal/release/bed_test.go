package release_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
	"terraform.local/terraform-provider-upgrade/internal/lease"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/release"
	"terraform.local/terraform-provider-upgrade/internal/release/chart"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

func TestMain(m *testing.M) { os.Exit(lab.Main(m)) }

const (
	upfChart = "../../examples/charts/upf"
	// brief is the ready_timeout of a release that is meant to fail.
	brief = step.Duration(2 * time.Second)
)

// bed is a namespace in the shared cluster, with a Spec for release "upf" in it.
type bed struct {
	t       *testing.T
	lab     *lab.Cluster
	cluster *kube.Cluster
	spec    release.Spec
	// guarded counts the changes that passed the guard.
	guarded  atomic.Int32
	progress lines
}

var oneNode sync.Once

// newBed has a copy of the example chart, with one replica and any further files.
func newBed(t *testing.T, files map[string]string) *bed {
	t.Helper()
	t.Parallel()
	shared := lab.Shared(t)
	oneNode.Do(func() {
		_, err := shared.AddNode(t.Context(), lab.NodeSpec{Name: "worker"})
		require.NoError(t, err)
	})
	cluster, err := kube.Connect(shared.Config, lease.DefaultDuration)
	require.NoError(t, err)
	b := &bed{t: t, lab: shared, cluster: cluster, spec: release.Spec{
		Name:      "upf",
		Namespace: shared.NewNamespace(t),
		Source:    chart.Source{Chart: t.TempDir()},
		Values:    []string{"replicas: 1"},
		Set:       map[string]string{},
	}}
	require.NoError(t, os.CopyFS(b.spec.Chart, os.DirFS(upfChart)))
	for name, content := range files {
		b.write(name, content)
	}
	return b
}

func (b *bed) write(name, content string) {
	b.t.Helper()
	path := filepath.Join(b.spec.Chart, name)
	require.NoError(b.t, os.MkdirAll(filepath.Dir(path), 0o750))
	require.NoError(b.t, os.WriteFile(path, []byte(content), 0o600))
}

func (b *bed) remove(name string) {
	b.t.Helper()
	require.NoError(b.t, os.RemoveAll(filepath.Join(b.spec.Chart, name)))
}

// breakPods makes the next revision's pods crash, and mendPods undoes that.
func (b *bed) breakPods() { b.spec.Set["image.tag"], b.spec.ReadyTimeout = "broken", brief }

func (b *bed) mendPods() {
	delete(b.spec.Set, "image.tag")
	b.spec.ReadyTimeout = 0
}

func (b *bed) step() *release.Step {
	b.t.Helper()
	require.NoError(b.t, b.spec.Validate())
	return b.stepFor(b.spec)
}

func (b *bed) stepFor(spec release.Spec) *release.Step {
	b.t.Helper()
	built, err := release.New(b.cluster, spec, func(ctx context.Context, _ string, change func(context.Context) error) error {
		b.guarded.Add(1)
		return change(ctx)
	})
	require.NoError(b.t, err)
	return built
}

func (b *bed) context() context.Context {
	return progress.WithHandlers(b.t.Context(), progress.Lines(&b.progress))
}

func (b *bed) run() error { return b.step().Run(b.context()) }

func (b *bed) apply() {
	b.t.Helper()
	require.NoError(b.t, b.run())
}

// plan has a line "SUMMARY: DETAIL" for each warning.
func (b *bed) plan() (string, error) {
	b.t.Helper()
	warnings, err := b.step().Preflight(b.t.Context())
	return strings.ReplaceAll(describe(warnings), b.spec.ID(), "ID"), err
}

func describe(warnings []step.Warning) string {
	var all []string
	for _, warning := range warnings {
		all = append(all, warning.Summary+": "+warning.Detail)
	}
	return strings.Join(all, "\n")
}

func (b *bed) warnings() string {
	b.t.Helper()
	text, err := b.plan()
	require.NoError(b.t, err)
	return text
}

func (b *bed) obstacle() *step.Failure {
	b.t.Helper()
	_, err := b.plan()
	failures := step.Failures(err, "")
	require.Len(b.t, failures, 1, err)
	return failures[0]
}

func (b *bed) kubectl(args ...string) string {
	b.t.Helper()
	return b.lab.Kubectl(b.t, append(args, "--namespace", b.spec.Namespace)...)
}

// create applies a manifest as someone other than Helm.
func (b *bed) create(manifest string, flags ...string) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), "manifest.yaml")
	require.NoError(b.t, os.WriteFile(path, []byte(manifest), 0o600))
	b.kubectl(append([]string{"apply", "--server-side", "--filename", path}, flags...)...)
}

// eitherWay runs a test on a release that the helm CLI has installed server-side, and on one as Helm 3 leaves it.
func eitherWay(t *testing.T, files map[string]string, test func(t *testing.T, b *bed, serverSide bool)) {
	t.Helper()
	t.Parallel()
	for name, serverSide := range map[string]bool{"server-side": true, "client-side": false} {
		t.Run(name, func(t *testing.T) {
			b := newBed(t, files)
			b.helm("install", "upf", b.spec.Chart, "--set", "replicas=1", fmt.Sprint("--server-side=", serverSide))
			test(t, b, serverSide)
		})
	}
}

// stall starts a run whose pods never get ready, and returns once it waits for them.
func (b *bed) stall() (cancel context.CancelFunc, result <-chan error) {
	b.t.Helper()
	b.breakPods()
	b.spec.ReadyTimeout = step.Duration(time.Hour)
	built := b.step()
	b.mendPods()

	var own lines
	ctx, cancel := context.WithCancel(progress.WithHandlers(b.context(), progress.Lines(&own)))
	done := make(chan error, 1)
	go func() { done <- built.Run(ctx) }()
	b.eventually(func() bool { return strings.Contains(own.String(), "waiting for its objects to be ready") })
	return cancel, done
}

// interrupt leaves a pending revision, as a cancelled or killed apply does.
func (b *bed) interrupt() {
	b.t.Helper()
	cancel, result := b.stall()
	cancel()
	require.ErrorIs(b.t, <-result, context.Canceled)
}

func (b *bed) eventually(condition func() bool) {
	b.t.Helper()
	require.Eventually(b.t, condition, 3*time.Minute, 100*time.Millisecond)
}

// stored is the Spec as the state has it, and with no chart to be had.
func (b *bed) stored() release.Spec {
	spec := b.spec
	spec.SecretValues, spec.Chart = nil, filepath.Join(b.t.TempDir(), "gone")
	return spec
}

// pending is what a refresh reports, without the release's name.
func (b *bed) pending() string {
	b.t.Helper()
	status, err := b.stepFor(b.stored()).Observe(b.t.Context())
	require.NoError(b.t, err)
	return strings.TrimPrefix(strings.Join(status.Pending, "\n"), "release "+b.spec.ID()+": ")
}

func (b *bed) helmCommand(args ...string) *exec.Cmd {
	b.t.Helper()
	program, err := toolchain.Path(b.t.Context(), "helm")
	lab.Require(b.t, err)
	cmd := exec.CommandContext(b.t.Context(), program, append(args, "--kubeconfig", b.lab.Kubeconfig, "-n", b.spec.Namespace)...)
	cmd.Env = []string{"HOME=" + b.t.TempDir()}
	return cmd
}

// helm runs the real CLI.
func (b *bed) helm(args ...string) []byte {
	b.t.Helper()
	var stderr bytes.Buffer
	cmd := b.helmCommand(args...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	require.NoError(b.t, err, stderr.String())
	return output
}

// history lists each revision as "1 deployed", oldest first, from the labels that the helm CLI goes by.
func (b *bed) history() []string {
	b.t.Helper()
	secrets, err := b.cluster.CoreV1().Secrets(b.spec.Namespace).List(b.t.Context(), metav1.ListOptions{LabelSelector: "owner=helm"})
	require.NoError(b.t, err)
	var history []string
	for _, secret := range secrets.Items {
		history = append(history, secret.Labels["version"]+" "+secret.Labels["status"])
	}
	return history
}

func (b *bed) liveValues() string {
	b.t.Helper()
	return string(b.helm("get", "values", "upf", "-o", "json"))
}

func (b *bed) image() string {
	b.t.Helper()
	deployment, err := b.cluster.AppsV1().Deployments(b.spec.Namespace).Get(b.t.Context(), "upf", metav1.GetOptions{})
	require.NoError(b.t, err)
	return deployment.Spec.Template.Spec.Containers[0].Image
}

func (b *bed) found(err error) bool {
	b.t.Helper()
	if !apierrors.IsNotFound(err) {
		require.NoError(b.t, err)
	}
	return err == nil
}

func (b *bed) hasConfigMap(name string) bool {
	b.t.Helper()
	_, err := b.cluster.CoreV1().ConfigMaps(b.spec.Namespace).Get(b.t.Context(), name, metav1.GetOptions{})
	return b.found(err)
}

func (b *bed) hasDeployment() bool {
	b.t.Helper()
	_, err := b.cluster.AppsV1().Deployments(b.spec.Namespace).Get(b.t.Context(), "upf", metav1.GetOptions{})
	return b.found(err)
}

func configMap(name string, annotations map[string]string) string {
	encoded, _ := json.Marshal(annotations) //nolint:errchkjson // Strings always encode.
	return fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: %s, annotations: %s}\n", name, encoded)
}

// workload has pods with the label app: NAME, and any further fields in its spec.
func workload(kind, name, fields string) string {
	return fmt.Sprintf(`
apiVersion: apps/v1
kind: %[1]s
metadata: {name: %[2]s}
spec:
  selector: {matchLabels: {app: %[2]s}}
  template: {metadata: {labels: {app: %[2]s}}, spec: {containers: [{name: main, image: "lab.invalid/%[2]s:1"}]}}
  %[3]s
`, kind, name, fields)
}

func requireFailure(t *testing.T, err error, attribute, text string) {
	t.Helper()
	var failure *step.Failure
	require.ErrorAs(t, err, &failure)
	require.ErrorContains(t, failure, text)
	require.Equal(t, attribute, failure.Attribute)
}

// lines collects progress from several goroutines.
type lines struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *lines) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *lines) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}
