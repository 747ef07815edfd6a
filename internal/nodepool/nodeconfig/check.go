package nodeconfig

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/installer"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	// answered ends the output of a check that ran. An exit status alone may be
	// that of whatever should have started it: nsenter, sudo or a login shell.
	answered = "terraform-provider-upgrade: the check has answered"
	// checkEnd withholds that from a check that was killed, or that the shell cannot parse.
	checkEnd = `
(eval "$upgrade_check")
upgrade_status=$?
case $upgrade_status in
2) sh -nc "$upgrade_check" 2>/dev/null || exit 126 ;;
137 | 143) exit "$upgrade_status" ;;
esac
printf '\n%s\n' '` + answered + `'
exit "$upgrade_status"`

	// A shell gives these for what it cannot execute, and cannot find.
	cannotExecuteExitCode = 126
	notFoundExitCode      = 127
)

// Checkable reports whether a node can be asked if it has the change.
func (c Change) Checkable() bool { return c.Check != "" }

// Inspect runs the check of a Checkable change. Absent says why the node lacks
// the change. An error means that there was no answer, which is no ground for a drain.
func (c Change) Inspect(ctx context.Context, node host.Host, env map[string]string) (absent, err error) {
	script := "upgrade_check=" + shellescape.Quote(host.CleanScript(c.Check)) + checkEnd
	result, err := node.Run(ctx, host.Spec{Run: script, Timeout: c.Timeout}.Command(env))
	if err == nil {
		absent, err = c.judge(result, env["UPGRADE_NODE"])
	}
	if err != nil {
		return nil, fmt.Errorf("the check of %s: %w", c.Name, err)
	}
	return absent, nil
}

func (c Change) judge(result host.Result, node string) (absent, err error) {
	before, after, ran := strings.Cut(result.Stdout, answered)
	result.Stdout = strings.TrimSpace(before + after)
	switch code := result.ExitCode; {
	case errors.Is(result.Err(), host.ErrTimedOut):
		return nil, result.Err()
	case ran && (c.Kind == "" || code == 0):
		return result.Err(), nil
	case ran && code == lackingExitCode:
		return errors.New(result.Stdout), nil
	case ran && code == transientExitCode && result.Stdout == "":
		return ErrTransient, nil
	case ran && code == transientExitCode:
		return fmt.Errorf("%w: %s", ErrTransient, result.Stdout), nil
	case ran && code == installer.RefusedExitCode:
		return nil, &step.Failure{Summary: "Cannot use " + c.Name + " on node " + node, Cause: errors.New(strings.TrimSpace(result.Stderr))}
	case code == cannotExecuteExitCode || code == notFoundExitCode:
		return nil, &step.Failure{Summary: "Cannot run a check on node " + node, Cause: result.Err()}
	default:
		return nil, fmt.Errorf("it gave no answer: %w", cmp.Or(result.Err(), errors.New("its output was cut short")))
	}
}
