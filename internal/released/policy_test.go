package released_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// TestPolicyStrings plans configurations that set what the labs cannot run. It needs no lab.
func TestPolicyStrings(t *testing.T) {
	moments := []moment{{name: "nodepool-least"}, {name: "nodepool-most"}, {name: "deployment-least"}, {name: "deployment-most"}}
	eachMoment(t, "policies", moments, func(c *chain) {
		open(c, c.moment.name)
		if recording() {
			c.golden.savePolicy(c.plannedPolicy())
			return
		}
		assert.Equal(c.t, c.golden.policy(), c.plannedPolicy())
	})
}
