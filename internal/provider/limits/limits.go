// Package limits bounds what a configuration may hold, and what a diagnostic may quote.
package limits

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform.local/terraform-provider-upgrade/internal/cadence"
	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
	"terraform.local/terraform-provider-upgrade/internal/step"
	"terraform.local/terraform-provider-upgrade/internal/window"
)

// templates/guides/limits.md.tmpl states these.
const (
	keyBytes      = 1 << 10
	textBytes     = 64 << 10
	documentBytes = 4 << 20
	maxEntries    = 10_000

	// These hold for an attribute with all that is nested in it.
	bytesInAll   = 64 << 20
	entriesInAll = 100_000
)

// limit is how an attribute differs from the limits above.
type limit struct {
	// bytes is for a string, or for each string of a collection.
	bytes      int
	bytesInAll int
	entries    int
	remedy     string
}

var (
	document   = limit{bytes: documentBytes}
	helmValues = limit{bytes: documentBytes, bytesInAll: documentBytes}
	script     = limit{remedy: "Install the script where it runs, and call it."}
)

// byName holds for an attribute of that name at any depth of any block.
var byName = map[string]limit{
	// The framework compares each element of a set with every other.
	"after": {bytes: documentBytes, entries: 2000},

	"args":                      document,
	"ca_certificate":            document,
	"client_certificate":        document,
	"cluster_ca_certificate":    document,
	"config_raw":                {bytes: bytesInAll},
	"deployment":                document,
	"endoflife_json":            document,
	"env":                       document,
	"host_key":                  document,
	"nodepool":                  document,
	"repository_ca_certificate": document,
	"values_wo_version":         document,

	"set":       helmValues,
	"values":    helmValues,
	"values_wo": helmValues,

	"check": script,
	"run":   script,

	// The domains refuse these too, but only after the framework has been through every entry.
	"body_matches":        {bytes: health.MaxPatternBytes},
	"bundles":             {entries: cadence.MaxBundles},
	"checks":              {entries: health.MaxChecks},
	"maintenance_windows": {entries: window.MaxWindows},
	"waves":               {entries: rollout.MaxWaves},
	"releases":            {entries: cadence.MaxReleases},
}

// Check refuses each attribute of a block that is too large, and quotes no value.
// What is not yet known passes: Terraform validates again once it is.
func Check(block tftypes.Value) error {
	var attributes map[string]tftypes.Value
	if err := block.As(&attributes); err != nil {
		return err
	}
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		_, err := byName[name].measure(name, attributes[name])
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}

// size counts the bytes of strings and keys, and the entries of collections.
type size struct{ bytes, entries int }

// measure stops at the first part of a value that is too large.
func (l limit) measure(path string, value tftypes.Value) (size, error) {
	if !value.IsKnown() || value.IsNull() {
		return size{}, nil
	}
	var total size
	var err error
	switch value.Type().(type) {
	case tftypes.Object:
		total, err = measureObject(path, value)
	case tftypes.Map:
		total, err = l.measureMap(path, value)
	case tftypes.List, tftypes.Set, tftypes.Tuple:
		total, err = l.measureList(path, value)
	default:
		return l.measureText(path, value)
	}
	return total, cmp.Or(err,
		l.refuse(path, "it has %d bytes in all", total.bytes, cmp.Or(l.bytesInAll, bytesInAll)),
		l.refuse(path, "it has %d entries in all", total.entries, entriesInAll))
}

func (l limit) measureText(path string, value tftypes.Value) (size, error) {
	if !value.Type().Is(tftypes.String) {
		return size{}, nil
	}
	var text string
	err := value.As(&text)
	return size{bytes: len(text)}, cmp.Or(err, l.refuse(path, "it has %d bytes", len(text), cmp.Or(l.bytes, textBytes)))
}

func measureObject(path string, value tftypes.Value) (total size, err error) {
	var attributes map[string]tftypes.Value
	if err := value.As(&attributes); err != nil {
		return total, err
	}
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		if err := total.add(byName[name].measure(path+"."+name, attributes[name])); err != nil {
			return total, err
		}
	}
	return total, nil
}

func (l limit) measureMap(path string, value tftypes.Value) (total size, err error) {
	var elements map[string]tftypes.Value
	err = value.As(&elements)
	if err := cmp.Or(err, total.add(l.count(path, len(elements)))); err != nil {
		return total, err
	}
	for _, key := range slices.Sorted(maps.Keys(elements)) {
		if err := l.refuse(path, "a key has %d bytes", len(key), keyBytes); err != nil {
			return total, err
		}
		total.bytes += len(key)
		if err := total.add(l.measure(path+"."+key, elements[key])); err != nil {
			return total, err
		}
	}
	return total, nil
}

func (l limit) measureList(path string, value tftypes.Value) (total size, err error) {
	var elements []tftypes.Value
	err = value.As(&elements)
	if err := cmp.Or(err, total.add(l.count(path, len(elements)))); err != nil {
		return total, err
	}
	for i, element := range elements {
		if err := total.add(l.measure(fmt.Sprintf("%s[%d]", path, i), element)); err != nil {
			return total, err
		}
	}
	return total, nil
}

func (l limit) count(path string, entries int) (size, error) {
	return size{entries: entries}, l.refuse(path, "it has %d entries", entries, cmp.Or(l.entries, maxEntries))
}

// add passes on the error of the measurement.
func (s *size) add(part size, err error) error {
	s.bytes += part.bytes
	s.entries += part.entries
	return err
}

// refuse is nil for an amount that is at most the limit.
func (l limit) refuse(path, format string, amount, most int) error {
	if amount <= most {
		return nil
	}
	return &step.Failure{Summary: "Invalid " + path, Cause: fmt.Errorf(format+", and the limit is %d", amount, most), Remedy: l.remedy}
}
