package nodeconfig

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/host"
)

func TestOnlyACheckThatRanToItsEndHasAnswered(t *testing.T) {
	for check, want := range map[string]struct{ absent, err string }{
		"true":                            {},
		"trap 'echo bye' EXIT; exec true": {},
		"# Nothing to check.":             {},
		"echo old; exit 2":                {absent: "exit status 2: old"},
		"yes | head -c 3000000; exit 3":   {absent: "exit status 3"},
		"not-installed-yet --version":     {absent: "exit status 127"},
		"if true; then echo":              {err: "Cannot run a check on node w3"},
		"sh -c 'kill -KILL $$'":           {err: "it gave no answer: exit status 137"},
	} {
		absent, err := Change{Script: Script{Check: check}}.Inspect(t.Context(), host.Local{}, map[string]string{"UPGRADE_NODE": "w3"})
		for text, got := range map[*string]error{&want.absent: absent, &want.err: err} {
			if *text == "" {
				assert.NoError(t, got, check)
			} else {
				assert.ErrorContains(t, got, *text, check)
			}
		}
	}
}

func TestABuiltInCheckThatBreaksIsNoAnswer(t *testing.T) {
	j := newJail(t)
	const pinned = `"kernel": {"version": "5.14"}`
	j.converge(pinned)
	j.write("usr/local/bin/grubby", "#!/bin/sh\necho cannot read grubenv >&2; exit 1\n")
	absent, err := j.inspect(pinned)
	require.NoError(t, absent)
	require.ErrorContains(t, err, "it gave no answer: exit status 1: cannot read grubenv")
}
