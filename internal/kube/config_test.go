package kube_test

import (
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/lab"
)

// kubeconfig describes the lab under one name, with the given fields for its user.
func kubeconfig(t *testing.T, name, user string) string {
	t.Helper()
	return kubeconfigOf(lab.Shared(t), name, user)
}

func kubeconfigOf(cluster *lab.Cluster, name, user string) string {
	return fmt.Sprintf(`apiVersion: v1
kind: Config
current-context: %[1]s
clusters:
- name: %[1]s
  cluster: {server: %[2]q, certificate-authority-data: %[3]s}
users:
- name: %[1]s
  user: {%[4]s}
contexts:
- name: %[1]s
  context: {cluster: %[1]s, user: %[1]s}
`, name, cluster.Host, base64.StdEncoding.EncodeToString([]byte(cluster.CAPEM)), user)
}

// certificateUser is the administrator's certificate, as a kubeconfig's user.
func certificateUser(t *testing.T) string {
	t.Helper()
	cluster := lab.Shared(t)
	return fmt.Sprintf("client-certificate: %q, client-key: %q", writeFile(t, cluster.ClientCertPEM), writeFile(t, cluster.ClientKeyPEM))
}

func fromWindows(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }

func TestEachWayOfConfiguringReachesTheClusterAsTheRightUser(t *testing.T) {
	t.Parallel()
	cluster, other := lab.Shared(t), newAccount(t)
	adminRaw := kubeconfig(t, "admin", "token: "+cluster.Token)
	adminPath, otherPath := writeFile(t, adminRaw), writeFile(t, kubeconfig(t, "other", "token: "+other.token))
	both := []string{adminPath, otherPath}

	for name, test := range map[string]struct {
		config kube.Config
		user   string
	}{
		"path":                           {kube.Config{ConfigPath: otherPath}, other.user},
		"path and context":               {kube.Config{ConfigPath: cluster.Kubeconfig, ConfigContext: lab.ContextName}, "admin"},
		"path with CRLF and a BOM":       {kube.Config{ConfigPath: writeFile(t, fromWindows(adminRaw))}, "admin"},
		"paths, of which the first wins": {kube.Config{ConfigPaths: both}, "admin"},
		"paths and context":              {kube.Config{ConfigPaths: both, ConfigContext: "other"}, other.user},
		"paths, user and cluster":        {kube.Config{ConfigPaths: both, ConfigContextAuthInfo: "other", ConfigContextCluster: "admin"}, other.user},
		"raw":                            {kube.Config{ConfigRaw: adminRaw}, "admin"},
		"raw with CRLF and a BOM":        {kube.Config{ConfigRaw: fromWindows(adminRaw)}, "admin"},
		"token over a kubeconfig's token": {
			kube.Config{ConfigPath: adminPath, Token: other.token}, other.user,
		},
		"token over a kubeconfig's certificate": {
			kube.Config{ConfigRaw: kubeconfig(t, "admin", certificateUser(t)), Token: other.token}, other.user,
		},
		"token with a kubeconfig's impersonation": {
			kube.Config{ConfigRaw: kubeconfig(t, "admin", "as: operator"), Token: cluster.Token}, "operator",
		},
		"host and token": {
			kube.Config{Host: cluster.Host, ClusterCACertificate: cluster.CAPEM, Token: other.token + "\n"}, other.user,
		},
		"host with no scheme, unchecked": {
			kube.Config{Host: strings.TrimPrefix(cluster.Host, "https://"), Insecure: true, Token: other.token}, other.user,
		},
		"host and certificates with CRLF and a BOM": {kube.Config{
			Host:                 cluster.Host,
			TLSServerName:        "localhost",
			ClusterCACertificate: fromWindows(cluster.CAPEM),
			ClientCertificate:    fromWindows(cluster.ClientCertPEM),
			ClientKey:            fromWindows(cluster.ClientKeyPEM),
		}, "admin"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			assert.Equal(t, test.user, whoAmI(t, connect(t, test.config)))
		})
	}
}

func TestAnUntrustedServerIsRefusedForGood(t *testing.T) {
	t.Parallel()
	noCA, wrongName := admin(t), admin(t)
	noCA.ClusterCACertificate, wrongName.TLSServerName = "", "other.invalid"

	for _, config := range []kube.Config{noCA, wrongName} {
		_, err := connect(t, config).Locate(t.Context())
		require.ErrorContains(t, err, "failed to verify certificate")
		assert.False(t, kube.IsTransient(err))
	}
}

func TestRequestsGoThroughTheProxy(t *testing.T) {
	t.Parallel()
	config := admin(t)
	server := strings.TrimPrefix(config.Host, "https://")
	var tunnels atomic.Int32
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		credentials := "Basic " + base64.StdEncoding.EncodeToString([]byte("user:secret"))
		if r.Method != http.MethodConnect || r.Host != server || r.Header.Get("Proxy-Authorization") != credentials {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		tunnels.Add(1)
		assert.NoError(t, tunnel(t, w, server))
	}))
	defer proxy.Close()
	config.ProxyURL = strings.Replace(proxy.URL, "://", "://user:secret@", 1)

	assert.Equal(t, "admin", whoAmI(t, connect(t, config)))
	assert.Positive(t, tunnels.Swap(0))

	text := strings.Replace(kubeconfig(t, "admin", "token: "+config.Token), "{server:", fmt.Sprintf("{proxy-url: %q, server:", config.ProxyURL), 1)
	assert.Equal(t, "admin", whoAmI(t, connect(t, kube.Config{ConfigRaw: text})))
	assert.Positive(t, tunnels.Load())
}

// tunnel answers a CONNECT request, and relays until the test ends.
func tunnel(t *testing.T, w http.ResponseWriter, address string) error {
	t.Helper()
	server, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
	if err != nil {
		return err
	}
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return err
	}
	t.Cleanup(func() { _, _ = client.Close(), server.Close() })
	go func() { _, _ = io.Copy(server, client) }()
	go func() { _, _ = io.Copy(client, server) }()
	_, err = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	return err
}

func TestLocateNamesTheClusterWhateverItsAddress(t *testing.T) {
	t.Parallel()
	system, err := lab.Shared(t).Client.CoreV1().Namespaces().Get(t.Context(), metav1.NamespaceSystem, metav1.GetOptions{})
	require.NoError(t, err)
	renamed := admin(t)
	renamed.Host = strings.Replace(renamed.Host, "127.0.0.1", "localhost", 1)

	for _, config := range []kube.Config{admin(t), renamed} {
		location, err := connect(t, config).Locate(t.Context())
		require.NoError(t, err)
		assert.Equal(t, "cluster "+string(system.UID), location)
	}
}

func TestContradictorySettingsAreRefused(t *testing.T) {
	t.Parallel()
	const host = "cluster.invalid"
	for want, config := range map[string]kube.Config{
		"set only one of config_path, config_paths, config_raw and in_cluster":                   {ConfigPath: "a", InCluster: true},
		"config_context and its companions need config_path, config_paths or config_raw":         {Host: host, ConfigContext: "a"},
		"token and exec cannot both be set: the token would win, and expire during a long apply": {Host: host, Token: "a", Exec: &kube.Exec{}},
		"client_certificate and client_key go together":                                          {Host: host, ClientKey: "a"},
		"insecure and cluster_ca_certificate cannot both be set":                                 {Host: host, Insecure: true, ClusterCACertificate: "a"},
		"proxy_url must be an http, https or socks5 URL":                                         {Host: host, ProxyURL: "ftp://user:secret@proxy.invalid"},
	} {
		require.EqualError(t, config.Validate(), want)
		_, err := config.RESTConfig()
		require.EqualError(t, err, want)
	}
}

func TestBadSettingsNeverFallBackToAnotherCluster(t *testing.T) {
	cluster := lab.Shared(t)
	usable := kubeconfig(t, "admin", "token: "+cluster.Token)
	address, port, err := net.SplitHostPort(strings.TrimPrefix(cluster.Host, "https://"))
	require.NoError(t, err)
	home := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(home, ".kube"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(home, ".kube", "config"), []byte(usable), 0o600))
	for name, value := range map[string]string{
		"HOME":                    home,
		"KUBECONFIG":              cluster.Kubeconfig,
		"KUBE_CONFIG_PATH":        cluster.Kubeconfig,
		"KUBERNETES_MASTER":       cluster.Host,
		"KUBERNETES_SERVICE_HOST": address,
		"KUBERNETES_SERVICE_PORT": port,
	} {
		t.Setenv(name, value)
	}
	missing := filepath.Join(home, "missing")

	for name, test := range map[string]struct {
		config kube.Config
		want   string
	}{
		"nothing":            {kube.Config{}, "there is no default cluster"},
		"a blank host":       {kube.Config{Host: " ", Token: "a"}, "there is no default cluster"},
		"a missing file":     {kube.Config{ConfigPath: missing}, missing + ": no such file"},
		"one missing file":   {kube.Config{ConfigPaths: []string{missing, cluster.Kubeconfig}}, missing + ": no such file"},
		"an empty file":      {kube.Config{ConfigPath: writeFile(t, "")}, "the kubeconfig defines no cluster"},
		"blank text":         {kube.Config{ConfigRaw: "\n"}, "the kubeconfig defines no cluster"},
		"a path as text":     {kube.Config{ConfigRaw: cluster.Kubeconfig}, "config_raw is not a kubeconfig"},
		"no current context": {kube.Config{ConfigRaw: strings.Replace(usable, "current-context: admin", "", 1)}, "the kubeconfig selects no cluster: set config_context"},
		"an unknown context": {kube.Config{ConfigRaw: usable, ConfigContext: "typo"}, "context was not found for specified context: typo"},
		"an unknown cluster": {kube.Config{ConfigRaw: usable, ConfigContextCluster: "typo"}, `"typo" does not exist`},
		"an unknown user":    {kube.Config{ConfigRaw: usable, ConfigContextAuthInfo: "typo"}, `"typo" does not exist`},
		"a context with an unknown cluster": {
			kube.Config{ConfigRaw: strings.Replace(usable, "{cluster: admin", "{cluster: Admin", 1)},
			`context "admin" names the cluster "Admin", which is not among its clusters: admin`,
		},
		"a cluster with no settings": {
			kube.Config{ConfigRaw: strings.Replace(usable, "cluster: {server", "# {server", 1)},
			`cluster "admin" has no server`,
		},
	} {
		_, err := test.config.RESTConfig()
		require.ErrorContains(t, err, test.want, name)
	}

	config, err := kube.Config{Host: cluster.Host}.RESTConfig()
	require.NoError(t, err)
	assert.Empty(t, config.BearerToken+config.BearerTokenFile, "no credential is borrowed either")

	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	_, err = kube.Config{InCluster: true}.RESTConfig()
	require.ErrorContains(t, err, "in_cluster: unable to load in-cluster configuration")
}
