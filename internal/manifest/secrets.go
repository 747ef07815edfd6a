package manifest

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
)

// Secrets lists the values that the Secrets among the objects hold.
func (o Objects) Secrets() (values []string) {
	for key, object := range o {
		if key.isSecret() {
			values = slices.AppendSeq(values, maps.Values(secretData(object)))
		}
	}
	return values
}

func secretData(secret *Object) map[string]string {
	data := map[string]string{}
	encoded, _ := Field(secret, "data").(map[string]any)
	for key, value := range encoded {
		decoded, _ := base64.StdEncoding.DecodeString(fmt.Sprint(value)) // The API server refuses the rest.
		data[key] = string(decoded)
	}
	plain, _ := Field(secret, "stringData").(map[string]any)
	for key, value := range plain {
		data[key] = fmt.Sprint(value)
	}
	return data
}

// ChangedSecretKeys names the entries of a Secret that are added, changed or removed. Other kinds have none.
func ChangedSecretKeys(key Key, before, after *Object) []string {
	if !key.isSecret() {
		return nil
	}
	old, wanted := secretData(before), secretData(after)
	all := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(wanted)))))
	return slices.DeleteFunc(all, func(name string) bool { return old[name] == wanted[name] })
}

// OverwrittenEntries names the entries of a Secret that someone has changed since it was stored, and that
// wanted sets through stringData, which conflicts with no manager.
func OverwrittenEntries(key Key, stored, live, wanted *Object) []string {
	plain, _ := Field(wanted, "stringData").(map[string]any)
	edited := ChangedSecretKeys(key, stored, live)
	return slices.DeleteFunc(ChangedSecretKeys(key, live, wanted), func(name string) bool {
		return live == nil || plain[name] == nil || !slices.Contains(edited, name)
	})
}
