package policy_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

func TestValidateAcceptsANamespaceASelectorOrBoth(t *testing.T) {
	t.Parallel()
	require.NoError(t, policy.Eviction{}.Validate())
	require.NoError(t, policy.Eviction{SkipPods: []policy.PodSelection{
		{Namespace: " Rook-Ceph "},
		{Selector: "app in (a, b),!canary"},
		{Namespace: "core", Selector: "app=upf"},
	}}.Validate())
}

func TestValidateNamesEveryAttributeAtFault(t *testing.T) {
	t.Parallel()
	declared := policy.Eviction{
		SkipPods:    []policy.PodSelection{{Namespace: "core"}, {Selector: " "}, {Namespace: "core/upf"}},
		WaitForPods: []policy.PodWait{{PodSelection: policy.PodSelection{Selector: "app in upf"}, Timeout: 1}},
	}

	failures := step.Failures(declared.Validate(), "")

	require.Len(t, failures, 3)
	require.EqualError(t, failures[0], "Invalid eviction.skip_pods[1]: it would match every pod: set namespace, selector or both.")
	require.EqualError(t, failures[1], `Invalid eviction.skip_pods[2].namespace: "core/upf" cannot be the name of a namespace.`)
	assert.Equal(t, "eviction.wait_for_pods[0].selector", failures[2].Attribute)
}
