package host

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	// DefaultTimeout bounds a Spec that sets no timeout.
	DefaultTimeout = 10 * time.Minute

	maxScriptBytes = 64 << 10
)

// Spec is a command as users write it.
type Spec struct {
	Run     string        `json:"run"`
	Timeout step.Duration `json:"timeout,omitzero"`
}

// Validate checks the Spec found at a dotted attribute path.
func (s Spec) Validate(path string) error {
	switch {
	case strings.TrimSpace(CleanScript(s.Run)) == "":
		return step.Invalid(path+".run", errors.New("the script is empty"))
	case strings.Contains(s.Run, "\x00"):
		return step.Invalid(path+".run", errors.New("the script holds a NUL character, which a shell cannot read"))
	case len(s.Run) > maxScriptBytes:
		return step.Invalid(path+".run", fmt.Errorf(
			"the script has %d bytes, and the limit is %d: install it on the host and call it", len(s.Run), maxScriptBytes))
	}
	return nil
}

// ValidateCommands checks the `commands` of a roll of hosts, of which those that are not set are nil.
func ValidateCommands(commands map[string]*Spec) error {
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(commands)) {
		if commands[name] != nil {
			problems = append(problems, commands[name].Validate("commands."+name))
		}
	}
	if commands["leave"] != nil && commands["rejoin"] == nil {
		problems = append(problems, step.Invalid("commands.rejoin", errors.New("`leave` is set, and nothing would bring a host back")))
	}
	return errors.Join(problems...)
}

// SetAmong returns those of the names whose commands are set.
func SetAmong(commands map[string]*Spec, names ...string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return commands[name] == nil })
}

// LongestTimeout is that of the commands that are set.
func LongestTimeout(commands map[string]*Spec) (longest time.Duration) {
	for _, command := range commands {
		if command != nil {
			longest = max(longest, command.Timeout.Or(DefaultTimeout))
		}
	}
	return longest
}

// Command returns the Spec as a command with the given environment.
func (s Spec) Command(env map[string]string) Command {
	return Command{Script: CleanScript(s.Run), Env: env, Timeout: s.Timeout.Or(DefaultTimeout)}
}

// windowsLineEnd also matches a line end that was converted twice.
var windowsLineEnd = regexp.MustCompile(`\r+\n`)

// CleanScript removes what editors on Windows add: a byte order mark and CRLF line ends.
func CleanScript(script string) string {
	return windowsLineEnd.ReplaceAllString(strings.TrimLeft(script, "\ufeff"), "\n")
}
