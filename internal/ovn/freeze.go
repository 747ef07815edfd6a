package ovn

import (
	"context"
	"fmt"
	"sync"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
)

// frozen has the chassis that ignore a new central until their turn. A rebuild of the same release freezes none.
func (s *observation) frozen() map[string]bool {
	names := map[string]bool{}
	for _, c := range s.chassis {
		if s.policy.Order == CentralFirst && c.release() != s.policy.target() {
			names[c.name] = true
		}
	}
	return names
}

func (s *observation) freezePreview(batchSize int) string {
	count := len(s.frozen())
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("\nOnce central is upgraded, %d chassis are frozen, and wait their turn %d at a time. Traffic goes on, "+
		"but a new port on one stays down until then. A larger max_unavailable shortens that.", count, min(batchSize, count))
}

// timeFreeze runs the roll, and reports how long its last chassis was frozen, counting any time between applies.
func (c Chassis) timeFreeze(ctx context.Context, s *observation, roll rollout.Roll) error {
	since, frozen, work := s.record.FrozenSince, s.frozen(), roll.Work
	var mutex sync.Mutex
	var longest string
	roll.Work = func(ctx context.Context, unit rollout.Unit) error {
		err := work(ctx, unit)
		if mutex.Lock(); err == nil && frozen[unit.Name] {
			longest = fmt.Sprintf("the longest freeze was %s, on %s", time.Since(since).Round(time.Second), unit.Name)
		}
		mutex.Unlock()
		return err
	}
	if err := roll.Run(ctx); err != nil || since.IsZero() {
		return err
	}
	if longest != "" {
		progress.Finding(ctx, longest)
	}
	return c.record.Edit(ctx, func(r *record) { r.FrozenSince = time.Time{} })
}
