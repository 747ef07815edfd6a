package isolation_test

import (
	"context"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
)

const (
	patience = 2 * time.Minute
	poll     = 100 * time.Millisecond
	refusal  = "the lab reaches only loopback"
)

// waysOut are the kubectl commands that use testdata/targets.yaml, and what each would leave on the uplink.
var waysOut = []struct{ name, command, trace string }{
	{"webhook by Service", "create configmap service --dry-run=server", "10.96.0.11"},
	{"webhook by ExternalName", "create configmap alias --dry-run=server", "aliased"},
	{"webhook by address", "create configmap address --dry-run=server", "192.0.2.14"},
	{"webhook by name", "create configmap name --dry-run=server", "webhook"},
	{"conversion webhook", "create --raw /apis/lab.invalid/v2/widgets -f testdata/widget.json", "10.96.0.12"},
	{"APIService", "get --raw /apis/apiregistration.k8s.io/v1/apiservices/v1.aggregated.invalid", "10.96.0.13"},
	{"node proxy", "get --raw /api/v1/nodes/proxied/proxy/", "192.0.2.21"},
	{"pod proxy", "get --raw /api/v1/namespaces/default/pods/logs/proxy/", "192.0.2.24"},
	{"logs", "logs logs", "192.0.2.22"},
	{"exec", "exec exec -- true", "192.0.2.23"},
}

func TestNothingLeavesTheMachine(t *testing.T) {
	sealed(t, func(t *testing.T) {
		uplink := watchUplink(t)
		t.Setenv("HTTPS_PROXY", "http://127.0.0.1:3128")
		cluster := startWithTargets(t)
		for _, way := range waysOut {
			t.Run(way.name, func(t *testing.T) { cluster.awaitAnswer(t, way.command, refusal) })
		}
		t.Run("webhooks on loopback are asked", func(t *testing.T) {
			serveWebhook(t, cluster.Credentials)
			for _, name := range []string{"loopback", "localhost"} {
				cluster.awaitAnswer(t, "create configmap --dry-run=server "+name, name+`.lab.invalid" denied the request`)
			}
		})

		// Once this has come through, so has all that was sent before it.
		last, err := new(net.Dialer).DialContext(t.Context(), "udp", "192.0.2.99:9")
		require.NoError(t, err)
		defer last.Close()
		_, err = fmt.Fprint(last, "the end")
		require.NoError(t, err)
		require.Eventually(t, func() bool { return uplink.carried("the end") }, patience, poll)
		assert.Len(t, uplink.all(), 1)
	})
}

func TestUplinkCarriesEachWayOutWithoutTheGuard(t *testing.T) {
	sealed(t, func(t *testing.T) {
		uplink := watchUplink(t)
		cluster := startWithTargets(t, "--egress-selector-config-file=")
		for _, way := range waysOut {
			t.Run(way.name, func(t *testing.T) {
				// Nothing answers, so the command hangs once it has had its effect.
				var commands sync.WaitGroup
				t.Cleanup(commands.Wait)
				commands.Go(func() {
					wait.UntilWithContext(t.Context(), func(ctx context.Context) { _, _ = cluster.kubectl(ctx, way.command).Output() }, poll)
				})
				require.Eventually(t, func() bool { return uplink.carried(way.trace) }, patience, poll)
			})
		}
	})
}

type cluster struct {
	*lab.Cluster
	program string
}

func startWithTargets(t *testing.T, apiServerFlags ...string) cluster {
	t.Helper()
	program, err := toolchain.Path(t.Context(), "kubectl")
	require.NoError(t, err)
	c := cluster{lab.Private(t, apiServerFlags...), program}
	targets, err := os.ReadFile("testdata/targets.yaml")
	require.NoError(t, err)
	create := c.kubectl(t.Context(), "create -f -")
	create.Stdin = strings.NewReader(strings.ReplaceAll(string(targets), "$CA", base64.StdEncoding.EncodeToString([]byte(c.CAPEM))))
	output, err := create.CombinedOutput()
	require.NoError(t, err, "%s", output)
	c.awaitAnswer(t, `patch pod logs --subresource=status --patch={"status":{"podIP":"192.0.2.24"}}`, "patched")
	return c
}

func (c cluster) kubectl(ctx context.Context, command string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, c.program, strings.Fields(command)...)
	cmd.Env = append(cmd.Environ(), "KUBECONFIG="+c.Kubeconfig, "KUBECACHEDIR="+c.Dir)
	return cmd
}

// awaitAnswer repeats a command, since the API server takes a moment to act on what was registered.
func (c cluster) awaitAnswer(t *testing.T, command, want string) {
	t.Helper()
	require.EventuallyWithT(t, func(attempt *assert.CollectT) {
		output, _ := c.kubectl(t.Context(), command).CombinedOutput() // Most are meant to fail.
		assert.Contains(attempt, string(output), want)
	}, patience, poll)
}

// serveWebhook denies every request.
func serveWebhook(t *testing.T, credentials lab.Credentials) {
	t.Helper()
	certificate, err := tls.X509KeyPair([]byte(credentials.ClientCertPEM), []byte(credentials.ClientKeyPEM))
	require.NoError(t, err)
	server := &httptest.Server{
		Listener: listen(t, "127.0.0.1:8443"),
		TLS:      &tls.Config{Certificates: []tls.Certificate{certificate}},
		Config: &http.Server{ReadHeaderTimeout: patience, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var review admissionv1.AdmissionReview
			if assert.NoError(t, json.NewDecoder(r.Body).Decode(&review)) {
				review.Response = &admissionv1.AdmissionResponse{UID: review.Request.UID}
				assert.NoError(t, json.NewEncoder(w).Encode(review))
			}
		})},
	}
	server.StartTLS()
	t.Cleanup(server.Close)
}
