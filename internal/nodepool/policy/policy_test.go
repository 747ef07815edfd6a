package policy_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/labels"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// encode lays JSON fields over the least policy there is.
func encode(t *testing.T, fields string) (string, error) {
	t.Helper()
	declared := policy.Policy{Name: "workers", NodeSelector: map[string]string{"pool": "workers"}}
	require.NoError(t, json.Unmarshal([]byte("{"+fields+"}"), &declared))
	return declared.Encode()
}

const (
	standby = `"scaler": {"standby": {"node_selector": {"spare": "true"}}}`
	overSSH = `"node_access": {"ssh": {}}`
)

func TestDefaultLimits(t *testing.T) {
	for fields, want := range map[string]string{
		``:                             `"max_surge":"0","max_unavailable":"1"`,
		`"max_surge": "0%"`:            `"max_surge":"0%","max_unavailable":"1"`,
		`"max_surge": "2", ` + standby: `"max_surge":"2","max_unavailable":"0"`,
	} {
		encoded, err := encode(t, fields)
		require.NoError(t, err)
		assert.Contains(t, encoded, want)
	}
}

func TestInputAsPeopleTypeItGivesTheSameTarget(t *testing.T) {
	clean, err := encode(t, overSSH+`, "max_unavailable": "25%", "exclude": {"w7": "disk"}, "node_timeout": "1h30m",
		"infra_requirements": {"upf": {"scripts": {"a": {"run": "a\nb\n", "check": "c\n"}}}}`)
	require.NoError(t, err)
	typed, err := encode(t, overSSH+`, "name": " Workers", "max_unavailable": " 25 % ", "exclude": {"W7 ": "disk "}, "node_timeout": "90M",
		"infra_requirements": {"upf": {"scripts": {"a": {"run": "\ufeffa\r\nb\r\n", "check": "c\r\n"}}}}`)
	require.NoError(t, err)
	assert.Equal(t, clean, typed)
}

func TestBadPolicyNamesItsAttribute(t *testing.T) {
	script := func(fields string) string {
		return `"infra_requirements": {"upf": {"scripts": {"a": {` + fields + `}}}}`
	}
	for _, c := range []struct{ fields, attribute, cause string }{
		{`"name": "my pool"`, "name", "letters, digits and hyphens"},
		{`"node_selector": null`, "node_selector", "which nodes form the pool"},
		{`"node_selector": {"pool": "a,b"}`, "node_selector", "cannot be a label"},
		{`"exclude": {"w7": " "}`, "exclude.w7", "give the reason"},
		{`"max_unavailable": "0"`, "max_unavailable", "both zero"},
		{`"max_unavailable": "1.5"`, "max_unavailable", "whole number"},
		{`"max_surge": "1"`, "max_surge", "needs a scaler"},
		{`"scaler": {}`, "scaler", "exactly one"},
		{`"topology_key": "a b"`, "topology_key", "key of a label"},
		{`"node_access": {"ssh": {}, "local": {}}`, "node_access", "exactly one"},
		{`"node_access": {"ssh": {"address_type": "ip"}}`, "node_access.ssh.address_type", "InternalIP"},
		{`"node_access": {"pod": {"namespace": "ops", "image": ""}}`, "node_access.pod.image", "not an image"},
		{script(`"run": "true"`), "node_access", "where they run"},
		{`"node_access": {"local": {}}, ` + script(`"run": "true", "reboot": true`), "commands.reboot", "the machine that runs Terraform"},
		{`"node_access": {"local": {}}, "infra_requirements": {"upf": {"packages": ["tuned"]}}`, "node_access", "must run on the node"},
		{overSSH + `, ` + script(`"run": " "`), "infra_requirements.upf.scripts.a.run", "empty"},
		{overSSH + `, ` + script(`"run": "true", "check": "`+strings.Repeat("x", 40_000)+`"`), "infra_requirements.upf.scripts.a.check", "the limit is 32768"},
		{`"infra_requirements": {"upf": {"allocatable": {"hugepages-1Gi": "16GB"}}}`, "infra_requirements.upf.allocatable.hugepages-1Gi", "not a quantity"},
	} {
		_, err := encode(t, c.fields)
		failures := step.Failures(err, "")
		if assert.Len(t, failures, 1, "%.80s: %v", c.fields, err) {
			assert.Equal(t, c.attribute, failures[0].Attribute)
			assert.ErrorContains(t, failures[0], c.cause)
		}
	}
}

func TestNodepoolStringIsDecodedStrictly(t *testing.T) {
	for text, cause := range map[string]string{
		"mock":                          "not a document that this provider wrote",
		`{"format":3}`:                  "it has format 3",
		`{"format":1,"unheard_of":"x"}`: "unheard_of",
	} {
		_, err := policy.Decode(text)
		assert.ErrorContains(t, err, cause)
	}
}

// A release that changed either would roll, or at least replan, every pool.
func TestFormat1KeepsItsStringAndItsDigests(t *testing.T) {
	stored, err := os.ReadFile("testdata/nodepool-1.json")
	require.NoError(t, err)
	declared, err := policy.Decode(string(stored))
	require.NoError(t, err)
	encoded, err := declared.Encode()
	require.NoError(t, err)
	assert.Equal(t, strings.TrimSpace(string(stored)), encoded)

	config, err := nodeconfig.Merge(declared.Requirements)
	require.NoError(t, err)
	assert.Equal(t, []string{"68b2fd0c59ebe9ec"}, config.Digests())
}

func TestASelectorHasOneSpellingAndNeedsFormat2(t *testing.T) {
	t.Parallel()
	clean, err := encode(t, `"selector": "!spot,tier=edge,zone in (a,b)"`)
	require.NoError(t, err)
	assert.Contains(t, clean, `"format":2`)
	typed, err := encode(t, `"selector": "\ufeff zone in (b, a), tier == edge,\r\n !spot\r\n"`)
	require.NoError(t, err)
	assert.Equal(t, clean, typed)

	for _, fields := range []string{
		`"eviction": {"restart_single_replicas": true}`, overSSH + `, "infra_requirements": {"os": {"system_updates": {"revision": "1"}}}`,
	} {
		encoded, err := encode(t, fields)
		require.NoError(t, err)
		assert.Contains(t, encoded, `"format":2`)
	}
	plain, err := encode(t, `"selector": " "`)
	require.NoError(t, err)
	assert.Contains(t, plain, `"format":1`)

	for fields, attribute := range map[string]string{
		`"selector": "zone in (a"`:               "selector",
		`"selector": "a=b c=d"`:                  "selector",
		`"selector": " ", "node_selector": null`: "node_selector",
	} {
		_, err := encode(t, fields)
		require.ErrorContains(t, err, "Invalid "+attribute+":", fields)
	}
	assert.False(t, policy.Selection{}.Selector().Matches(labels.Set{}), "an empty selection")
}
