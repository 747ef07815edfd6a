package health_test

import (
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/lab"
)

var none health.Dependencies

// echo answers as its query tells it to, or else with the request's host and headers.
func echo(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	if status, err := strconv.Atoi(query.Get("status")); err == nil {
		w.WriteHeader(status)
	}
	switch {
	case query.Has("to"):
		http.Redirect(w, r, query.Get("to"), http.StatusFound)
	case query.Has("loop"):
		http.Redirect(w, r, r.URL.String(), http.StatusFound)
	case query.Has("huge"):
		_, _ = io.WriteString(w, strings.Repeat("x", 9<<20))
	default:
		_, _ = io.WriteString(w, r.Host+"|"+r.Header.Get("Authorization")+"|"+r.Header.Get("X-Key"))
	}
}

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

func TestHTTP(t *testing.T) {
	url := serve(t, echo).URL
	for settings, want := range map[string]string{
		`/?status=204"`:                   "",
		`/?status=503"`:                   `status 503, want 2xx: "127.0.0.1`,
		`/?status=401", "status": 401`:    "",
		`/", "status": 204`:               "status 200, want 204",
		`/", "body_matches": "127\\.0\n"`: "",
		`/", "body_matches": "2\\.4"`:     "the body does not match `2\\.4`",
		`/", "headers": {"host": "upf", "x-key": "k\n"}, "body_matches": "^upf\\|\\|k$"`: "",
		`/?huge"`:                                "",
		`/?huge", "body_matches": "x"`:           "larger than the limit of 8 MiB",
		`/?to=/login"`:                           `it redirects to "/login"`,
		`/?to=/login", "follow_redirects": true`: "",
		`/?loop", "follow_redirects": true`:      "more than 10 redirects",
	} {
		assertProbe(t, none, want, `{"http": {"url": "%s%s}}`, url, settings)
	}
}

func TestHTTPS(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(echo))
	defer server.Close()
	authority := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	assertProbe(t, none, "certificate", `{"http": {"url": %q}}`, server.URL)
	assertProbe(t, none, "", `{"http": {"url": %q, "ca_certificate": %q}}`, server.URL, "\ufeff"+strings.ReplaceAll(authority, "\n", "\r\n"))
}

func TestSecretsStayWithTheirServer(t *testing.T) {
	t.Setenv("TOKEN", "canary\n")
	t.Setenv("KEY", `fi"nch`)
	first, second := serve(t, echo).URL, serve(t, echo).URL
	const check = `{"http": {"url": %q, "body_matches": %q, "token_env": "TOKEN", "headers_env": {"X-Key": "KEY"}, "follow_redirects": true}}`
	assertProbe(t, none, "", check, first+"?to=/moved", `\|Bearer canary\|fi"nch$`)
	assertProbe(t, none, "", check, first+"?to="+second, `\|\|$`)
	assertProbe(t, none, "|Bearer (secret)|(secret)", check, first+"?status=403", "")

	t.Setenv("TOKEN", "")
	verification := health.Verification{Spec: oneCheck(t, `{"http": {"url": "`+first+`", "token_env": "TOKEN"}}`)}
	warnings, err := verification.Preflight(t.Context())
	require.NoError(t, err)
	assert.Len(t, warnings, 1)
	assert.EqualError(t, verification.Run(t.Context()), "health check x: the environment variable TOKEN is not set")
}

func TestTCP(t *testing.T) {
	server := serve(t, echo)
	assertProbe(t, none, "", `{"tcp": {"address": " %s\n"}}`, server.Listener.Addr())
	closed, err := lab.FreePort()
	require.NoError(t, err)
	assertProbe(t, none, "connection refused", `{"tcp": {"address": "127.0.0.1:%d"}}`, closed)
}

func TestCommand(t *testing.T) {
	assertProbe(t, none, "", `{"command": {"run": "true\r\n"}}`)
	assertProbe(t, none, "exit status 3: no peers", `{"command": {"run": "echo no peers; exit 3"}}`)
	assertProbe(t, none, "timed out after 100ms", `{"command": {"run": "sleep 600", "timeout": "100ms"}}`)
}

func TestPrometheus(t *testing.T) {
	// The query is the reply to give.
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "/prefix/api/v1/query", r.URL.Path)
		_, _ = io.WriteString(w, r.URL.Query().Get("query"))
	}).URL + "/prefix/"
	vector := func(values ...string) string {
		for i, value := range values {
			values[i] = `{"metric": {"pod": "p` + strconv.Itoa(i) + `"}, "value": [1.5, "` + value + `"]}`
		}
		return `{"status": "success", "data": {"resultType": "vector", "result": [` + strings.Join(values, ",") + `]}}`
	}
	const hint = `"PromQL info: metric might not be a counter"`
	for _, c := range []struct{ reply, settings, want string }{
		{vector("1", "1e+06"), "", ""},
		{vector("1", "0"), "", `{pod="p1"} is 0 (each value of`},
		{vector(), `, "max": 0`, "returned 0 series, want at least 1"},
		{vector("1"), `, "min_series": 2`, "returned 1 series, want at least 2"},
		{vector("NaN"), `, "max": 1`, "is NaN"},
		{vector("+Inf"), "", "is +Inf"},
		{vector("0"), `, "max": 0`, ""},
		{vector("0.2", "3"), `, "min": 0.5, "max": 1`, `{pod="p0"} is 0.2 (min 0.5), {pod="p1"} is 3 (max 1)`},
		{`{"status": "success", "data": {"resultType": "scalar", "result": [1.5, "1"]}}`, "", ""},
		{`{"status": "success", "data": {"resultType": "matrix", "result": []}}`, "", "gives a matrix"},
		{`{"warnings": ["store & down"], ` + vector("1")[1:], "", `may be partial: "store & down"`},
		{`{"infos": [` + hint + `], ` + vector("1")[1:], "", ""},
		{`{"warnings": [` + hint + `, "2 more info annotations omitted"], ` + vector("1")[1:], "", ""},
		{`{"warnings": ["remote query warning (10.0.0.1:10901): ` + hint[1:] + `], ` + vector("1")[1:], "", ""},
		{`{"warnings": [` + hint + `], ` + vector("0")[1:], "", `{pod="p0"} is 0`},
		{`{"warnings": [` + hint + `, "store down"], ` + vector("1")[1:], "", `may be partial: "store down"`},
		{`{"warnings": [` + hint + `, "2 more annotations omitted"], ` + vector("1")[1:], "", "may be partial"},
		{`{"warnings": ["PromQL warning: a series was left out of \"PromQL info: \""], ` + vector("1")[1:], "", "may be partial"},
		{`{"status": "error", "error": "parse error"}`, "", `the query failed: "parse error"`},
		{`<html>`, "", "with no query result"},
	} {
		assertProbe(t, none, c.want, `{"prometheus": {"url": %q, "query": %q%s}}`, url, c.reply, c.settings)
	}
}

func TestComparisonMustHoldForEverySeries(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "sent "+r.URL.Query().Get("query")+";")
	}).URL
	for query, want := range map[string]string{
		`"up == 1\n"`:                "up == bool 1",
		`"rate(errors[1m])<=1e-3"`:   "rate(errors[1m])<= bool 1e-3",
		`"up == bool 1"`:             "up == bool 1",
		`"count(up == 1)"`:           "count(up == 1)",
		`"up AND lag < 5"`:           "up AND lag < 5",
		`"up == 1", "min_series": 3`: "up == 1",
		`"age < 1h30m"`:              "age < bool 1h30m",
		`"lag < 1_000"`:              "lag < bool 1_000",
		`"lag < _1"`:                 "lag < _1",
		`"up{a='1' or b='2'} == 1"`:  "up{a='1' or b='2'} == bool 1",
		`"lag > 0", "max": 5`:        "lag > 0",
	} {
		assertProbe(t, none, "sent "+want+";", `{"prometheus": {"url": %q, "query": %s}}`, url, query)
	}
}
