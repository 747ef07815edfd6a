package release_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestHelmCLIAndProviderTakeTurns(t *testing.T) {
	t.Parallel()
	for name, serverSide := range map[string]string{"server-side": "true", "client-side, as in Helm 3": "false"} {
		t.Run(name, func(t *testing.T) {
			b := newBed(t, map[string]string{"templates/random.yaml": configMap("random", nil) + "data:\n  key: x{{ randAlpha 8 }}"})
			b.helm("install", "upf", b.spec.Chart, "--set", "replicas=1", "--server-side="+serverSide)
			assert.Equal(t, "revision 1 was made outside Terraform", b.pending())
			b.spec.ForceConflicts = serverSide == "false"
			b.apply()
			assert.Equal(t, []string{"1 deployed"}, b.history())
			assert.Zero(t, b.guarded.Load())
			assert.Empty(t, b.pending())

			b.spec.Set["image.tag"] = "2"
			b.apply()
			assert.JSONEq(t, `{"replicas": 1, "image": {"tag": 2}}`, b.liveValues())

			b.helm("upgrade", "upf", b.spec.Chart, "--set", "replicas=1,image.tag=3")
			assert.Equal(t, "revision 3 was made outside Terraform", b.pending())
			b.apply()
			assert.Equal(t, "lab.invalid/upf:2", b.image())

			b.helm("rollback", "upf", "2")
			assert.Equal(t, "revision 5 was made outside Terraform", b.pending())
			b.apply()
			assert.Len(t, b.history(), 5, "revision 2 is what is wanted")
			assert.Empty(t, b.pending())

			b.helm("uninstall", "upf", "--keep-history")
			assert.Equal(t, "not installed", b.pending())
			b.apply()
			assert.True(t, b.hasDeployment())
		})
	}
}

func TestAdoptionComparesChartFiles(t *testing.T) {
	b := newBed(t, nil)
	b.helm("install", "upf", b.spec.Chart, "--set", "replicas=1")
	b.write("templates/extra.yaml", configMap("extra", nil))
	b.apply()
	assert.True(t, b.hasConfigMap("extra"))
}

func TestAdoptionComparesSubchartsWithTheLastThatItApplied(t *testing.T) {
	b := newBed(t, map[string]string{
		"charts/db/Chart.yaml":          "{apiVersion: v2, name: db, version: 1.0.0}",
		"charts/db/templates/db.yaml":   configMap("db", nil) + "data: {key: x{{ randAlpha 8 }} }",
		"charts/db/templates/hook.yaml": configMap("hook", map[string]string{"helm.sh/hook": "post-install"}),
	})
	b.helm("install", "upf", b.spec.Chart, "--set", "replicas=1")
	assert.Equal(t, "Release ID will be adopted: Revision 1 has this chart and these values, so none of its objects will change.", b.warnings())
	b.apply()
	assert.Equal(t, []string{"1 deployed"}, b.history())

	b.helm("upgrade", "upf", b.spec.Chart, "--set", "replicas=1")
	b.write("charts/db/templates/db.yaml", configMap("db2", nil))
	b.apply()
	assert.True(t, b.hasConfigMap("db2"))
}

func TestFluxReleaseIsRefused(t *testing.T) {
	b := newBed(t, map[string]string{"templates/labelled.yaml": `
apiVersion: v1
kind: ConfigMap
metadata:
  name: labelled
  labels: {helm.toolkit.fluxcd.io/name: upf, helm.toolkit.fluxcd.io/namespace: flux-system}`})
	b.helm("install", "upf", b.spec.Chart, "--set", "replicas=1")
	b.write("templates/labelled.yaml", configMap("labelled", nil))
	refused := func() {
		t.Helper()
		_, err := b.step().Preflight(t.Context())
		requireFailure(t, err, "", "Flux's HelmRelease flux-system/upf")
		requireFailure(t, b.run(), "", "Flux's HelmRelease flux-system/upf")
	}
	refused()

	b.spec.UninstallOnDestroy = true
	warnings, err := b.step().Destroy(t.Context())
	require.NoError(t, err)
	assert.Len(t, warnings, 1)
	assert.Equal(t, []string{"1 deployed"}, b.history())

	// With a storageNamespace, the objects are here and the revisions are not.
	require.NoError(t, b.cluster.CoreV1().Secrets(b.spec.Namespace).Delete(t.Context(), "sh.helm.release.v1.upf.v1", metav1.DeleteOptions{}))
	refused()
	assert.Empty(t, b.history())
}
