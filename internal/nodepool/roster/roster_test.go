package roster_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// newTarget requires one script, which differs with the version. Edit may be nil.
func newTarget(version int, edit func(*policy.Policy)) *policy.Target {
	declared := policy.Policy{
		Name: "workers", NodeSelector: map[string]string{"pool": "workers"}, NodeAccess: &policy.Access{SSH: &policy.SSHAccess{}},
		Scaler:       &policy.Scaler{Standby: &policy.Standby{NodeSelector: map[string]string{"spare": "true"}}},
		Requirements: map[string]nodeconfig.Requirement{"upf": {Scripts: map[string]nodeconfig.Script{"install": {Run: fmt.Sprint("install ", version)}}}},
	}
	if edit != nil {
		edit(&declared)
	}
	return must(policy.Parse(must(declared.Encode())))
}

type trait = func(*corev1.Node)

func newNode(name string, traits ...trait) *corev1.Node {
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(name), Labels: map[string]string{"pool": "workers"}},
		Status:     corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}},
	}
	for _, give := range traits {
		give(node)
	}
	return node
}

func mark(edit func(*record.Node)) trait {
	return func(node *corev1.Node) { must(record.EditMarks(node, edit)) }
}

func proven(version int) trait {
	return mark(func(node *record.Node) { node.MarkProven(newTarget(version, nil)) })
}

var ourCordon = mark((*record.Node).Cordon)

func theirCordon(node *corev1.Node) { node.Spec.Unschedulable = true }
func notReady(node *corev1.Node)    { node.Status.Conditions[0].Status = corev1.ConditionUnknown }
func elsewhere(node *corev1.Node)   { node.Labels["pool"] = "other" }
func spare(node *corev1.Node)       { node.Labels["spare"] = "true" }

func isSpare(node *corev1.Node) bool { return node.Labels["spare"] == "true" }

// recordOf has a roll, in which w may be a unit and a surge node.
func recordOf(unit *record.Unit, state record.SurgeState) record.Record {
	rec := record.Record{Roll: &record.Roll{}}
	if unit != nil {
		rec.EditUnit(newNode("w"), func(u *record.Unit) { u.Touched = unit.Touched })
	}
	if state != "" {
		rec.SetSurgeState(newNode("w"), state)
	}
	return rec
}

func TestEachNodeHasOneRole(t *testing.T) {
	t.Parallel()
	replaced := func(node *corev1.Node) { node.UID = "another" }
	for name, test := range map[string]struct {
		node *corev1.Node
		rec  record.Record
		role string
	}{
		"selected":                      {node: newNode("w"), role: "member"},
		"cordoned by a person":          {node: newNode("w", theirCordon), role: "member"},
		"not selected":                  {node: newNode("w", elsewhere)},
		"no longer selected":            {node: newNode("w", proven(1), elsewhere), role: "stray"},
		"relabelled while in flight":    {node: newNode("w", proven(1), elsewhere), rec: recordOf(&record.Unit{}, ""), role: "member"},
		"a cordoned spare":              {node: newNode("w", spare, theirCordon), role: "spare"},
		"a spare in service":            {node: newNode("w", spare), role: "member"},
		"a spare that we cordoned":      {node: newNode("w", spare, ourCordon), role: "member"},
		"a borrowed spare":              {node: newNode("w", spare, theirCordon), rec: recordOf(nil, record.SurgeAdded), role: "surge"},
		"the heir of a surge node":      {node: newNode("w", replaced), rec: recordOf(nil, record.SurgeServing), role: "member"},
		"excluded":                      {node: newNode("dead", spare, theirCordon), role: "excluded"},
		"excluded, and in another pool": {node: newNode("dead", elsewhere)},
	} {
		target := newTarget(2, func(p *policy.Policy) { p.Exclude = map[string]string{"dead": "disk failed"} })
		now := must(roster.New(target, test.rec, []*corev1.Node{test.node}, isSpare))
		var roles []string
		for role, nodes := range map[string]record.Nodes{"member": now.Members, "surge": now.Surge, "spare": now.Spares, "excluded": now.Excluded, "stray": now.Strays} {
			for range nodes {
				roles = append(roles, role)
			}
		}
		assert.Equal(t, test.role, strings.Join(roles, " "), name)
	}
}

func TestTheFactsOfANode(t *testing.T) {
	t.Parallel()
	const load, available, extra = 1, 2, 4
	untouched, touched := recordOf(&record.Unit{}, ""), recordOf(&record.Unit{Touched: true}, "")
	for name, test := range map[string]struct {
		node     *corev1.Node
		rec      record.Record
		pods     bool
		progress rollout.Progress
		facts    int
	}{
		"outdated":                   {node: newNode("w"), progress: rollout.Behind, facts: load | available},
		"outdated and down":          {node: newNode("w", notReady), progress: rollout.Behind, facts: load},
		"cordoned by a person":       {node: newNode("w", theirCordon), progress: rollout.Behind, facts: load},
		"up to date":                 {node: newNode("w", proven(2)), progress: rollout.Done, facts: load | available},
		"up to date and down":        {node: newNode("w", proven(2), notReady), progress: rollout.Done, facts: load},
		"cordoned, and unchanged":    {node: newNode("w", ourCordon), rec: untouched, progress: rollout.Begun, facts: load},
		"half changed and empty":     {node: newNode("w", ourCordon), rec: touched, progress: rollout.Begun},
		"half changed, with pods":    {node: newNode("w", ourCordon), rec: touched, pods: true, progress: rollout.Begun, facts: load},
		"awaiting health":            {node: newNode("w", proven(2)), rec: touched, progress: rollout.OnTrial, facts: load | available},
		"reverted while it serves":   {node: newNode("w", proven(3)), rec: touched, progress: rollout.Begun, facts: load | available},
		"a new surge node":           {node: newNode("w", ourCordon), rec: recordOf(nil, record.SurgeAdded), progress: rollout.Behind, facts: extra},
		"a surge node that got pods": {node: newNode("w", ourCordon), rec: recordOf(nil, record.SurgeAdded), pods: true, progress: rollout.Behind, facts: load | extra},
		"a surge node in service":    {node: newNode("w", proven(2)), rec: recordOf(nil, record.SurgeServing), progress: rollout.Done, facts: load | available},
	} {
		now := must(roster.New(newTarget(2, nil), test.rec, []*corev1.Node{test.node, newNode("outdated")}, isSpare))
		want := rollout.Unit{Name: "w", Progress: test.progress, CarriesLoad: test.facts&load != 0, Available: test.facts&available != 0, Extra: test.facts&extra != 0}
		assert.Contains(t, now.Updates(func(string) bool { return test.pods }), want, name)
	}
}

func TestTheFloorKeepsTheSizeWithWhichTheRollBegan(t *testing.T) {
	t.Parallel()
	began := record.Record{Roll: &record.Roll{Members: map[string]types.UID{"a": "a", "b": "b", "c": "c", "lost": "lost"}}}
	for name, test := range map[string]struct {
		rec                          record.Record
		surge, unavailable, excluded string
		floor, batch, lacking        int
	}{
		"at rest":                   {floor: 2, batch: 1},
		"after losing a node":       {rec: began, floor: 3, batch: 1},
		"with the lost excluded":    {rec: began, excluded: "lost", floor: 2, batch: 1},
		"with a surge":              {surge: "2", floor: 3, batch: 2, lacking: 2},
		"with percentages, rounded": {surge: "50%", unavailable: "50%", floor: 2, batch: 3, lacking: 2},
	} {
		target := newTarget(2, func(p *policy.Policy) {
			p.MaxSurge, p.MaxUnavailable = test.surge, test.unavailable
			if test.excluded != "" {
				p.Exclude = map[string]string{test.excluded: "gone"}
			}
		})
		now := must(roster.New(target, test.rec, []*corev1.Node{newNode("c"), newNode("a"), newNode("b")}, isSpare))
		require.Equal(t, []string{"a", "b", "c"}, now.Work().Names(), name)
		assert.Equal(t, []int{test.floor, test.batch, test.lacking}, []int{now.Floor(), now.BatchSize(), now.SurgeLacking()}, name)
	}
}
