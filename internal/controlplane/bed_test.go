package controlplane_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/kubeadmlab"
	"terraform.local/terraform-provider-upgrade/internal/lab/workspace"
)

func TestMain(m *testing.M) { os.Exit(lab.Main(m)) }

const (
	onlyControlPlane = "-target=module.cluster.upgrade_kubernetes_control_plane.this"
	ignoredChecks    = `ignore_preflight_errors = ["CoreDNSUnsupportedPlugins", "CoreDNSMigration", "SystemVerification"]`
)

var (
	oneHop  = []string{kubeadmlab.V133, kubeadmlab.V134}
	twoHops = kubeadmlab.Spec{ControlPlane: 3, Workers: 2, Releases: []string{kubeadmlab.V132, kubeadmlab.V133, kubeadmlab.V134}}
)

// bed is a cluster that kubeadm has made, and the demo's configuration for it.
type bed struct {
	t testing.TB
	*kubeadmlab.Lab
	workspace workspace.Workspace
}

func newBed(t testing.TB, spec kubeadmlab.Spec) *bed {
	t.Helper()
	b := &bed{t: t, Lab: kubeadmlab.New(t, spec)}
	provider, err := workspace.BuiltProvider()
	require.NoError(t, err)
	b.workspace, err = workspace.New(t.Context(), t.TempDir(), provider, "../../examples/demo-kubernetes", b.Variables())
	lab.Require(t, err)
	t.Cleanup(func() {
		if t.Failed() {
			events, _ := os.ReadFile(b.file(workspace.ProgressFile))
			t.Logf("%s", events[max(0, len(events)-8000):])
		}
	})
	return b
}

func (b *bed) file(name string) string { return filepath.Join(b.workspace.Dir, name) }

// set replaces arguments of the module, until the next call.
func (b *bed) set(arguments ...string) {
	require.NoError(b.t, os.WriteFile(b.file("module_override.tf"), []byte("module \"cluster\" {\n"+strings.Join(arguments, "\n")+"\n}\n"), 0o644))
}

// terraform returns the output on one line.
func (b *bed) terraform(args ...string) (string, error) {
	output, err := b.workspace.Output(b.t.Context(), args...)
	return strings.Join(strings.Fields(output), " "), err
}

func applying(args ...string) []string { return append([]string{"apply", "-auto-approve"}, args...) }

func (b *bed) succeeds(args []string, phrases ...string) {
	b.t.Helper()
	output, err := b.terraform(args...)
	require.NoError(b.t, err, output)
	b.says(output, phrases)
}

func (b *bed) fails(args []string, phrases ...string) {
	b.t.Helper()
	output, err := b.terraform(args...)
	require.Error(b.t, err, output)
	_, output, _ = strings.Cut(output, "Error: ")
	b.t.Log(output)
	b.says(output, phrases)
}

func (b *bed) says(output string, phrases []string) {
	b.t.Helper()
	for _, phrase := range phrases {
		assert.Contains(b.t, output, phrase)
	}
}

func (b *bed) on(h *kubeadmlab.Host, command string) string {
	b.t.Helper()
	output, err := h.Run(b.t.Context(), command)
	require.NoError(b.t, err)
	return output
}

// event is a line of the progress file.
type event struct{ Step, Unit, Phase string }

// applyUntil calls stopAt with each new event, and kills Terraform and the provider when it says so.
func (b *bed) applyUntil(args []string, stopAt func(event) bool) (killed bool, output string, err error) {
	b.t.Helper()
	earlier, _ := os.ReadFile(b.file(workspace.ProgressFile))
	var printed bytes.Buffer
	cmd := b.workspace.Command(b.t.Context(), append(args, "-no-color")...)
	cmd.Stdout, cmd.Stderr = &printed, &printed
	require.NoError(b.t, cmd.Start())
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for read, ticks := len(earlier), time.Tick(20*time.Millisecond); ; {
		select {
		case err := <-ended:
			return killed, strings.Join(strings.Fields(printed.String()), " "), err
		case <-ticks:
		}
		events, _ := os.ReadFile(b.file(workspace.ProgressFile))
		for line := range bytes.Lines(events[read:]) {
			var e event
			if killed || json.Unmarshal(line, &e) != nil {
				break
			}
			if read += len(line); stopAt(e) {
				killed = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) == nil
			}
		}
	}
}

func (b *bed) watch() (stop func() kubeadmlab.Report) {
	witness, err := b.Watch(b.t.Context())
	require.NoError(b.t, err)
	return func() kubeadmlab.Report {
		report, err := witness.Stop(b.t.Context())
		require.NoError(b.t, err)
		b.t.Log(report)
		return report
	}
}

// runs waits until everything whose name has a phrase is at a release.
func (b *bed) runs(release, phrase string) {
	b.t.Helper()
	assert.EventuallyWithT(b.t, func(t *assert.CollectT) {
		versions, err := b.Versions(b.t.Context())
		require.NoError(t, err)
		matched := 0
		for name, version := range versions {
			if strings.Contains(name, phrase) {
				matched++
				assert.Equal(t, "v"+release, version, name)
			}
		}
		assert.NotZero(t, matched)
	}, 3*time.Minute, time.Second)
}

// isUpgraded checks the cluster, the hosts, and that Terraform has nothing left to do.
func (b *bed) isUpgraded() {
	b.t.Helper()
	b.runs(kubeadmlab.V134, " on ")
	for _, h := range b.Nodes() {
		assert.Equal(b.t, "kubeadm\nkubectl\nkubelet", b.on(h, "apt-mark showhold"), h.Name)
		assert.Equal(b.t, "deb [trusted=yes] file:/opt/kubernetes/mirror/core:/stable:/v1.34/deb/ /", b.on(h, "cat /etc/apt/sources.list.d/*"), h.Name)
		assert.Equal(b.t, 1, h.Boots(), h.Name)
	}
	b.succeeds([]string{"plan", "-detailed-exitcode"})
}
