package limits_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/stretchr/testify/assert"

	"terraform.local/terraform-provider-upgrade/internal/provider/limits"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

func shorten(summary, detail string) *tfprotov6.Diagnostic {
	diagnostic := &tfprotov6.Diagnostic{Summary: summary, Detail: detail}
	limits.Shorten([]*tfprotov6.Diagnostic{diagnostic})
	return diagnostic
}

func TestShortenKeepsTheCauseTheRemedyAndWhatIsHeld(t *testing.T) {
	held := strings.Split(strings.Repeat("nœud w3 is cordoned,", 600)+"w4 too", ",")
	for name, c := range map[string]struct {
		input string
		most  int
	}{
		"quoted":     {fmt.Sprintf("%q", strings.Repeat(`日本 "語" `, 9000)), 400},
		"open quote": {`"` + strings.Repeat(`\" `, 9000), 400},
		"one word":   {strings.Repeat("日本語", 9000), 400},
		"many lines": {strings.Repeat("日本語\n", 90_000), 64 << 10},
	} {
		failure := step.Failure{Cause: errors.New("the value " + c.input + " is no good."), Remedy: "Give another.", Held: held}
		short := shorten("Invalid "+c.input, failure.Detail())
		cause, found := strings.CutSuffix(short.Detail, "\nGive another.\nStill held: "+strings.Join(held, "; ")+".")
		assert.True(t, found, name)
		assert.Less(t, len(cause), c.most, name)
		assert.Less(t, len(short.Summary), 400, name)
		assert.Regexp(t, `(?s)^the value .*\[… \d+ bytes left out …\].* is no good\.$`, cause, name)
		assert.True(t, utf8.ValidString(short.Summary+short.Detail), name)
	}
}

func TestShortenLeavesOrdinaryMessagesAlone(t *testing.T) {
	detail := strings.Repeat("PodDisruptionBudget \"core/upf\" allows 0 disruptions, which blocks `core/upf-7c9d-x2`.\n", 80) +
		"Order: " + strings.Repeat("workers-1234, ", 5000)
	assert.Equal(t, &tfprotov6.Diagnostic{Summary: "A pool will roll", Detail: detail}, shorten("A pool will roll", detail))
}
