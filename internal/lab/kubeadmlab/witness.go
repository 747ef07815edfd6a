package kubeadmlab

import (
	"context"
	_ "embed"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"

	"terraform.local/terraform-provider-upgrade/internal/lab/reallab"
)

const (
	apiTimeout = 2 * time.Second
	// serviceAddress is that of application.yaml.
	serviceAddress = "10.96.0.80:80"
)

//go:embed application.yaml
var application string

// Report is what a [Witness] saw.
type Report struct {
	Requests reallab.TrafficReport
	// Writes counts those that the API acknowledged, and LostWrites those of them that it no longer has.
	Writes, LostWrites int
	// LongestGap is between two acknowledged writes.
	LongestGap time.Duration
	// Cordons counts how often each node was seen to become unschedulable.
	Cordons map[string]int
}

func (r Report) String() string {
	return fmt.Sprintf("%d of %d requests failed, %d of %d API writes were lost, and the longest gap in the API was %s",
		r.Requests.Failed, r.Requests.Sent, r.LostWrites, r.Writes, r.LongestGap.Round(100*time.Millisecond))
}

// Witness calls an application through its Service, and writes to the API through the load balancer, each write with one try of 2 s.
type Witness struct {
	lab     *Lab
	name    string
	traffic *reallab.Traffic
	stop    context.CancelFunc
	running sync.WaitGroup

	// These belong to the writer until it has stopped.
	report   Report
	written  []string
	answered time.Time
	cordoned map[string]bool
}

// Watch starts the application if need be, and returns once it answers. Its calls come from the first host.
func (l *Lab) Watch(ctx context.Context) (w *Witness, err error) {
	first := l.ControlPlane[0]
	if err := first.withFile(ctx, application, `export KUBECONFIG=/etc/kubernetes/admin.conf
kubectl apply --filename "$file" && kubectl rollout status deployment/web --timeout 5m`); err != nil {
		return nil, err
	}
	w = &Witness{lab: l, name: rand.String(5), report: Report{Cordons: map[string]int{}}, cordoned: map[string]bool{}}
	client := reallab.Steady
	client.PerSecond = 20
	if w.traffic, err = client.Start(ctx, first.machine.Network, serviceAddress); err != nil {
		return nil, fmt.Errorf("waiting for the application: %w", err)
	}
	ctx, w.stop = context.WithCancel(ctx)
	w.answered = time.Now()
	w.running.Go(func() { wait.UntilWithContext(ctx, w.useAPI, 500*time.Millisecond) })
	return w, nil
}

func (w *Witness) useAPI(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, apiTimeout)
	defer cancel()
	core := w.lab.Client.CoreV1()
	entry := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{GenerateName: "write-", Labels: map[string]string{"witness": w.name}}}
	entry, err := core.ConfigMaps(metav1.NamespaceDefault).Create(ctx, entry, metav1.CreateOptions{})
	if err != nil {
		return
	}
	w.written = append(w.written, entry.Name)
	w.report.LongestGap, w.answered = max(w.report.LongestGap, time.Since(w.answered)), time.Now()

	nodes, err := core.Nodes().List(ctx, metav1.ListOptions{})
	for i := 0; err == nil && i < len(nodes.Items); i++ {
		node := &nodes.Items[i]
		if node.Spec.Unschedulable && !w.cordoned[node.Name] {
			w.report.Cordons[node.Name]++
		}
		w.cordoned[node.Name] = node.Spec.Unschedulable
	}
}

// Stop waits for the API, to ask it for every write.
func (w *Witness) Stop(ctx context.Context) (Report, error) {
	w.stop()
	w.running.Wait()
	report := w.report
	report.LongestGap = max(report.LongestGap, time.Since(w.answered))
	report.Requests, report.Writes, report.Cordons = w.traffic.Stop(), len(w.written), maps.Clone(report.Cordons)
	lost := sets.New(w.written...)
	err := await(ctx, "the API", func(ctx context.Context) error {
		kept, err := w.lab.Client.CoreV1().ConfigMaps(metav1.NamespaceDefault).List(ctx, metav1.ListOptions{LabelSelector: "witness=" + w.name})
		for i := 0; err == nil && i < len(kept.Items); i++ {
			lost.Delete(kept.Items[i].Name)
		}
		return err
	})
	report.LostWrites = lost.Len()
	return report, err
}

// Versions says what each kubelet reports, and what image each of kube-system's pods has.
func (l *Lab) Versions(ctx context.Context) (map[string]string, error) {
	nodes, err := l.Client.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	pods, err := l.Client.CoreV1().Pods(metav1.NamespaceSystem).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	versions := map[string]string{}
	for _, node := range nodes.Items {
		versions["kubelet on "+node.Name] = node.Status.NodeInfo.KubeletVersion
	}
	for _, pod := range pods.Items {
		if container := pod.Spec.Containers[0]; strings.HasPrefix(container.Name, "kube-") {
			_, versions[container.Name+" on "+pod.Spec.NodeName], _ = strings.Cut(container.Image, ":")
		}
	}
	return versions, nil
}
