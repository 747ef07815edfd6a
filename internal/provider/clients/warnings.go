package clients

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"terraform.local/terraform-provider-upgrade/internal/parent"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// shownFile is in Terraform's own directory. It has the identity of the last apply, and then a digest of each step and each warning of its plan.
const shownFile = "terraform-provider-upgrade.warnings"

var shownMutex sync.Mutex

// Unshown drops the warnings of a step's plan when Terraform asks for that plan a second time, just before it applies the
// step: it would print them once the work is done. The request does not say which time it is. name tells the step from others.
func (s *Set) Unshown(name string, warnings []step.Warning) []step.Warning {
	applies, savedPlan := parent.Own().Applies()
	identity, err := parent.Own().Identity()
	switch {
	case savedPlan:
		return nil
	case !applies || err != nil:
		return warnings
	}
	// The plan and the apply each have a provider process of their own.
	shownMutex.Lock()
	defer shownMutex.Unlock()
	path := filepath.Join(cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform"), shownFile)
	content, _ := os.ReadFile(path) //nolint:gosec // Without the file, a warning only shows twice.
	shown := strings.Fields(string(content))
	if len(shown) == 0 || shown[0] != identity {
		shown = []string{identity}
	}
	wasShown := func(words ...string) bool {
		digest := fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", words)))
		seen := slices.Contains(shown, digest)
		shown = append(shown, digest)
		return seen
	}
	// After an earlier step has run, the words may differ.
	if wasShown(name) && s.applying.Load() {
		return nil
	}
	warnings = slices.DeleteFunc(slices.Clone(warnings), func(warning step.Warning) bool { return wasShown(name, warning.Summary, warning.Detail) })
	_ = os.WriteFile(path, []byte(strings.Join(shown, "\n")), 0o600) //nolint:gosec // As above.
	return warnings
}

// BeginApply notes that the plan is over.
func (s *Set) BeginApply() {
	s.Planned.Forget()
	s.applying.Store(true)
}
