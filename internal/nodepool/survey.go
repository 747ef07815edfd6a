package nodepool

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
)

// survey sorts a cluster's nodes by their part in a pool, at one moment. Each
// list is in order of name, and no node is in two.
type survey struct {
	pool   *Pool
	record record.Record
	// mayLag means that a node can be missing because it is new.
	mayLag bool

	members  record.Nodes
	surge    record.Nodes
	spares   record.Nodes
	excluded record.Nodes
	// strays have our marks, and have since left the pool.
	strays record.Nodes
}

// survey reads the API server itself, so it shows every earlier write.
func (p *Pool) survey(ctx context.Context) (*survey, error) {
	var current record.Record
	if !p.foreign {
		var err error
		if current, err = p.store.Load(ctx); err != nil {
			return nil, err
		}
	}
	var list *corev1.NodeList
	if err := kube.Retry(ctx, func() (err error) {
		list, err = p.cluster.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
		return err
	}); err != nil {
		return nil, fmt.Errorf("list the nodes: %w", err)
	}
	nodes := make([]*corev1.Node, len(list.Items))
	for i := range list.Items {
		nodes[i] = &list.Items[i]
	}
	return p.classify(current, nodes)
}

// glance is a survey from memory, which may lag.
func (p *Pool) glance(view *kube.View) (*survey, error) {
	s, err := p.classify(p.store.Latest(), kube.Listed(view.Nodes.List(labels.Everything())))
	if err == nil {
		s.mayLag = true
	}
	return s, err
}

func (p *Pool) classify(r record.Record, nodes []*corev1.Node) (*survey, error) {
	slices.SortFunc(nodes, func(a, b *corev1.Node) int { return strings.Compare(a.Name, b.Name) })
	selector, standby := labels.SelectorFromSet(p.target.NodeSelector), p.target.Standby()
	s := &survey{pool: p, record: r}
	for _, node := range nodes {
		_, inFlight := r.UnitOf(node)
		isSurge := r.SurgeStateOf(node) != ""
		belongs := inFlight || isSurge || selector.Matches(labels.Set(node.Labels))
		m, err := record.ReadMarks(node)
		switch {
		case !belongs:
			if err == nil && m.Member.Pool == p.target.PoolID {
				s.strays = append(s.strays, m)
			}
		case err != nil:
			return nil, err
		case p.target.Excludes(node.Name):
			s.excluded = append(s.excluded, m)
		case isSurge:
			s.surge = append(s.surge, m)
		case standby != nil && standby.Selects(node) && node.Spec.Unschedulable && !m.Hold.Cordon:
			s.spares = append(s.spares, m)
		default:
			s.members = append(s.members, m)
		}
	}
	return s, nil
}

// all returns every node that has, or could have, a mark of this pool's.
func (s *survey) all() record.Nodes {
	return slices.Concat(s.members, s.surge, s.spares, s.excluded, s.strays)
}

// size is the number of nodes to which the limits apply. A roll keeps the size
// that it began with, so that losing a node does not lower the floor.
func (s *survey) size() int {
	if s.record.Roll == nil {
		return len(s.members)
	}
	size := 0
	for name := range s.record.Roll.Members {
		if !s.pool.target.Excludes(name) {
			size++
		}
	}
	return size
}

func (s *survey) limits() (surge, unavailable int) { return s.pool.target.Limits(s.size()) }

// floor is the fewest nodes that may be available.
func (s *survey) floor() int {
	_, unavailable := s.limits()
	return s.size() - unavailable
}

func (s *survey) inFlight(node record.Node) bool {
	_, ok := s.record.UnitOf(node.Node)
	return ok
}

func (s *survey) unproven(node record.Node) bool {
	return len(s.pool.unproven(node)) > 0
}

func (p *Pool) unproven(node record.Node) []nodeconfig.Change {
	return p.target.Config.After(node.Member.Written).Unproven(node.Node, node.Member.Proven)
}

// outdated returns the members that lack the proof of a change.
func (s *survey) outdated() record.Nodes { return s.members.Where(s.unproven) }

// undone describes what keeps the pool's members from being up to date.
func (s *survey) undone() []string {
	var lines []string
	for _, node := range s.members {
		var faults []string
		if s.inFlight(node) {
			faults = append(faults, "its change was interrupted")
		}
		for _, change := range s.pool.unproven(node) {
			faults = append(faults, change.Name+" is not proven")
		}
		if faults = append(faults, s.pool.target.Config.Shortfalls(node.Node)...); len(faults) > 0 {
			lines = append(lines, "node "+node.Name+": "+strings.Join(faults, "; "))
		}
	}
	return lines
}
