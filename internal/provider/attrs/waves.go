package attrs

import "maps"

// WithWaves adds a rollout.Staging to attributes. units says what a wave counts, in the plural.
func WithWaves(units string, attributes Attributes) Attributes {
	maps.Copy(attributes, Attributes{
		"waves": ObjectList("Stages of a roll, in order. The rest follow the last. See the [guide to waves](../guides/waves.md).", Attributes{
			"name": RequiredText("Letters, digits, dots, dashes and underscores."),
			"size": RequiredText("How many " + units + " are at the target when it ends: a count, or a percentage rounded up. " +
				"A wave that adds none is skipped."),
			"stable_for": DurationOrZero("How long `health` must then stay online. A check that goes offline fails the apply, where a verification would start the time again. Defaults to `0s`."),
		}),
		"pause_after": Text("The name of the wave after which the apply ends, with the error `Paused for approval`."),
		"approved":    Text("The ID that the plan and the pause print. It lets the roll go on, and holds for one wave and one target."),
	})
	return attributes
}
