package cadence

import "slices"

// widestStep is the most major numbers that a product skips, or that a calendar of its LTS releases leaves out, with no renumbering.
const widestStep = 3

// major is the releases that share a first number, in order.
type major []release

func (m major) first() release { return slices.MinFunc(m, byDate) }

func (m major) last() release { return slices.MaxFunc(m, byDate) }

func byDate(a, b release) int { return a.date.Compare(b.date) }

// isOverBefore reports whether all its releases came before any of the other's.
func (m major) isOverBefore(other major) bool { return m.last().date.Before(other.first().date) }

// gaveWayTo tells a renumbering from a late release of an older series, whose number is near, or is that of a patch.
func (m major) gaveWayTo(lower major) bool {
	begins := lower.first()
	isPatch := len(begins.number) > 2 && slices.Max(begins.number[2:]) > 0
	isFar := m[0].number[0]-begins.number[0] > widestStep
	hadEnded := !slices.ContainsFunc(m, func(r release) bool { return r.end.date.IsZero() || r.end.date.After(begins.date) })
	return m.isOverBefore(lower) && !isPatch && (isFar || hadEnded && m[0].number[0]-begins.number[0] > 1)
}

// byEra takes releases in order of number. A major that gave way to lower numbers, as openSUSE's 42 did to 15, goes before them.
func byEra(releases []release) []release {
	var majors []major
	for _, r := range releases {
		if last := len(majors) - 1; last >= 0 && majors[last][0].number[0] == r.number[0] {
			majors[last] = append(majors[last], r)
		} else {
			majors = append(majors, major{r})
		}
	}
	for i := 1; i < len(majors); i++ {
		if !majors[i].gaveWayTo(majors[i-1]) {
			continue
		}
		for j := i; j > 0 && majors[j].isOverBefore(majors[j-1]); j-- {
			majors[j-1], majors[j] = majors[j], majors[j-1]
		}
	}
	return slices.Concat(majors...)
}
