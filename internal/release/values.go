package release

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/strvals"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"terraform.local/terraform-provider-upgrade/internal/release/chart"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// maxValuesSize limits the text of each attribute. A whole compressed release must fit in a Secret of 1 MiB.
const maxValuesSize = 4 << 20

// maxSetItems limits the lists that the keys of `set` make. Helm fills a list up to the index that a key names.
const maxSetItems = 100_000

// values is a Spec's values, parsed.
type values struct {
	// public is `values` under `set`.
	public chart.Values
	secret chart.Values
}

// all is what Helm is given.
func (v values) all() chart.Values { return loader.MergeMaps(v.public, v.secret) }

func (s Spec) values() (values, error) {
	public, err := mergeDocuments("values", s.Values, func(err error) error { return err })
	if err != nil {
		return values{}, err
	}
	if err := applySet(public, s.Set); err != nil {
		return values{}, step.Invalid("set", err)
	}
	secret, err := mergeDocuments("values_wo", s.SecretValues, func(error) error {
		return errors.New("the parser's message is withheld, since it may quote a secret")
	})
	return values{public: public, secret: secret}, err
}

func mergeDocuments(attribute string, documents []string, explain func(error) error) (chart.Values, error) {
	merged, size := chart.Values{}, 0
	for i, document := range documents {
		if size += len(document); size > maxValuesSize {
			return nil, step.Invalid(attribute, fmt.Errorf("it is larger than the limit of %d MiB", maxValuesSize>>20))
		}
		parsed, err := loader.LoadValues(strings.NewReader(strings.TrimPrefix(document, "\ufeff")))
		if err != nil {
			return nil, step.Invalid(attribute, fmt.Errorf(
				"%s[%d] is not the text of a YAML map, as file() or yamlencode() gives: %w", attribute, i, explain(err)))
		}
		merged = loader.MergeMaps(merged, parsed)
	}
	return merged, nil
}

// literal escapes what `helm --set` would read as syntax in a value.
var literal = strings.NewReplacer(`\`, `\\`, `,`, `\,`, `{`, `\{`)

// applySet does as `helm --set` does for each key in order, except that a value is never split or unescaped.
func applySet(into chart.Values, set map[string]string) error {
	if items := listItems(set); items > maxSetItems {
		return fmt.Errorf("its indexes make %d list items, and the limit is %d", items, maxSetItems)
	}
	size := 0
	for _, key := range slices.Sorted(maps.Keys(set)) {
		if size += len(key) + len(set[key]); size > maxValuesSize {
			return fmt.Errorf("it is larger than the limit of %d MiB", maxValuesSize>>20)
		}
		if !setKey.MatchString(key) {
			return fmt.Errorf(`key %.80q is not a path such as "image.tag" or "ports[0].name"`, key)
		}
		if err := strvals.ParseInto(key+"="+literal.Replace(set[key]), into); err != nil {
			return fmt.Errorf("key %.80q does not fit the values before it: %w", key, err)
		}
	}
	return nil
}

// listIndex leaves a longer number to Helm, which refuses it.
var listIndex = regexp.MustCompile(`\[0*([0-9]{1,5})\]`)

// listItems adds up the lengths of the lists that the keys index.
func listItems(set map[string]string) (items int) {
	lengths := map[string]int{}
	for key := range set {
		for _, at := range listIndex.FindAllStringSubmatchIndex(key, -1) {
			index, _ := strconv.Atoi(key[at[2]:at[3]]) // These are a few digits.
			list := key[:at[0]]
			growth := max(index+1-lengths[list], 0)
			lengths[list] += growth
			items += growth
		}
	}
	return items
}

// setKey is names joined by dots, each with any list indexes. Helm drops or misreads other keys without a word.
var setKey = func() *regexp.Regexp {
	const segment = `(?:[^\\.,=\[\s]|\\.)+(?:\[[0-9]+\])*`
	return regexp.MustCompile(`^` + segment + `(?:\.` + segment + `)*$`)
}()

// sameValues compares values with those that a revision stores, which have been through JSON.
func sameValues(wanted, stored chart.Values) (bool, error) {
	encoded, err := json.Marshal(wanted)
	if err != nil {
		return false, err
	}
	var decoded chart.Values
	if err := json.Unmarshal(encoded, &decoded); err != nil {
		return false, err
	}
	return maps.EqualFunc(decoded, stored, reflect.DeepEqual), nil
}

// droppedValues lists the keys of a revision's values that wanted lacks.
func droppedValues(stored, wanted chart.Values) (keys []string) {
	for _, name := range slices.Sorted(maps.Keys(stored)) {
		replacement, given := wanted[name]
		key := strings.ReplaceAll(name, ".", `\.`)
		storedBelow, _ := stored[name].(chart.Values)
		wantedBelow, isMap := replacement.(chart.Values)
		switch {
		case storedBelow != nil && (isMap || !given):
			for _, below := range droppedValues(storedBelow, wantedBelow) {
				keys = append(keys, key+"."+below)
			}
		case !given:
			keys = append(keys, key)
		}
	}
	return keys
}

// withIntegers gives stored values their whole numbers back as `helm --set` makes them.
func withIntegers(stored chart.Values) chart.Values {
	values := chart.Values{}
	encoded, _ := json.Marshal(stored) //nolint:errchkjson // They came from JSON.
	_ = utiljson.Unmarshal(encoded, &values)
	return values
}
