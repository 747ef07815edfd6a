package reallab

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"terraform.local/terraform-provider-upgrade/internal/lab/namespace"
)

const (
	requestInterval = time.Second / 50
	requestTimeout  = 5 * time.Second
	failuresKept    = 10
)

// TrafficReport counts the requests that have ended.
type TrafficReport struct {
	Sent   int
	Failed int
	// Versions counts the answers by their text.
	Versions map[string]int
	// FirstFailures says when and why the first few failed.
	FirstFailures []string
}

// Traffic is 50 requests a second for /version, through a Service's cluster
// IP. Each has a new connection and one try, and fails unless it gets a 200 in 5 s.
type Traffic struct {
	url      string
	client   *http.Client
	stop     context.CancelFunc
	requests sync.WaitGroup

	mu     sync.Mutex
	report TrafficReport
}

// StartTraffic waits until a Service first answers, then sends requests until
// [Traffic.Stop] or the end of ctx.
func (l *Lab) StartTraffic(ctx context.Context, namespace, service string) (*Traffic, error) {
	address, err := l.serviceAddress(ctx, namespace, service)
	if err != nil {
		return nil, err
	}
	t := &Traffic{
		url: "http://" + address + "/version",
		client: &http.Client{
			Timeout:   requestTimeout,
			Transport: &http.Transport{DialContext: l.client.network.Dial, DisableKeepAlives: true},
		},
		report: TrafficReport{Versions: map[string]int{}},
	}
	if err := t.awaitFirstAnswer(ctx); err != nil {
		_, _, crash := l.client.state()
		return nil, errors.Join(fmt.Errorf("waiting for Service %s/%s: %w\n%s", namespace, service, err, l.client.logs("kube-proxy")), crash)
	}
	ctx, t.stop = context.WithCancel(ctx)
	t.requests.Go(func() { t.send(ctx) })
	return t, nil
}

// Report counts the requests so far.
func (t *Traffic) Report() TrafficReport {
	t.mu.Lock()
	defer t.mu.Unlock()
	report := t.report
	report.Versions = maps.Clone(report.Versions)
	return report
}

// Stop lets the requests in flight end, and counts them all.
func (t *Traffic) Stop() TrafficReport {
	t.stop()
	t.requests.Wait()
	return t.Report()
}

func (t *Traffic) awaitFirstAnswer(ctx context.Context) error {
	var lastErr error
	if err := wait.PollUntilContextTimeout(ctx, pollInterval, patience, true, func(ctx context.Context) (bool, error) {
		_, lastErr = t.get(ctx)
		return lastErr == nil, nil
	}); err != nil {
		return errors.Join(err, lastErr)
	}
	return nil
}

func (t *Traffic) send(ctx context.Context) {
	ticks := time.Tick(requestInterval)
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			t.requests.Go(func() { t.record(t.get(context.WithoutCancel(ctx))) })
		}
	}
}

func (t *Traffic) get(ctx context.Context) (version string, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, t.url, nil)
	if err != nil {
		return "", err
	}
	response, err := t.client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", errors.New(response.Status)
	}
	body, err := io.ReadAll(response.Body)
	return strings.TrimSpace(string(body)), err
}

func (t *Traffic) record(version string, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.report.Sent++
	if err == nil {
		t.report.Versions[version]++
		return
	}
	t.report.Failed++
	if t.report.Failed <= failuresKept {
		t.report.FirstFailures = append(t.report.FirstFailures, time.Now().Format(time.StampMilli)+" "+err.Error())
	}
}

// ForwardService returns a loopback URL that leads to a Service's first port.
// The Service is looked up for each connection, so it need not exist yet.
func (l *Lab) ForwardService(serviceNamespace, service string) (string, error) {
	address, err := namespace.Forward(l.lifetime, func(net.Conn) (net.Conn, error) {
		target, err := l.serviceAddress(l.lifetime, serviceNamespace, service)
		if err != nil {
			return nil, err
		}
		return l.client.network.Dial(l.lifetime, "tcp", target)
	})
	return "http://" + address, err
}

func (l *Lab) serviceAddress(ctx context.Context, namespace, name string) (string, error) {
	service, err := l.Cluster.Client.CoreV1().Services(namespace).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return "", err
	}
	return net.JoinHostPort(service.Spec.ClusterIP, strconv.Itoa(int(service.Spec.Ports[0].Port))), nil
}
