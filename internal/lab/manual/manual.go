// Package manual reads the guides, so that tests can run what they show.
package manual

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Root is the checkout, as seen from a package directly under internal.
const Root = "../.."

// Page is the code blocks of one guide.
type Page struct {
	// Configurations are its terraform blocks.
	Configurations []string
	// Commands are those of its console blocks.
	Commands []Command
}

// Command is a line that begins with "$ ", and the lines below it.
type Command struct{ Line, Output string }

var block = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")

// Guide reads docs/guides/NAME.md.
func Guide(t testing.TB, name string) Page {
	t.Helper()
	return Read(t, "docs/guides/"+name+".md")
}

// Read takes a path below Root.
func Read(t testing.TB, path string) (page Page) {
	t.Helper()
	text, err := os.ReadFile(Root + "/" + path)
	require.NoError(t, err)
	for _, match := range block.FindAllStringSubmatch(string(text), -1) {
		switch match[1] {
		case "terraform":
			page.Configurations = append(page.Configurations, match[2])
		case "console":
			for _, part := range strings.Split("\n"+match[2], "\n$ ")[1:] {
				line, output, _ := strings.Cut(part, "\n")
				page.Commands = append(page.Commands, Command{line, output})
			}
		}
	}
	require.NotEmpty(t, page.Commands, path)
	return page
}

// Fails reports whether the guide shows the command failing.
func (c Command) Fails() bool { return strings.Contains(c.Output, "Error: ") }

// varying matches what differs from run to run: dates, times, durations, IDs and the ends of pods' names.
var varying = regexp.MustCompile(`\d{4}-\d\d-\d\d(T[\d:+Z-]+)?|\d\d:\d\d:\d\d(\.\d+)?|\b(\d+m)?\d+[sm]\b|\b[0-9a-f]{8,}\b|-[a-z0-9]{8,10}-[a-z0-9]{5}\b`)

func steady(text string) string {
	return varying.ReplaceAllString(strings.Join(strings.Fields(text), " "), "#")
}

// AssertPrinted fails unless the real output has each line of the guide's, in order. A line may skip text with "...".
// Where lines break does not count, since Terraform wraps them.
func (c Command) AssertPrinted(t testing.TB, output string) bool {
	t.Helper()
	rest := steady(output)
	for part := range strings.SplitSeq(strings.ReplaceAll(c.Output, "...", "\n"), "\n") {
		var found bool
		if _, rest, found = strings.Cut(rest, steady(part)); !found {
			return assert.Failf(t, "The guide shows what was not printed", "$ %s\nlacks %q:\n%s", c.Line, part, output)
		}
	}
	return true
}
