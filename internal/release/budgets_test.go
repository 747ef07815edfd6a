package release_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

func TestThePlanWarnsOfABudgetThatWouldBlockTheNextRoll(t *testing.T) {
	b := newBed(t, nil)
	const (
		autoscaler = "apiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata: {name: upf}\n" +
			"spec: {minReplicas: 2, maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: upf}}"
		budget = "apiVersion: policy/v1\nkind: PodDisruptionBudget\n"
	)
	for name, c := range map[string]struct{ budget, extra, want string }{
		"room for one":             {budget: "minAvailable: 3"},
		"a share that rounds up":   {budget: "maxUnavailable: 1%"},
		"every replica":            {budget: "minAvailable: 4", want: "upf can never allow a disruption (minAvailable 4, 4 replicas)"},
		"a share that leaves none": {budget: "minAvailable: 76%", want: "(minAvailable 76%, 4 replicas)"},
		"none unavailable":         {budget: "maxUnavailable: 0", want: "(maxUnavailable 0, 4 replicas)"},
		"an autoscaler's minimum":  {budget: "minAvailable: 2", extra: autoscaler, want: "(minAvailable 2, 2 replicas)"},
		"two budgets": {
			extra: budget + "metadata: {name: all}\nspec: {maxUnavailable: 1, selector: {}}", want: "both match Deployment upf",
		},
		"other pods":        {extra: budget + "metadata: {name: smf}\nspec: {maxUnavailable: 0, selector: {matchLabels: {app: smf}}}"},
		"another namespace": {extra: budget + "metadata: {name: all, namespace: other}\nspec: {maxUnavailable: 0, selector: {}}"},
	} {
		b.spec.Values = []string{"{replicas: 4, podDisruptionBudget: {" + c.budget + "}}"}
		b.write("templates/extra.yaml", c.extra)
		_, warning, _ := strings.Cut(b.warnings(), "Release ID will block the next roll of its nodes: ")
		if c.want == "" {
			assert.Empty(t, warning, name)
		} else {
			assert.Contains(t, warning, c.want, name)
		}
	}
}

func TestTheGuardWarnsOnlyOfAReleaseThatWouldChange(t *testing.T) {
	b := newBed(t, nil)
	caution := []step.Warning{{Summary: "No maintenance window is open"}}
	plan := func() []step.Warning {
		built := b.step()
		built.Caution = func(context.Context) []step.Warning { return caution }
		warnings, err := built.Preflight(t.Context())
		require.NoError(t, err)
		return warnings
	}
	assert.Contains(t, plan(), caution[0])
	b.apply()
	assert.Empty(t, plan())
}
