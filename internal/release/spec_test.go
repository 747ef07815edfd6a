package release

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/release/chart"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

func TestValuesMergeInOrder(t *testing.T) {
	parsed, err := Spec{
		Values:       []string{"\ufeffa: {x: 1, z: 1}\r\nb: 1\r\n", "", "a: {x: 2}\n---\nc: 2"},
		Set:          map[string]string{"b": "set", "c": "set"},
		SecretValues: []string{"c: secret"},
	}.values()
	require.NoError(t, err)
	assert.Equal(t, chart.Values{"a": chart.Values{"x": 2.0, "z": 1.0}, "b": "set", "c": "secret"}, parsed.all())
	assert.Equal(t, "set", parsed.public["c"])
}

func TestSetKeepsTextAsTyped(t *testing.T) {
	parsed, err := Spec{Set: map[string]string{
		"commas": "a,b=c", "braces": `{"a": [1, 2]}`, "path": `C:\dir\`, "space": " x\n", "empty": "",
		"int": "42", "zeros": "007", "float": "1.10", "bool": "True", "null": "null",
		"ports[1].name": "n3", `labels.example\.com/site`: "edge",
	}}.values()
	require.NoError(t, err)
	assert.Equal(t, chart.Values{
		"commas": "a,b=c", "braces": `{"a": [1, 2]}`, "path": `C:\dir\`, "space": " x\n", "empty": "",
		"int": int64(42), "zeros": "007", "float": "1.10", "bool": true, "null": nil,
		"ports": []any{nil, chart.Values{"name": "n3"}}, "labels": chart.Values{"example.com/site": "edge"},
	}, parsed.public)
}

func TestValidateNamesTheAttribute(t *testing.T) {
	for _, c := range []struct {
		attribute, cause string
		edit             func(*Spec)
	}{
		{"name", "lower-case", func(s *Spec) { s.Name = "UPF" }},
		{"namespace", "lower-case", func(s *Spec) { s.Namespace = "a/b" }},
		{"values", "values[1] is not the text of a YAML map", func(s *Spec) { s.Values = []string{"a: 1", "values.yaml"} }},
		{"values", "line 2", func(s *Spec) { s.Values = []string{"a: 1\n\tb: 2"} }},
		{"values", "limit of 4 MiB", func(s *Spec) { s.Values = []string{strings.Repeat("#", maxValuesSize+1)} }},
		{"values_wo", "withheld", func(s *Spec) { s.SecretValues, s.SecretValuesVersion = []string{"key: *hunter2"}, "1" }},
		{"values_wo_version", "required", func(s *Spec) { s.SecretValues = []string{"key: hunter2"} }},
		{"set", "not a path", func(s *Spec) { s.Set = map[string]string{"a=1,b": "2"} }},
		{"set", "not a path", func(s *Spec) { s.Set = map[string]string{"a..b": "2"} }},
		{"set", "not a path", func(s *Spec) { s.Set = map[string]string{"": "2"} }},
		{"set", "does not fit", func(s *Spec) { s.Set = map[string]string{"a": "1", "a.b": "2"} }},
		{"set", "list items, and the limit is 100000", func(s *Spec) { s.Set = map[string]string{"a[60000]": "1", "b.c[1][60000]": "2"} }},
		{"crds", `"skip"`, func(s *Spec) { s.CRDs = "delete" }},
		{"max_history", "negative", func(s *Spec) { s.MaxHistory = new(-1) }},
		{"version", "not one exact version", func(s *Spec) { s.Version = "~2.4" }},
	} {
		spec := Spec{Name: "upf", Namespace: "core", Source: chart.Source{Chart: "."}}
		require.NoError(t, spec.Validate())
		c.edit(&spec)
		failures := step.Failures(spec.Validate(), "")
		require.Len(t, failures, 1, c.cause)
		assert.Equal(t, c.attribute, failures[0].Attribute)
		assert.Contains(t, failures[0].Detail(), c.cause)
		assert.NotContains(t, failures[0].Detail(), "hunter2")
	}
}

func TestParseID(t *testing.T) {
	spec, err := ParseID("core/upf\n")
	require.NoError(t, err)
	assert.Equal(t, "core/upf", spec.ID())
	for _, id := range []string{"upf", "core/", "/upf", "a/b/c"} {
		_, err := ParseID(id)
		assert.Error(t, err, id)
	}
}
