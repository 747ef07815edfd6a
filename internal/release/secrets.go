package release

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"terraform.local/terraform-provider-upgrade/internal/release/chart"
	"terraform.local/terraform-provider-upgrade/internal/release/helm"
)

const redacted = "(secret)"

// scrubber removes secrets from text that Helm, a chart or the cluster wrote. It knows a
// secret as it is, quoted, in base64 and line by line, but not after other changes by a template.
type scrubber struct{ replacer *strings.Replacer }

func newScrubber(secrets []string) scrubber {
	var forms []string
	for _, secret := range secrets {
		forms = append(forms, spellings(secret)...)
	}
	// The longest goes first, so that no secret survives in part because it starts with another.
	slices.SortFunc(forms, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, form := range forms {
		if strings.TrimSpace(form) != "" {
			pairs = append(pairs, form, redacted)
		}
	}
	return scrubber{strings.NewReplacer(pairs...)}
}

func spellings(secret string) []string {
	quoted := strconv.Quote(secret)
	quoted = quoted[1 : len(quoted)-1]
	inJSON, _ := json.Marshal(secret) //nolint:errchkjson // A string always encodes.
	forms := []string{
		secret,
		quoted,
		// The schema validator puts a value between single quotes.
		strings.NewReplacer(`\"`, `"`, `'`, `\'`).Replace(quoted),
		string(inJSON[1 : len(inJSON)-1]),
		base64.StdEncoding.EncodeToString([]byte(secret)),
	}
	for line := range strings.Lines(secret) {
		forms = append(forms, strings.TrimSpace(line))
	}
	return forms
}

func (s scrubber) text(text string) string { return s.replacer.Replace(text) }

// error returns a new error, so that the original cannot be unwrapped and printed.
func (s scrubber) error(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(s.text(err.Error()))
}

// leaves lists the strings and numbers in a tree of values, whose shape only the chart knows.
func leaves(tree any) []string {
	var found []string
	switch node := tree.(type) {
	case chart.Values:
		return leaves(slices.Collect(maps.Values(node)))
	case []any:
		for _, child := range node {
			found = append(found, leaves(child)...)
		}
	case string:
		found = []string{node}
	case float64:
		found = []string{fmt.Sprint(node), strconv.FormatFloat(node, 'f', -1, 64)}
	case int64:
		found = leaves(float64(node))
	}
	return found
}

// storedSecrets lists what may be secret in revisions that had write-only values: all that is not public now.
func storedSecrets(public chart.Values, revisions ...*helm.Revision) []string {
	known := sets.New(leaves(public)...)
	var secrets []string
	for _, revision := range revisions {
		if revision.Labels[labelSecrets] != "" {
			secrets = append(secrets, slices.DeleteFunc(leaves(revision.Config), known.Has)...)
		}
	}
	return secrets
}

// hidden scrubs the plan's own text, which has names and numbers but no values. So it looks
// only for what cannot be there by chance, and not for an old value of a key that is public.
func (p *preview) hidden() scrubber {
	const shortest = 6
	secrets := leaves(p.values.secret)
	for _, revision := range p.current.history {
		if revision.Labels[labelSecrets] != "" {
			secrets = append(secrets, privateLeaves(revision.Config, p.values.public, p.values.secret)...)
		}
	}
	return newScrubber(slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < shortest }))
}

// privateLeaves lists those of stored values whose keys are now secret or gone.
func privateLeaves(stored, public, secret chart.Values) (found []string) {
	for name, value := range stored {
		publicBelow, _ := public[name].(chart.Values)
		secretBelow, _ := secret[name].(chart.Values)
		if below, isMap := value.(chart.Values); isMap {
			found = append(found, privateLeaves(below, publicBelow, secretBelow)...)
		} else if public[name] == nil || secret[name] != nil {
			found = append(found, leaves(value)...)
		}
	}
	return found
}
