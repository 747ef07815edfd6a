package kubeversion

import (
	"fmt"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

// SmallestSafe is the fewest members of which etcd can do without one.
const SmallestSafe = 3

// Quorum says of each voting member of etcd whether it is healthy.
type Quorum map[string]bool

// Obstacle says what to wait for before a member is taken, or nothing. It goes by the others alone, since a member that
// looks unhealthy may still vote. Below SmallestSafe there is no way round an interruption, so it is enough that they are healthy.
func (q Quorum) Obstacle(member string) (waitingFor string) {
	var down []string
	for name, healthy := range q {
		if !healthy && name != member {
			down = append(down, name)
		}
	}
	if _, votes := q[member]; !votes || len(down) == 0 || len(q)-len(down)-1 > len(q)/2 {
		return ""
	}
	return fmt.Sprintf("etcd to be able to spare %s (of its %d members, not healthy: %s)", member, len(q), step.Names(down))
}
