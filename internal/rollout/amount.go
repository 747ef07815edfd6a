package rollout

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

// maxCount is far above any real fleet, and keeps sums from overflowing.
const maxCount = 100_000

// Amount is a number of units, or a percentage of all of them. The zero value
// is a count of zero.
type Amount struct {
	value   int
	percent bool
}

// ParseAmount reads "2" or "25%".
func ParseAmount(text string) (Amount, error) {
	digits, percent := strings.CutSuffix(strings.TrimSpace(text), "%")
	value, err := strconv.Atoi(strings.TrimSpace(digits))
	switch {
	case err != nil || value < 0:
		return Amount{}, fmt.Errorf(`%q is neither a whole number nor a whole percentage, such as 2 or "25%%"`, text)
	case percent && value > 100:
		return Amount{}, fmt.Errorf("%q is more than 100%%", text)
	case value > maxCount:
		return Amount{}, fmt.Errorf("%q is more than the limit of %d", text, maxCount)
	}
	return Amount{value: value, percent: percent}, nil
}

// IsNone reports whether the amount is zero for every total.
func (a Amount) IsNone() bool { return a.value == 0 }

// RoundedUp is the number of units out of total.
func (a Amount) RoundedUp(total int) int {
	if a.percent {
		return (a.value*total + 99) / 100
	}
	return a.value
}

// RoundedDown is the number of units out of total.
func (a Amount) RoundedDown(total int) int {
	if a.percent {
		return a.value * total / 100
	}
	return a.value
}

func (a Amount) String() string {
	if a.percent {
		return strconv.Itoa(a.value) + "%"
	}
	return strconv.Itoa(a.value)
}

// BatchSize reads a max_unavailable that has no surge beside it. It defaults to 1,
// and a percentage is rounded down, to at least 1.
func BatchSize(maxUnavailable string, total int) (int, error) {
	amount, err := ParseAmount(cmp.Or(maxUnavailable, "1"))
	if err == nil && amount.IsNone() {
		err = errors.New("it is zero, so nothing could be upgraded")
	}
	if err != nil {
		return 0, step.Invalid("max_unavailable", err)
	}
	return max(amount.RoundedDown(total), 1), nil
}
