package rollout

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

// MaxWaves is far above what anyone would wait for.
const MaxWaves = 100

var waveName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,39}$`)

// Wave is a stage of a roll.
type Wave struct {
	Name string `json:"name"`
	// Size is how many units are at the target when it ends.
	Size      string        `json:"size"`
	StableFor step.Duration `json:"stable_for,omitzero"`
}

// Staging is the three attributes that divide a roll. With no waves it does nothing.
type Staging struct {
	Waves      []Wave `json:"waves,omitempty"`
	PauseAfter string `json:"pause_after,omitempty"`
	Approved   string `json:"approved,omitempty"`
}

func plain(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

// Clean gives one spelling to what has several, and drops an approval that nothing asks for.
func (s Staging) Clean() Staging {
	clean := Staging{PauseAfter: plain(s.PauseAfter)}
	if clean.PauseAfter != "" {
		clean.Approved = plain(s.Approved)
	}
	for _, wave := range s.Waves {
		if size, err := ParseAmount(wave.Size); err == nil {
			wave.Size = size.String()
		}
		wave.Name = plain(wave.Name)
		clean.Waves = append(clean.Waves, wave)
	}
	return clean
}

// Check reports every problem.
func (s Staging) Check(hasHealth bool) error {
	if len(s.Waves) > MaxWaves {
		return step.Invalid("waves", fmt.Errorf("it has %d waves, and the limit is %d", len(s.Waves), MaxWaves))
	}
	s = s.Clean()
	var problems []error
	var names []string
	for i, wave := range s.Waves {
		invalid := func(field string, cause error) {
			problems = append(problems, step.Invalid(fmt.Sprintf("waves[%d].%s", i, field), cause))
		}
		if !waveName.MatchString(wave.Name) {
			invalid("name", fmt.Errorf("%.60q is not up to 40 letters, digits, dots, dashes and underscores", wave.Name))
		} else if slices.Contains(names, wave.Name) {
			invalid("name", fmt.Errorf("an earlier wave is named %s too", wave.Name))
		}
		names = append(names, wave.Name)
		if size, err := ParseAmount(wave.Size); err != nil {
			invalid("size", err)
		} else if size.IsNone() {
			invalid("size", errors.New("it is zero, so the wave would have no unit"))
		}
		if wave.StableFor > 0 && !hasHealth {
			invalid("stable_for", errors.New("there is no `health` that could hold for that long"))
		}
	}
	if s.PauseAfter != "" && !slices.Contains(names, s.PauseAfter) {
		problems = append(problems, step.Invalid("pause_after",
			errors.New(strings.TrimSpace(fmt.Sprintf("`waves` has none named %.60q. %s", s.PauseAfter, step.Nearest(s.PauseAfter, names))))))
	}
	return errors.Join(problems...)
}

// LongestSoak must fit in one apply, since an interrupted one starts again.
func (s Staging) LongestSoak() (longest time.Duration) {
	for _, wave := range s.Waves {
		longest = max(longest, time.Duration(wave.StableFor))
	}
	return longest
}

// size rounds up, so that a first wave always has a unit.
func (w Wave) size(total int) int {
	amount, _ := ParseAmount(w.Size) // It is valid.
	return min(amount.RoundedUp(total), total)
}

// GoalOf stands for a target in an approval and in a [WaveRecord], so it must never be computed differently.
func GoalOf(parts ...string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

// WaveRecord is how far a roll has come through its waves. The domain keeps it in its target.
type WaveRecord struct {
	// Goal is that of the roll under way, if one is.
	Goal string `json:"goal,omitempty"`
	// Passed names its waves that have ended, with their soaks.
	Passed []string `json:"passed,omitempty"`
	// Total is the number of units that it began with.
	Total int `json:"total,omitempty"`
	// Prepared names the units whose preparation a pause need not repeat.
	Prepared []string `json:"prepared,omitempty"`
	// Settled is the last goal that every unit reached, and Earlier the one before.
	Settled string `json:"settled,omitempty"`
	Earlier string `json:"earlier,omitempty"`
}

// settle forgets a goal that was taken back, so that another try at it is staged again.
func (r WaveRecord) settle(goal string) WaveRecord {
	switch goal {
	case r.Settled:
		return WaveRecord{Settled: goal, Earlier: r.Earlier}
	case r.Earlier:
		return WaveRecord{Settled: goal}
	}
	return WaveRecord{Settled: goal, Earlier: r.Settled}
}
