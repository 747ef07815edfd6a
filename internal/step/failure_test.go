package step_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

func TestAFailureSaysCauseRemedyAndHolds(t *testing.T) {
	t.Parallel()
	cause := errors.New("core/upf allows 0 disruptions")
	failure := &step.Failure{
		Summary: "Node w3 cannot be drained",
		Cause:   cause,
		Remedy:  "Add a replica, then apply again.",
		Held:    []string{"1 surge node (w9)", "w3 is cordoned"},
	}

	require.EqualError(t, failure, "Node w3 cannot be drained: core/upf allows 0 disruptions.\n"+
		"Add a replica, then apply again.\nStill held: 1 surge node (w9); w3 is cordoned.")
	require.ErrorIs(t, failure, cause)
	require.EqualError(t, &step.Failure{Summary: "Nothing to verify"}, "Nothing to verify")
}

func TestACauseGainsAFullStopOnlyWhenItIsAnOpenLine(t *testing.T) {
	t.Parallel()
	for cause, want := range map[string]string{
		"w3 is down\n":        "w3 is down.",
		"w3 is down.":         "w3 is down.",
		"exit 1:\nno such vf": "exit 1:\nno such vf",
	} {
		assert.Equal(t, want, (&step.Failure{Cause: errors.New(cause)}).Detail())
	}
}

func TestFailuresSplitsJoinedErrors(t *testing.T) {
	t.Parallel()
	plain, cause := errors.New("plain"), errors.New("too large")
	inner := &step.Failure{Summary: "Inner"}
	outer := &step.Failure{Summary: "Outer", Cause: inner}
	err := fmt.Errorf("roll: %w", errors.Join(outer, errors.Join(plain, fmt.Errorf("w3: %w", step.Invalid("max_surge", cause)))))

	assert.True(t, step.IsFailure(err))
	failures := step.Failures(err, "Step failed")
	assert.Equal(t, "[Outer: roll: Inner. Step failed: roll: plain. Invalid max_surge: roll: w3: too large.]", fmt.Sprint(failures))
	assert.Equal(t, "max_surge", failures[2].Attribute)
	require.ErrorIs(t, failures[2], cause)
}

func TestEveryFailureOfAUnitNamesIt(t *testing.T) {
	t.Parallel()
	for want, err := range map[string]error{
		"Node w1 cannot be rebooted: no answer.\nMend it.":                         errors.New("no answer"),
		"Node w1 cannot be drained: Add a replica.":                                &step.Failure{Summary: "Node w1 cannot be drained", Remedy: "Add a replica."},
		"Node w1 cannot be rebooted: Cannot reach w10: the key changed.\nMend it.": &step.Failure{Summary: "Cannot reach w10", Cause: errors.New("the key changed")},
		"Node w1 was interrupted: context canceled.\nApply again to carry on.":     context.Canceled,
	} {
		require.EqualError(t, step.OfUnit("Node", "w1", "cannot be rebooted", err, "Mend it."), want)
	}
	require.NoError(t, step.OfUnit("Node", "w1", "cannot be rebooted", nil, ""))
}

func TestHoldsAddUp(t *testing.T) {
	t.Parallel()
	err := step.WithHeld(errors.New("it failed"), "Cannot upgrade", []string{"revision 2 is failed", "w3 is cordoned"})
	require.ErrorContains(t, step.WithHeld(err, "", []string{"w3 is cordoned", "1 surge node"}), "Still held: revision 2 is failed; w3 is cordoned; 1 surge node.")
}

func TestFailuresKeepsAPlainErrorWhole(t *testing.T) {
	t.Parallel()
	err := fmt.Errorf("read: %w", errors.Join(errors.New("a"), errors.New("b")))

	assert.False(t, step.IsFailure(err))
	assert.Equal(t, []*step.Failure{{Summary: "Step failed", Cause: err}}, step.Failures(err, "Step failed"))
	assert.Empty(t, step.Failures(nil, "Step failed"))
}

func TestNamesShowsThreeInOrder(t *testing.T) {
	t.Parallel()
	names := []string{"e", "b", "d", "a", "c"}

	assert.Empty(t, step.Names(nil))
	assert.Equal(t, "b, d, e", step.Names(names[:3]))
	assert.Equal(t, "a, b, c and 2 more", step.Names(names))
	assert.Equal(t, []string{"e", "b", "d", "a", "c"}, names)
}

func TestCountAgreesWithItsNumber(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "0 nodes", step.Count(0, "node"))
	assert.Equal(t, "1 node", step.Count(1, "node"))
	assert.Equal(t, "2 nodes", step.Count(2, "node"))
}
