package kube_test

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
	"terraform.local/terraform-provider-upgrade/internal/lease"
)

// kubectlUser returns the user that the API server sees when kubectl has these kubeconfigs.
func kubectlUser(t *testing.T, paths ...string) string {
	t.Helper()
	kubectl, err := toolchain.Path(t.Context(), "kubectl")
	require.NoError(t, err)
	command := exec.CommandContext(t.Context(), kubectl, "auth", "whoami", "--output=jsonpath={.status.userInfo.username}")
	command.Env = append(os.Environ(), "HOME="+t.TempDir(), "KUBECONFIG="+strings.Join(paths, string(os.PathListSeparator)))
	var complaints strings.Builder
	command.Stderr = &complaints
	user, err := command.Output()
	require.NoError(t, err, complaints.String())
	return string(user)
}

// gateway serves the lab below a path, as a manager of many clusters does.
func gateway(t *testing.T, prefix string) string {
	t.Helper()
	cluster := lab.Shared(t)
	target, err := url.Parse(cluster.Host)
	require.NoError(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport, err = rest.TransportFor(&rest.Config{TLSClientConfig: rest.TLSClientConfig{CAData: []byte(cluster.CAPEM)}})
	require.NoError(t, err)
	server := httptest.NewTLSServer(http.StripPrefix(prefix, proxy))
	t.Cleanup(server.Close)
	return server.URL + prefix
}

func TestKubeconfigsMeanWhatTheyDoToKubectl(t *testing.T) {
	t.Parallel()
	cluster, other := lab.Shared(t), newAccount(t)
	dir := t.TempDir()
	for name, content := range map[string]string{
		"ca.pem": cluster.CAPEM, "cert.pem": cluster.ClientCertPEM, "key.pem": cluster.ClientKeyPEM, "token": other.token + "\r\n",
		"plugin": fmt.Sprintf("#!/bin/sh\necho \"$KUBERNETES_EXEC_INFO\" | grep -qF \"$WANT\" && "+
			`echo '{"apiVersion": "'$1'", "kind": "ExecCredential", "status": {"token": %q}}'`, other.token),
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o700))
	}
	text := func(server, user string) string {
		return fmt.Sprintf("current-context: a\ncontexts: [{name: a, context: {cluster: a, user: a, namespace: elsewhere}}]\n"+
			"clusters: [{name: a, cluster: {%s}}]\nusers: [{name: a, user: {%s}}]\n", server, user)
	}
	server, token := fmt.Sprintf("server: %q, certificate-authority: ca.pem", cluster.Host), "token: "+cluster.Token
	asJSON, err := yaml.YAMLToJSON([]byte(text(server, token)))
	require.NoError(t, err)
	asUTF16, err := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(fromWindows(text(server, token)))))
	require.NoError(t, err)
	const plugin = "exec: {command: ./plugin, apiVersion: %[1]s, args: [%[1]s], env: [{name: WANT, value: %[2]q}], %[3]s}"

	for name, test := range map[string]struct{ kubeconfig, user string }{
		"JSON":                  {string(asJSON), "admin"},
		"UTF-16":                {string(asUTF16), "admin"},
		"unknown fields":        {text(server+", vendor: 1, extensions: [{name: x, extension: {y: 1}}]", token), "admin"},
		"relative certificates": {text(server, "client-certificate: cert.pem, client-key: ./key.pem"), "admin"},
		"a relative tokenFile":  {text(server, "tokenFile: token"), other.user},
		"impersonation":         {text(server, token+", as: ann, as-uid: '7', as-groups: [a], as-user-extra: {b: [c]}"), "ann"},
		"tls-server-name":       {text(server+", tls-server-name: localhost, disable-compression: true", token), "admin"},
		"a server with a path":  {text(fmt.Sprintf("server: %q, insecure-skip-tls-verify: true", gateway(t, "/clusters/c-1")), token), "admin"},
		"a relative plugin of v1beta1": {
			text(server, fmt.Sprintf(plugin, execAPIVersion+"beta1", "ExecCredential", "")), other.user,
		},
		"a plugin that asks about the cluster": {
			text(server, fmt.Sprintf(plugin, execAPIVersion, cluster.Host, "provideClusterInfo: true, interactiveMode: IfAvailable")), other.user,
		},
		"an id-token with no issuer to ask": {
			text(server, "auth-provider: {name: oidc, config: {client-id: a, idp-issuer-url: 'https://127.0.0.1:0', id-token: "+other.token+"}}"), other.user,
		},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(dir, name)
			require.NoError(t, os.WriteFile(path, []byte(test.kubeconfig), 0o600))
			require.Equal(t, test.user, kubectlUser(t, path))
			connection := connect(t, kube.Config{ConfigPath: path})
			assert.Equal(t, test.user, whoAmI(t, connection))
			_, err := connection.Now(t.Context())
			assert.NoError(t, err)
		})
	}

	t.Run("a plugin that insists on a terminal runs without one", func(t *testing.T) {
		path := filepath.Join(dir, "always")
		user := fmt.Sprintf(plugin, execAPIVersion, `"interactive":false`, "interactiveMode: Always")
		require.NoError(t, os.WriteFile(path, []byte(text(server, user)), 0o600))
		assert.Equal(t, other.user, whoAmI(t, connect(t, kube.Config{ConfigPath: path})))
	})
}

func TestABadKubeconfigIsExplainedWithoutItsSecrets(t *testing.T) {
	t.Parallel()
	const secret = "canary"
	good := kubeconfig(t, "a", "token: "+secret)
	user := func(fields string) string { return kubeconfig(t, "a", fields) }
	printing := func(output string) string {
		return user(fmt.Sprintf("exec: {apiVersion: %s, interactiveMode: Never, command: echo, args: [%q]}", execAPIVersion, output))
	}
	for _, test := range []struct{ kubeconfig, want string }{
		{strings.Replace(good, "users:\n", "users:\n- {name: a, user: {token: canary}}\n", 1), `is not a kubeconfig: duplicate name "a"`},
		{user("token: {{canary}}"), "is not a kubeconfig: it is not YAML or JSON of that form"},
		{user("password: *canary"), "is not a kubeconfig"},
		{user("token: 'canary"), "is not a kubeconfig: yaml: line"},
		{user("token: [canary]"), "cannot unmarshal array into Go struct field"},
		{user("client-key-data: canary!"), "illegal base64 data"},
		{base64.StdEncoding.EncodeToString([]byte(good)), "is not a kubeconfig"},
		{strings.Replace(good, "{server:", "{proxy-url: 'ftp://a:canary@127.0.0.1', server:", 1), "proxy-url must be an http, https or socks5 URL"},
		{user("auth-provider: {name: gcp, config: {access-token: canary}}"), "gke-gcloud-auth-plugin"},
		{user("auth-provider: {name: azure, config: {access-token: canary}}"), "kubelogin"},
		{user("auth-provider: {name: oidc, config: {id-token: canary}}"), "oidc provider with no idp-issuer-url"},
		{printing(secret), "getting credentials"},
		{printing(`{"status": {"token": "canary"}}`), "getting credentials"},
		{printing(`{"kind": "ExecCredential", "status": {"token": "canary"}}`), "getting credentials"},
	} {
		for _, config := range []kube.Config{{ConfigRaw: test.kubeconfig}, {ConfigPath: writeFile(t, test.kubeconfig)}} {
			err := firstError(config)
			require.ErrorContains(t, err, test.want)
			assert.NotContains(t, err.Error(), secret)
		}
	}
}

func firstError(config kube.Config) error {
	restConfig, err := config.RESTConfig()
	if err != nil {
		return err
	}
	cluster, err := kube.Connect(restConfig, lease.DefaultDuration)
	if err != nil {
		return err
	}
	_, err = cluster.Discovery().ServerVersion()
	return err
}
