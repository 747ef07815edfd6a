package manifest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform.local/terraform-provider-upgrade/internal/manifest"
)

// A post-renderer may print anything.
func FuzzAnyTextCanBeCompared(f *testing.F) {
	for _, text := range []string{
		"", "# comment", "text", "[1]", "{kind: List, items: [1, null, {kind: List}]}",
		"{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {k: 1}, stringData: [x]}",
		"{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {selector: {app: 1}}}",
		"apiVersion: apps/v1\r\nkind: Deployment\r\nmetadata: {name: a}\r\nspec: {replicas: x, template: {spec: {containers: [1, {image: 2}]}}}\r\n---\r\n",
		"{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a}, spec: {versions: [1, {name: 2}]}}",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		objects, again := manifest.Read(text, "core"), manifest.Read(text, "core")
		objects.Kinds()
		objects.Secrets()
		for key, object := range objects {
			assert.NotEmpty(t, key.Name)
			assert.Empty(t, manifest.ImmutableChange(key, object, object))
			assert.Empty(t, manifest.ChangedSecretKeys(key, object, object))
			assert.Len(t, manifest.Images(object), len(manifest.Images(object.DeepCopy())))
			objects.Behind(key)
		}
		assert.Empty(t, manifest.Differing(objects, again, again))
	})
}
