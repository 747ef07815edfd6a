package rollout

import (
	"fmt"
	"strings"
)

// Preview words the sequence in which the roll takes its units, as a sentence.
func (r Roll) Preview() string {
	resumed, behind := names(where(r.Units, resumes)), names(where(r.Units, isBehind))
	if len(resumed) == 0 {
		return "Order: " + Order(behind, r.BatchSize) + "."
	}
	text := "Order: " + list(resumed) + " (in flight)"
	if len(behind) > 0 {
		text += ", then " + list(behind)
	}
	if batch := min(r.BatchSize, len(behind)); batch > 1 {
		text += fmt.Sprintf(", up to %d at once", batch)
	} else if len(behind) > 1 {
		text += ", one at a time"
	}
	return text + "."
}

// Order words the sequence in which a Roll with this batch size takes units, with none resumed.
func Order(units []string, batch int) string {
	switch batch = min(batch, len(units)-1); {
	case len(units) == 1:
		return units[0]
	case batch <= 1:
		return list(units) + ", one at a time"
	}
	return fmt.Sprintf("%s: the first alone, then up to %d at once", list(units), batch)
}

func list(units []string) string {
	const shown = 8
	if len(units) <= shown {
		return strings.Join(units, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(units[:shown], ", "), len(units)-shown)
}
