package policy_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

func TestKeepMatchesWhatPeopleType(t *testing.T) {
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"group": "b"}},
		Status:     corev1.NodeStatus{NodeInfo: corev1.NodeSystemInfo{KubeletVersion: "v1.34.12-eks-5", OSImage: "Ubuntu 24.04.3 LTS"}},
	}
	for version, want := range map[string]bool{
		"1.34": true, " V1.34.12\r\n": true, "v1.34.12-eks-5": true, "1.34.12-EKS": true, "1.3": false, "1.34.1": false, "1.34.12-gke": false, "": false,
	} {
		assert.Equal(t, want, policy.Keep{KubeletVersion: version}.Matches(node), version)
	}
	for image, want := range map[string]bool{"\ufeffubuntu  24.04.3 lts\n": true, "Ubuntu 24.04": false} {
		assert.Equal(t, want, policy.Keep{OSImage: image}.Matches(node), image)
	}
	assert.True(t, policy.Keep{NodeSelector: node.Labels, KubeletVersion: "1.34"}.Matches(node))
	assert.False(t, policy.Keep{NodeSelector: node.Labels, KubeletVersion: "1.35"}.Matches(node))
	assert.False(t, policy.Keep{NodeSelector: map[string]string{"group": "a"}, KubeletVersion: "1.34"}.Matches(node))
}

func TestABadReplacementNamesItsAttribute(t *testing.T) {
	pool, current := map[string]string{"pool": "workers"}, policy.Keep{KubeletVersion: "1.34"}
	commands := &policy.Scaler{Command: &policy.ScalerCommands{}}
	for _, c := range []struct {
		replacement     policy.Replacement
		policy          policy.Policy
		attribute, says string
	}{
		{policy.Replacement{Keep: policy.Keep{NodeSelector: map[string]string{}, OSImage: " "}}, policy.Policy{}, "keep", "it is empty"},
		{policy.Replacement{Keep: policy.Keep{KubeletVersion: ">= 1.34"}}, policy.Policy{}, "keep.kubelet_version", "not a version"},
		{policy.Replacement{Keep: policy.Keep{NodeSelector: map[string]string{"a b": "c"}}}, policy.Policy{}, "keep.node_selector", "cannot be a label"},
		{policy.Replacement{Keep: policy.Keep{NodeSelector: pool}}, policy.Policy{}, "keep.node_selector", "no old node would be found"},
		{policy.Replacement{Keep: current}, policy.Policy{Scaler: &policy.Scaler{ClusterAPI: &policy.ClusterAPI{}}}, "nodepool", "replaces machines by itself"},
		{policy.Replacement{Keep: current}, policy.Policy{Scaler: commands, MaxSurge: "0"}, "nodepool", "needs max_surge"},
		{policy.Replacement{Keep: current, MinNodes: 2}, policy.Policy{Scaler: commands, MaxSurge: "10%"}, "min_nodes", "leave it out"},
		{
			policy.Replacement{Keep: current},
			policy.Policy{Scaler: commands, MaxSurge: "1", Requirements: map[string]nodeconfig.Requirement{"upf": {}}},
			"nodepool", "put them in the image",
		},
	} {
		c.policy.NodeSelector = pool
		failures := step.Failures(c.replacement.Validate(c.policy), "")
		require.Len(t, failures, 1, c.says)
		assert.Equal(t, c.attribute, failures[0].Attribute)
		assert.ErrorContains(t, failures[0], c.says)
	}
}
