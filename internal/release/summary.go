package release

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"terraform.local/terraform-provider-upgrade/internal/manifest"
	"terraform.local/terraform-provider-upgrade/internal/step"
	"terraform.local/terraform-provider-upgrade/internal/version"
)

// How many names a line of the summary gives before it counts the rest.
const (
	shownLosses  = 100
	shownChanges = 10
	shownTrifles = 3
)

// summary is one warning of what the run will do, or none if it will do nothing.
func (p *preview) summary() []step.Warning {
	title, first := p.headline()
	lines := []string{first}
	if p.current.makesRevision() && p.current.history.EverServed() {
		lines = append(lines, line("Drops live values", droppedValues(p.current.history.Base().Config, p.values.all()), shownLosses))
	}
	if p.rendered != nil {
		lines = slices.Concat(lines, p.losses(), p.changes(), p.definitionLines(), p.cautions())
	}
	if lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" }); len(lines) == 0 {
		return nil
	}
	return []step.Warning{{Summary: "Release " + p.spec.ID() + " " + title, Detail: p.hidden().text(strings.Join(lines, "\n"))}}
}

func (p *preview) headline() (title, first string) {
	source := p.wanted.chart
	switch {
	case p.current.status == statusCurrent:
		return "will get its CRDs", ""
	case p.current.status == statusAdoptable:
		latest := p.current.history.Latest()
		title = "will be adopted"
		if found, _ := marksOf(latest); found.chart != "" {
			title = "needs no new revision"
		}
		return title, fmt.Sprintf("Revision %d has this chart and these values, so none of its objects will change.", latest.Version)
	case !p.current.history.EverServed():
		return "will be installed", fmt.Sprintf("Chart %s %s.", source.Name, source.Version)
	}
	stored := p.current.history.Base().Chart.Metadata
	switch {
	case stored.Name != source.Name:
		return "will get another chart", fmt.Sprintf("Chart %s replaces chart %s.", source.Name, stored.Name)
	case isDowngrade(stored.Version, source.Version):
		return "will be downgraded", fmt.Sprintf("Chart %s goes from %s back to %s.", source.Name, stored.Version, source.Version)
	case stored.Version != source.Version:
		return "will be upgraded", fmt.Sprintf("Chart %s goes from %s to %s.", source.Name, stored.Version, source.Version)
	}
	return "will be changed", fmt.Sprintf("Chart %s stays at %s.", source.Name, source.Version)
}

func isDowngrade(from, to string) bool {
	old, oldErr := version.Parse(from)
	wanted, wantedErr := version.Parse(to)
	return oldErr == nil && wantedErr == nil && wanted.Before(old)
}

func (p *preview) losses() []string {
	var deleted, left, cut, overwritten []string
	for _, key := range p.dropped() {
		if key.IsCRD() || manifest.IsKept(cmp.Or(p.live[key].Object, p.stored(key))) {
			left = append(left, key.String())
		} else {
			deleted = append(deleted, key.String())
		}
	}
	for _, key := range p.next.Keys() {
		if from, to, cuts := p.scaleDown(key); cuts {
			cut = append(cut, fmt.Sprintf("%s from %d to %s", key, from, step.Count(int(to), "replica")))
		}
		if len(p.verdicts[key].Conflicts) > 0 && !p.method.CanConflict() {
			overwritten = append(overwritten, key.String()+" ("+describeConflicts(p.verdicts[key].Conflicts)+")")
		}
		if entries := manifest.OverwrittenEntries(key, p.stored(key), p.live[key].Object, p.next[key]); len(entries) > 0 {
			overwritten = append(overwritten, key.String()+" ("+step.Names(entries)+")")
		}
	}
	return []string{
		line("Deletes", deleted, shownLosses),
		line("Scales down", cut, shownLosses),
		line("Overwrites", overwritten, shownLosses),
		line("Leaves behind", left, shownChanges),
	}
}

// scaleDown also names a number that is lower than the last revision's alone, since the workload may be scaled before the apply.
func (p *preview) scaleDown(key manifest.Key) (from, to int64, cuts bool) {
	to, stated := manifest.Replicas(p.next[key])
	if _, kept := p.kept[key]; !stated || kept || p.isAdded(key) {
		return 0, 0, false
	}
	if from, _ = manifest.Replicas(p.live[key].Object); from <= to {
		from, _ = manifest.Replicas(p.stored(key))
	}
	return from, to, from > to
}

func (p *preview) changes() []string {
	var added, changed, relabelled, restarted, kept, raised, images []string
	for _, key := range p.next.Keys() {
		images = append(images, p.imageChanges(key)...)
		switch {
		case p.onlyRelabels(key):
			relabelled = append(relabelled, key.String())
		case key.IsCRD():
		case p.isAdded(key):
			added = append(added, key.String())
		case p.changesAt(key):
			name := key.String()
			if entries := manifest.ChangedSecretKeys(key, cmp.Or(p.stored(key), p.live[key].Object), p.next[key]); len(entries) > 0 {
				name += " (" + step.Names(entries) + ")"
			}
			changed = append(changed, name)
			if manifest.RollsOut(p.next[key]) && p.changesAt(key, "spec", "template") {
				restarted = append(restarted, key.String())
			}
		}
		if count, ok := p.kept[key]; ok {
			kept = append(kept, fmt.Sprintf("%s at %s", key, step.Count(int(count), "replica")))
		} else if from, scalable := manifest.Replicas(p.live[key].Object); scalable {
			if to, _ := manifest.Replicas(p.next[key]); to > from {
				raised = append(raised, fmt.Sprintf("%s from %d to %s", key, from, step.Count(int(to), "replica")))
			}
		}
	}
	return []string{
		line("Adds", added, shownChanges),
		line("Changes", changed, shownChanges),
		line("Changes only the labels of", relabelled, shownTrifles),
		line("Images", slices.Compact(slices.Sorted(slices.Values(images))), shownChanges),
		line("Restarts", restarted, shownLosses),
		line("Scales up", raised, shownChanges),
		line("Keeps as scaled", kept, shownChanges),
		p.hooks(),
	}
}

func (p *preview) imageChanges(key manifest.Key) (changes []string) {
	before := p.stored(key)
	if before == nil || len(p.verdicts[key].Conflicts) > 0 || p.tried[key] != nil {
		before = cmp.Or(p.live[key].Object, before)
	}
	running := manifest.Images(before)
	for place, image := range manifest.Images(p.next[key]) {
		switch old := running[place]; {
		case old == "" || p.isAdded(key):
			changes = append(changes, image+" (new)")
		case old != image:
			changes = append(changes, old+" to "+image)
		}
	}
	for i, change := range changes {
		changes[i] = longDigest.ReplaceAllString(change, "$1")
	}
	return changes
}

var longDigest = regexp.MustCompile(`(@sha256:[0-9a-f]{12})[0-9a-f]{52}`)

// hooks names those that the run would start, and first the Jobs and Pods, which the rest serve.
func (p *preview) hooks() string {
	var workers, rest []string
	for _, event := range p.hookEvents() {
		for _, hook := range p.rendered.Hooks {
			switch name := fmt.Sprintf("%s %s (%s)", hook.Kind, hook.Name, event); {
			case !slices.Contains(hook.Events, event):
			case hook.Kind == "Job" || hook.Kind == "Pod":
				workers = append(workers, name)
			default:
				rest = append(rest, name)
			}
		}
	}
	return line("Runs hooks", append(workers, rest...), max(len(workers), shownTrifles))
}

func (p *preview) definitionLines() []string {
	var created, replaced, behind []string
	for _, key := range p.next.Keys() {
		switch {
		case !key.IsCRD():
		case p.isAdded(key):
			created = append(created, key.Name)
		case p.changesAt(key) && !p.onlyRelabels(key):
			replaced = append(replaced, key.Name)
		}
	}
	for _, key := range p.wanted.definitions.Keys() {
		live := p.live[key]
		switch {
		case live.IsAbsent():
			created = append(created, key.Name)
		case live.Object != nil && reflect.DeepEqual(manifest.Field(live.Object, "spec", "versions"), manifest.Field(p.wanted.definitions[key], "spec", "versions")):
		case p.wanted.crds.Upgrade:
			replaced = append(replaced, key.Name)
		case live.Object != nil && p.current.makesRevision():
			behind = append(behind, key.Name)
		}
	}
	return []string{
		line("Creates CRDs", created, shownChanges),
		line("Replaces CRDs", replaced, shownLosses),
		line(fmt.Sprintf("Keeps CRDs that differ from the chart's, unless crds is %q", CreateAndUpgradeCRDs), behind, shownChanges),
	}
}

func (p *preview) cautions() []string {
	if p.current.status == statusCurrent {
		return nil
	}
	lines := []string{p.patch.describe(p.current.makesRevision())}
	if gone := p.unserved(p.base, p.baseLive); len(gone) > 0 && !p.current.makesRevision() {
		lines = append(lines, line("The next upgrade will be refused, since the stored manifest has kinds that are gone", gone, shownChanges))
	}
	if p.hookMayDelete() {
		lines = append(lines, line("Will fail unless a hook deletes the object first", p.immutableChanges(), shownChanges))
	}
	absent := slices.DeleteFunc(p.next.OtherNamespaces().Keys(), func(key manifest.Key) bool { return !p.around[key].IsAbsent() })
	lines = append(lines, line("Needs what does not exist yet", names(absent), shownChanges))
	var unread []string
	var why error
	for _, key := range slices.SortedFunc(maps.Keys(p.live), func(a, b manifest.Key) int { return cmp.Compare(a.String(), b.String()) }) {
		if err := p.live[key].Err; err != nil {
			unread, why = append(unread, key.String()), cmp.Or(why, err)
		}
	}
	if why != nil {
		lines = append(lines, fmt.Sprintf("Could not look at %s for owners, edits or replicas: %s.", step.Names(unread), why))
	}
	if unjudged := slices.DeleteFunc(p.next.Keys(), func(key manifest.Key) bool { return !p.verdicts[key].Unknown }); len(unjudged) > 0 {
		lines = append(lines, fmt.Sprintf("Could not look for conflicts in %s, for want of a schema that fits.", step.Names(names(unjudged))))
	}
	return lines
}

// line is empty when there are no items.
func line(label string, items []string, shown int) string {
	switch {
	case len(items) == 0:
		return ""
	case len(items) > shown:
		return fmt.Sprintf("%s: %s and %d more.", label, strings.Join(items[:shown], ", "), len(items)-shown)
	}
	return label + ": " + strings.Join(items, ", ") + "."
}

func names(keys []manifest.Key) []string {
	all := make([]string, len(keys))
	for i, key := range keys {
		all[i] = key.String()
	}
	return all
}
