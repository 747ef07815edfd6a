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
	"sync/atomic"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"terraform.local/terraform-provider-upgrade/internal/lab/namespace"
)

const (
	requestTimeout = 5 * time.Second
	failuresKept   = 10
)

// TrafficReport counts the requests that have ended.
type TrafficReport struct {
	Sent   int
	Failed int
	// Dials counts the attempts to open a connection.
	Dials int
	// Versions counts the answers by their text.
	Versions map[string]int
	// FirstFailures says when and why the first few failed.
	FirstFailures []string
}

// Client is a kind of caller of a Service.
type Client struct {
	Method, Path string
	PerSecond    int
	// Connections take the requests in turn. One that still waits for an answer
	// misses its turn, so a busy machine gets fewer requests and not a backlog.
	Connections int
	// KeepAlive keeps each open until the server closes it. Otherwise each request has a new one.
	KeepAlive bool
}

// Traffic is a [Client]'s requests through a Service's cluster IP. Each has one
// try, and fails unless it gets a 200 in 5 s.
type Traffic struct {
	client   Client
	url      string
	callers  []*caller
	stop     context.CancelFunc
	requests sync.WaitGroup

	mu     sync.Mutex
	report TrafficReport
}

// caller has one connection at a time.
type caller struct {
	http.Client
	busy atomic.Bool
}

// Steady makes 50 GETs of /version a second, on new connections, of which none misses its turn.
var Steady = Client{Method: http.MethodGet, Path: "/version", PerSecond: 50, Connections: 300}

// StartTraffic is [Lab.StartClient] for [Steady].
func (l *Lab) StartTraffic(ctx context.Context, namespace, service string) (*Traffic, error) {
	return l.StartClient(ctx, namespace, service, Steady)
}

// StartClient is [Client.Start] for a Service.
func (l *Lab) StartClient(ctx context.Context, namespace, service string, client Client) (*Traffic, error) {
	address, err := l.serviceAddress(ctx, namespace, service)
	if err != nil {
		return nil, err
	}
	t, err := client.Start(ctx, l.client.Network, address)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("waiting for Service %s/%s: %w\n%s", namespace, service, err, l.client.Logs("kube-proxy")), l.client.Crash())
	}
	return t, nil
}

// Start waits until an address first answers, then sends requests until [Traffic.Stop] or the end of ctx.
func (c Client) Start(ctx context.Context, from *namespace.Network, address string) (*Traffic, error) {
	t := newTraffic(c, address, from.Dial)
	if err := t.awaitFirstAnswer(ctx); err != nil {
		return nil, err
	}
	ctx, t.stop = context.WithCancel(ctx)
	t.requests.Go(func() { t.send(ctx) })
	return t, nil
}

func newTraffic(client Client, address string, dial func(context.Context, string, string) (net.Conn, error)) *Traffic {
	t := &Traffic{client: client, url: "http://" + address + client.Path, report: TrafficReport{Versions: map[string]int{}}}
	for range client.Connections {
		t.callers = append(t.callers, &caller{Client: http.Client{Timeout: requestTimeout, Transport: &http.Transport{
			DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
				t.mu.Lock()
				t.report.Dials++
				t.mu.Unlock()
				return dial(ctx, network, address)
			},
			DisableKeepAlives: !client.KeepAlive,
		}}})
	}
	return t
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
	for _, caller := range t.callers {
		caller.CloseIdleConnections()
	}
	return t.Report()
}

func (t *Traffic) awaitFirstAnswer(ctx context.Context) error {
	var lastErr error
	if err := wait.PollUntilContextTimeout(ctx, pollInterval, patience, true, func(ctx context.Context) (bool, error) {
		_, lastErr = t.request(ctx, t.callers[0])
		return lastErr == nil, nil
	}); err != nil {
		return errors.Join(err, lastErr)
	}
	return nil
}

func (t *Traffic) send(ctx context.Context) {
	ticks := time.Tick(time.Second / time.Duration(t.client.PerSecond))
	for turn := 0; ; turn++ {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			if caller := t.callers[turn%len(t.callers)]; caller.busy.CompareAndSwap(false, true) {
				t.requests.Go(func() {
					defer caller.busy.Store(false)
					t.record(t.request(context.WithoutCancel(ctx), caller))
				})
			}
		}
	}
}

func (t *Traffic) request(ctx context.Context, caller *caller) (version string, err error) {
	var payload io.Reader
	if t.client.Method == http.MethodPost {
		// When a kept connection breaks, net/http repeats a request, unless it cannot rewind the body.
		payload = io.NopCloser(strings.NewReader("once"))
	}
	request, err := http.NewRequestWithContext(ctx, t.client.Method, t.url, payload)
	if err != nil {
		return "", err
	}
	response, err := caller.Do(request)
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
	address, err := namespace.Forward(l.site.Lifetime, func(net.Conn) (net.Conn, error) {
		target, err := l.serviceAddress(l.site.Lifetime, serviceNamespace, service)
		if err != nil {
			return nil, err
		}
		return l.client.Network.Dial(l.site.Lifetime, "tcp", target)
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
