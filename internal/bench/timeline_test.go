package bench_test

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/maruel/natural"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"

	"terraform.local/terraform-provider-upgrade/internal/kube"
)

// The colours of a node's states.
const (
	outdated = "#d0d7de"
	cordoned = "#e69f00"
	down     = "#0072b2"
	upgraded = "#9ad0b5"
	absent   = "none"
)

// timeline is what the API server showed of each node during a run.
type timeline struct {
	name    string
	length  time.Duration
	changes map[string][]change
}

type change struct {
	at     time.Duration
	colour string
}

// recording adds the timeline of a run to its sample.
func (c *cluster) recording(name string, run func() sample) sample {
	ctx, cancel := context.WithCancel(c.b.Context())
	defer cancel()
	// The lab's etcd is too old to begin a watch with no resource version.
	nodes, err := c.Client.CoreV1().Nodes().Watch(ctx, metav1.ListOptions{ResourceVersion: "0"})
	require.NoError(c.b, err)
	t := timeline{name: name, changes: map[string][]change{}}
	started, done := time.Now(), make(chan struct{})
	go func() {
		defer close(done)
		for event := range nodes.ResultChan() {
			if node, ok := event.Object.(*corev1.Node); ok {
				t.changes[node.Name] = append(t.changes[node.Name], change{time.Since(started), colourOf(event.Type, node)})
			}
		}
	}()
	result := run()
	t.length = time.Since(started)
	cancel()
	<-done
	result.timeline = t
	return result
}

// outOfService adds up the time for which each node was cordoned or down.
func (t timeline) outOfService() (total time.Duration) {
	for _, changes := range t.changes {
		for i, next := range slices.Concat(changes[1:], []change{{at: t.length}}) {
			if changes[i].colour == cordoned || changes[i].colour == down {
				total += next.at - changes[i].at
			}
		}
	}
	return total
}

func colourOf(event watch.EventType, node *corev1.Node) string {
	switch {
	case event == watch.Deleted:
		return absent
	case !kube.NodeReady(node):
		return down
	case node.Spec.Unschedulable:
		return cordoned
	case node.Status.NodeInfo.KernelVersion == "1":
		return outdated
	}
	return upgraded
}

// draw gives an SVG with all timelines on one scale.
func draw(timelines ...timeline) []byte {
	const left, width, rowHeight = 50.0, 800.0, 9
	longest := slices.MaxFunc(timelines, func(a, b timeline) int { return int(a.length - b.length) }).length
	x := func(at time.Duration) float64 { return left + width*at.Seconds()/longest.Seconds() }
	var body bytes.Buffer
	for i, entry := range [][2]string{{outdated, "old, serving"}, {cordoned, "cordoned"}, {down, "rebooting"}, {upgraded, "new, serving"}} {
		fmt.Fprintf(&body, `<rect x="%d" y="10" width="12" height="12" fill="%s"/><text x="%d" y="20">%s</text>`+"\n", 50+i*120, entry[0], 66+i*120, entry[1])
	}
	y := 20
	for _, t := range timelines {
		y += 36
		fmt.Fprintf(&body, `<text x="%.0f" y="%d" font-weight="bold">%s: %.0f s</text>`+"\n", left, y-6, t.name, t.length.Seconds())
		for _, node := range slices.SortedFunc(maps.Keys(t.changes), natural.Compare) {
			fmt.Fprintf(&body, `<text x="%.0f" y="%d" font-size="8" text-anchor="end">%s</text>`+"\n", left-4, y+rowHeight-2, node)
			changes := append(slices.CompactFunc(t.changes[node], func(a, b change) bool { return a.colour == b.colour }), change{at: t.length})
			for i, c := range changes[:len(changes)-1] {
				fmt.Fprintf(&body, `<rect x="%.1f" y="%d" width="%.1f" height="%d" fill="%s"/>`+"\n", x(c.at), y, max(x(changes[i+1].at)-x(c.at), 0), rowHeight-1, c.colour)
			}
			y += rowHeight
		}
	}
	for at := time.Duration(0); at <= longest; at += 20 * time.Second {
		fmt.Fprintf(&body, `<text x="%.0f" y="%d" text-anchor="middle">%.0f s</text>`+"\n", x(at), y+18, at.Seconds())
	}
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="880" height="%d" font-family="sans-serif" font-size="12">`+
		"\n"+`<rect width="100%%" height="100%%" fill="white"/>`+"\n%s</svg>\n", y+30, &body)
}
