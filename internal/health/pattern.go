package health

import (
	"errors"
	"fmt"
	"maps"
	"regexp/syntax"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	// MaxPatternBytes limits body_matches as it is written.
	MaxPatternBytes = 16 << 10

	// A short pattern can compile to hundreds of megabytes, so its size is limited too.
	maxPatternSize      = 100_000
	maxPatternSizeInAll = 1_000_000
)

// validatePatterns compiles nothing. A pattern that parses also compiles.
func (s Spec) validatePatterns() error {
	var problems []error
	total := 0
	for _, name := range slices.Sorted(maps.Keys(s.Checks)) {
		check := s.Checks[name].HTTP
		if check == nil {
			continue
		}
		size, err := measurePattern(check.pattern())
		problems = append(problems, invalid("health.checks."+name+".http.body_matches", err))
		if total += min(size, maxPatternSize); total > maxPatternSizeInAll {
			problems = append(problems, step.Invalid("health.checks", fmt.Errorf(
				"with their repeats and classes written out, its patterns have a size of %d or more, and the limit is %d", total, maxPatternSizeInAll)))
			break
		}
	}
	return errors.Join(problems...)
}

func measurePattern(pattern string) (int, error) {
	if len(pattern) > MaxPatternBytes {
		return 0, fmt.Errorf("it has %d bytes, and the limit is %d", len(pattern), MaxPatternBytes)
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		err = fmt.Errorf("error parsing regexp: %s: %#.60q", bad.Code, bad.Expr)
	}
	if err != nil {
		return 0, err
	}
	size := patternSize(parsed, 1)
	if size > maxPatternSize {
		return size, fmt.Errorf("with its repeats and classes written out it has a size of %d, and the limit is %d", size, maxPatternSize)
	}
	return size, nil
}

// patternSize is about the number of instructions and character ranges in so many copies of an expression.
func patternSize(re *syntax.Regexp, copies int) int {
	switch re.Op {
	case syntax.OpLiteral:
		return copies * len(re.Rune)
	case syntax.OpCharClass:
		// The copies share the ranges.
		return copies + len(re.Rune)/2
	case syntax.OpRepeat:
		copies *= max(re.Min, re.Max, 1)
	default:
	}
	size := copies
	for _, sub := range re.Sub {
		size += patternSize(sub, copies)
	}
	return size
}
