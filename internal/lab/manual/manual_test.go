package manual_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform.local/terraform-provider-upgrade/internal/lab/manual"
)

// quiet keeps a failure that is meant from failing the test.
type quiet struct{ testing.TB }

func (quiet) Errorf(string, ...any) {}

func TestAGuideMayShortenOutputAndNotChangeIt(t *testing.T) {
	const printed = "09:01:02 w1: draining web-5d4f8c7b9-x2k9p\nOrder: w1, w2,\none at a time.\n3 added in 12s"
	for shown, agrees := range map[string]bool{
		"Order: w1, w2, one at a time.":                            true,
		"11:30:00 w1: draining web-68b7d9c4f5-abcde\n...\n3 added": true,
		"Order: ... at a time.\n3 added in 1m2s":                   true,
		"Order: w2, w1, one at a time.":                            false,
		"3 added\nOrder":                                           false,
		"4 added":                                                  false,
	} {
		assert.Equal(t, agrees, manual.Command{Output: shown}.AssertPrinted(quiet{t}, printed), shown)
	}
}
