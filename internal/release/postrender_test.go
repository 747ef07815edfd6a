package release_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const toMirror = "sed s,lab.invalid/,mirror.invalid/,"

// installThroughMirror uses the helm CLI, with a post-renderer of its own.
func (b *bed) installThroughMirror() {
	b.t.Helper()
	plugins := b.t.TempDir()
	require.NoError(b.t, os.Mkdir(filepath.Join(plugins, "mirror"), 0o700))
	require.NoError(b.t, os.WriteFile(filepath.Join(plugins, "mirror/plugin.yaml"), []byte(
		`{apiVersion: v1, type: postrenderer/v1, name: mirror, version: 1.0.0, runtime: subprocess, runtimeConfig: {platformCommand: [{command: "`+toMirror+`"}]}}`), 0o600))
	cmd := b.helmCommand("install", "upf", b.spec.Chart, "--set", "replicas=1", "--post-renderer", "mirror")
	cmd.Env = append(cmd.Env, "HELM_PLUGINS="+plugins, "PATH="+os.Getenv("PATH"))
	output, err := cmd.CombinedOutput()
	require.NoError(b.t, err, "%s", output)
}

func TestAdoptionKeepsAPostRenderersEditsAndThePlanTellsOfThem(t *testing.T) {
	t.Parallel()
	const differs = "The stored manifest is not what its chart renders, as after a post-renderer, in Deployment upf."
	for name, files := range map[string]map[string]string{
		"a plain chart":   {"templates/random.yaml": configMap("random", nil) + "data: {key: x{{ randAlpha 8 }}, day: 'x{{ now | date `2006-01-02` }}'}"},
		"with a subchart": {"charts/db/Chart.yaml": "{apiVersion: v2, name: db, version: 1.0.0}", "charts/db/templates/db.yaml": configMap("db", nil)},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBed(t, files)
			b.installThroughMirror()
			assert.Contains(t, b.warnings(), "none of its objects will change.\n"+differs)
			b.apply()
			assert.Equal(t, "mirror.invalid/upf:1", b.image())

			b.spec.Set["image.tag"] = "2"
			plan := b.warnings()
			assert.Contains(t, plan, "Images: mirror.invalid/upf:1 to lab.invalid/upf:2.")
			assert.Contains(t, plan, differs+" The new revision loses those edits")

			b.spec.PostRenderer = &host.Spec{Run: toMirror}
			assert.NotContains(t, b.warnings(), "stored manifest")
			b.apply()
			assert.Equal(t, "mirror.invalid/upf:2", b.image())
			assert.Len(t, b.history(), 2)
		})
	}
}

func TestAPostRendererMakesARevisionOnlyIfItsOutputDiffers(t *testing.T) {
	b := newBed(t, nil)
	b.installThroughMirror()
	for _, script := range []string{toMirror, "\ufeff# Saved on Windows.\r\n" + toMirror + "\r\n"} {
		b.spec.PostRenderer = &host.Spec{Run: script}
		assert.NotEmpty(t, b.pending())
		b.apply()
		assert.Empty(t, b.pending())
		assert.Len(t, b.history(), 1)
	}
	assert.Equal(t, "2", b.kubectl("get", "secrets", `--output=jsonpath={..labels.upgrade\.terraform\.local/format}`), "a release that would drop the edits must refuse")

	b.spec.PostRenderer = nil
	assert.Equal(t, "revision 1 has another post_renderer", b.pending())
	assert.Contains(t, b.warnings(), "The new revision loses those edits")
	b.apply()
	assert.Equal(t, "lab.invalid/upf:1", b.image())
}

func TestABadPostRendererChangesNothing(t *testing.T) {
	b := newBed(t, map[string]string{"templates/secret.yaml": "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: hunter2}}"})
	b.apply()
	b.write("crds/slice.yaml", b.crd("slice", "first"))
	for script, want := range map[string]string{
		"true":                    "its output is empty",
		"echo '# nothing'":        "its output is empty",
		"cat; echo ---; echo oh":  "its output is no manifest",
		"grep -v kind":            "its output is no manifest",
		"grep hunter >&2; exit 3": "(secret)",
		"yes":                     "64 MiB",
		"cat; sleep 600":          "5s",
	} {
		b.spec.PostRenderer = &host.Spec{Run: script, Timeout: step.Duration(5 * time.Second)}
		for _, err := range []error{b.obstacle(), b.run()} {
			requireFailure(t, err, "post_renderer", want)
			assert.NotContains(t, err.Error(), "hunter2")
		}
	}
	assert.Equal(t, []string{"1 deployed"}, b.history())
	assert.Empty(t, b.edition("slice"))
}

func TestAPostRenderersLongErrorHoldsNoPartOfASecret(t *testing.T) {
	b := newBed(t, map[string]string{"templates/secret.yaml": "apiVersion: v1\nkind: Secret\nmetadata: {name: login}\nstringData:\n  key: {{ repeat 500 `hunter2` }}"})
	b.spec.PostRenderer = &host.Spec{Run: "grep key: >&2; exit 1"}
	failure := b.obstacle()
	require.ErrorContains(t, failure, "key: (secret)")
	assert.NotContains(t, failure.Error(), "hunter2")
}

func TestANewPostRendererThatEditsRandomTextIsApplied(t *testing.T) {
	b := newBed(t, map[string]string{"templates/db.yaml": configMap("db", nil) + "data: {url: 'host=old id={{ randAlpha 8 }}'}"})
	b.apply()
	b.spec.PostRenderer = &host.Spec{Run: "sed s/host=old/host=new/"}
	b.apply()
	assert.Contains(t, b.kubectl("get", "configmap", "db", "--output=jsonpath={.data.url}"), "host=new")
}

func TestWhatARevisionDoesNotRecordIsNoEdit(t *testing.T) {
	t.Parallel()
	for name, template := range map[string]string{
		"a checksum of what a lookup finds": `data: {sum: '{{ lookup "v1" "ConfigMap" .Release.Namespace "db" | empty | toString | sha256sum }}'}`,
		"a large integer":                   `data: {size: "{{ .Values.size }}"}`,
		"a comparison of integers":          `data: {large: "{{ gt .Values.size 1 }}"}`,
	} {
		t.Run(name, func(t *testing.T) {
			b := newBed(t, map[string]string{"templates/db.yaml": configMap("db", nil) + template})
			b.helm("install", "upf", b.spec.Chart, "--set", "replicas=1,size=10485760")
			b.spec.Set["size"] = "10485760"
			for _, b.spec.PostRenderer = range []*host.Spec{nil, {Run: "cat"}} {
				assert.Equal(t, "Release ID will be adopted: Revision 1 has this chart and these values, so none of its objects will change.", b.warnings())
			}
		})
	}
}
