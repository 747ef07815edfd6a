package health_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/health"
)

func matching(pattern string, checks int) health.Spec {
	spec := health.Spec{Checks: map[string]health.CheckSpec{}}
	for i := range checks {
		spec.Checks[strconv.Itoa(i)] = health.CheckSpec{HTTP: &health.HTTP{Endpoint: health.Endpoint{URL: "http://127.0.0.1"}, BodyMatches: pattern}}
	}
	return spec
}

func TestPatternsHaveLimits(t *testing.T) {
	for _, c := range []struct {
		pattern string
		checks  int
		want    string
	}{
		{strings.Repeat("a", 20_000), 1, `body_matches: it has 20000 bytes, and the limit is 16384`},
		{strings.Repeat("a{1000}", 2000), 1, `body_matches: .* size of \d+, and the limit is 100000`},
		{"(" + strings.Repeat("abcd", 100) + "){1000,}", 1, `body_matches: .* size of \d+, and the limit is 100000`},
		{strings.Repeat(`\pL`, 5000), 1, `body_matches: .* size of \d+, and the limit is 100000`},
		{strings.Repeat("a{1000}", 20), 1000, `^Invalid health.checks: .* size of \d+.*, and the limit is 1000000`},
		{"(" + strings.Repeat("a\n", 5000), 1, `body_matches: .*missing closing \)`},
	} {
		err := matching(c.pattern, c.checks).Validate()
		require.Error(t, err, c.want)
		require.Less(t, len(err.Error()), 300, c.want)
		assert.Regexp(t, c.want, err.Error())
	}
	assert.NoError(t, matching(`(?s)"status":\s*"(ok|up)".{0,100}ready`, 1000).Validate())
	assert.NoError(t, matching(strings.Repeat("host.example|", 1000)+`\pL{1,255}.{0,1000}`, 10).Validate())
}
