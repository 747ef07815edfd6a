package evict_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
)

func TestANodeQueuesOnlyForTheBudgetsThatOthersUseUp(t *testing.T) {
	t.Parallel()
	b := newBed(t, 2)
	for app, allowed := range map[string]string{"tight": "1", "roomy": "4"} {
		b.deployment(app, 4, spreadEvenly)
		b.budget(app, maxUnavailable(app, allowed), 4)
	}
	b.deployment("unbudgeted", 2, spreadEvenly)
	drainer := b.drainer(policy.Eviction{})

	assert.Zero(t, drainer.Queued(b.nodes[0], nil))
	assert.Equal(t, 2, drainer.Queued(b.nodes[0], b.nodes[1:]), "the other node's two tight pods leave one after the other")
	assert.Zero(t, drainer.Queued(b.spare, b.nodes), "it has no pods")
}
