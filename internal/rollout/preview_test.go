package rollout_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform.local/terraform-provider-upgrade/internal/rollout"
)

func TestPreview(t *testing.T) {
	t.Parallel()
	units := func(resumed, behind string) []rollout.Unit {
		return slices.Concat(inState(serving, strings.Fields(behind)...), inState(halfChanged, strings.Fields(resumed)...), inState(upgraded, "z"))
	}
	for want, roll := range map[string]rollout.Roll{
		"a":                   {Units: units("", "a"), BatchSize: 3},
		"a, b, one at a time": {Units: units("", "a b"), BatchSize: 3},
		"c, b, a: the first alone, then up to 2 at once":   {Units: units("", "c b a"), BatchSize: 3},
		"a, b, c, d, e, f, g, h and 2 more, one at a time": {Units: units("", "a b c d e f g h i j"), BatchSize: 1},
		"x, y (in flight)":                          {Units: units("x y", ""), BatchSize: 3},
		"x (in flight), then a, b, one at a time":   {Units: units("x", "a b"), BatchSize: 1},
		"x (in flight), then a, b, up to 2 at once": {Units: units("x", "a b"), BatchSize: 3},
	} {
		assert.Equal(t, "Order: "+want+".", roll.Preview())
	}
}
