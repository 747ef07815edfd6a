package step

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// Lines gives the first three lines in order, and counts the rest.
func Lines(lines []string) string {
	const shown = 3
	sorted := slices.Sorted(slices.Values(lines))
	if len(sorted) > shown {
		sorted = append(sorted[:shown], fmt.Sprintf("and %d more", len(sorted)-shown))
	}
	return strings.Join(sorted, "\n")
}

// Names lists the first three names in order, and counts the rest.
func Names(names []string) string {
	const shown = 3
	sorted := slices.Sorted(slices.Values(names))
	if len(sorted) <= shown {
		return strings.Join(sorted, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(sorted[:shown], ", "), len(sorted)-shown)
}

// Count puts a number before a noun with a regular plural: "1 node", "2 nodes".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Nearest is a sentence that offers the name most like a mistyped one, or nothing when there are no names.
func Nearest(typed string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	distance := func(name string) int { return levenshtein.Distance(strings.ToLower(typed), strings.ToLower(name), nil) }
	return "The nearest name is " + slices.MinFunc(names, func(a, b string) int { return cmp.Or(distance(a)-distance(b), cmp.Compare(a, b)) }) + "."
}
