package evict

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

// cause is a reason that holds for several objects at once.
type cause struct {
	// kind is set for what preflight reports.
	kind string
	// format has one %s, for the names of the objects.
	format string
	remedy string
}

func (c cause) about(names []string) string {
	// Not Sprintf: the rest may quote a budget's percentage or a server's reply.
	return strings.Replace(c.format, "%s", step.Names(names), 1)
}

// causes groups names by cause, so that a message says each cause once.
type causes map[cause][]string

func (c causes) add(why cause, name string) {
	if i, found := slices.BinarySearch(c[why], name); !found {
		c[why] = slices.Insert(c[why], i, name)
	}
}

func (c causes) names() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(c))...))))
}

// byKind is in order of kind.
func (c causes) byKind() iter.Seq2[string, causes] {
	groups := map[string]causes{}
	for why, names := range c {
		if groups[why.kind] == nil {
			groups[why.kind] = causes{}
		}
		groups[why.kind][why] = names
	}
	return func(yield func(string, causes) bool) {
		for _, kind := range slices.Sorted(maps.Keys(groups)) {
			if !yield(kind, groups[kind]) {
				return
			}
		}
	}
}

func (c causes) sorted() []cause {
	return slices.SortedFunc(maps.Keys(c), func(a, b cause) int { return strings.Compare(a.format, b.format) })
}

// summary is the first few causes on one line, or nothing when there is none.
func (c causes) summary() string { return strings.Join(c.firstFew(), "; ") }

func (c causes) firstFew() []string {
	const shown = 3
	var parts []string
	for _, why := range c.sorted() {
		parts = append(parts, why.about(c[why]))
	}
	if len(parts) > shown {
		parts = append(parts[:shown], step.Count(len(parts)-shown, "more cause"))
	}
	return parts
}

func (c causes) remedies() string {
	var remedies []string
	for _, why := range c.sorted() {
		if why.remedy != "" && !slices.Contains(remedies, why.remedy) {
			remedies = append(remedies, why.remedy)
		}
	}
	return strings.Join(remedies, " ")
}
