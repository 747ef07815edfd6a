package release_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"terraform.local/terraform-provider-upgrade/internal/release"
)

// group is the test's own API group, since definitions belong to the whole cluster.
func (b *bed) group() string { return b.spec.Namespace + ".example.com" }

func (b *bed) crd(kind, edition string) string {
	return fmt.Sprintf(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[1]ss.%[2]s, labels: {edition: %[3]s}}
spec:
  group: %[2]s
  scope: Namespaced
  names: {plural: %[1]ss, singular: %[1]s, kind: X%[1]s}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, description: %[3]s}}}
`, kind, b.group(), edition)
}

// edition is empty for a definition that does not exist.
func (b *bed) edition(kind string) string {
	b.t.Helper()
	client, err := dynamic.NewForConfig(b.lab.Config)
	require.NoError(b.t, err)
	crds := schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}
	live, err := client.Resource(crds).Get(b.t.Context(), kind+"s."+b.group(), metav1.GetOptions{})
	if !b.found(err) || live.GetDeletionTimestamp() != nil {
		return ""
	}
	return live.GetLabels()["edition"]
}

func TestCRDPolicies(t *testing.T) {
	b := newBed(t, map[string]string{
		"Chart.yaml": `{apiVersion: v2, name: upf, version: 1.0.0, dependencies: [
			{name: used, version: 1.0.0}, {name: unused, version: 1.0.0, condition: unused.enabled}]}`,
		"charts/used/Chart.yaml":    "{apiVersion: v2, name: used, version: 1.0.0}",
		"charts/unused/Chart.yaml":  "{apiVersion: v2, name: unused, version: 1.0.0}",
		"charts/unused/values.yaml": "enabled: false",
	})
	b.write("crds/slice.yaml", b.crd("slice", "first"))
	b.write("charts/used/crds/tunnel.yaml", b.crd("tunnel", "first"))
	b.write("charts/unused/crds/bearer.yaml", b.crd("bearer", "first"))

	b.spec.CRDs = release.SkipCRDs
	b.apply()
	assert.Empty(t, b.edition("slice"))

	b.spec.CRDs = ""
	b.apply()
	assert.Equal(t, []string{"first", "first", ""}, []string{b.edition("slice"), b.edition("tunnel"), b.edition("bearer")})
	assert.Len(t, b.history(), 1, "the release itself did not change")

	b.write("crds/slice.yaml", b.crd("slice", "second"))
	b.write("charts/used/crds/tunnel.yaml", b.crd("tunnel", "second"))
	assert.Contains(t, b.warnings(), `Keeps CRDs that differ from the chart's, unless crds is "create_and_upgrade": slices.`)
	b.apply()
	assert.Equal(t, "first", b.edition("slice"))

	b.spec.CRDs = "Create-And-Upgrade"
	assert.Equal(t, fmt.Sprintf("Release ID will get its CRDs: Replaces CRDs: slices.%[1]s, tunnels.%[1]s.", b.group()), b.warnings())
	b.apply()
	assert.Equal(t, []string{"second", "second"}, []string{b.edition("slice"), b.edition("tunnel")})
	changes := b.guarded.Load()
	b.apply()
	assert.Equal(t, changes, b.guarded.Load())
}

func TestCRDsComeFirstAndAreNeverDeleted(t *testing.T) {
	b := newBed(t, nil)
	b.write("crds/slice.yaml", b.crd("slice", "first"))
	b.write("templates/slice.yaml", "{apiVersion: "+b.group()+"/v1, kind: Xslice, metadata: {name: one}}")
	b.write("templates/tunnel.yaml", b.crd("tunnel", "first"))
	b.write("templates/bearer.yaml", b.crd("bearer", "first"))
	assert.Contains(t, b.warnings(), fmt.Sprintf("Creates CRDs: bearers.%[1]s, tunnels.%[1]s, slices.%[1]s.", b.group()), "a kind that is still to come is no fault")
	b.apply()

	b.remove("templates/tunnel.yaml")
	assert.Contains(t, b.warnings(), "Leaves behind: CustomResourceDefinition tunnels.")
	b.apply()
	b.spec.UninstallOnDestroy = true
	_, err := b.step().Destroy(t.Context())
	require.NoError(t, err)
	assert.False(t, b.hasDeployment())
	for _, kind := range []string{"slice", "tunnel", "bearer"} {
		assert.Equal(t, "first", b.edition(kind), kind)
	}
}
