package health_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/daemon"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
)

// startPrometheus returns the URL of a real server that has scraped these metrics.
func startPrometheus(t *testing.T, metrics string) string {
	t.Helper()
	bin, err := toolchain.Extra(t.Context(), "prometheus=2.34.0")
	lab.Require(t, err)
	target := serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, metrics) })
	dir := t.TempDir()
	config := fmt.Sprintf(`scrape_configs: [{job_name: upf, scrape_interval: 1s, static_configs: [{targets: [%q]}]}]`, target.Listener.Addr())
	require.NoError(t, os.WriteFile(filepath.Join(dir, "prometheus.yml"), []byte(config), 0o600))
	port, err := lab.FreePort()
	require.NoError(t, err)
	address := fmt.Sprintf("127.0.0.1:%d", port)

	command := exec.CommandContext(t.Context(), filepath.Join(bin, "prometheus"), "--web.listen-address", address)
	command.Dir = dir
	server, err := daemon.Start(command, filepath.Join(dir, "log"))
	require.NoError(t, err)
	t.Cleanup(server.Stop)

	scraped, err := health.NewMonitor(oneCheck(t, `{"prometheus": {"url": "http://`+address+`", "query": "up"}}`), none)
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	require.NoError(t, server.Await(ctx, scraped.OnlyCheck().Probe))
	return "http://" + address
}

func TestQueriesOfARealPrometheus(t *testing.T) {
	t.Parallel()
	url := startPrometheus(t, `ready{pod="a",region="us-or",or="x",note="#1 \"and\" 2"} 1
ready{pod="b",region="us-or",or="x",note="#1 \"and\" 2"} 0
pool:or:ready{pod="a"} 1
pool:or:ready{pod="b"} 0
errors{region="us-or"} 0
`)
	// As a filter, each comparison would hide pod b, and pass.
	const podB = `"} is 0 (each value of`
	for query, want := range map[string]string{
		`ready == 1`:                         podB,
		`ready{region="us-or"} == 1`:         podB,
		`ready{region=~'us-or|unless'} == 1`: podB,
		"ready{region!=`a and b\\`} == 1":    podB,
		`ready{note="#1 \"and\" 2"} == 1`:    podB,
		`ready{or="x"} == 1`:                 podB,
		`min by (pod, or) (ready) == 1`:      podB,
		`pool:or:ready == 1`:                 podB,
		"# a and b\nready == 1":              podB,
		`ready == 1 # don't settle for one`:  podB,
		"ready == # this or that\r\n  1":     podB,
		`ready == 0x1`:                       podB,
		`-ready == - 1`:                      podB,

		// As a filter, each would return the 0 itself, and fail.
		`errors{region="us-or"} < 1`: "",
		`errors < Inf`:               "",

		`ready and ready == 1`:             "",
		`ready{pod="a"}or(ready) == 1`:     "",
		"ready # but\nUNLESS ready == 0":   "",
		`(missing or vector(0)) < bool 1`:  "",
		`count(ready == 1) # was once > 1`: "",
		`ready{region="us-or} == 1`:        "the query failed",
	} {
		assertProbe(t, none, want, `{"prometheus": {"url": %q, "query": %q}}`, url, query)
	}
}
