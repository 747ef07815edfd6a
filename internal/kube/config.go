// Package kube connects to a Kubernetes cluster, and holds what every step
// needs there: a Lease, Events, a watched view, and a pod that reaches a node.
package kube

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	_ "k8s.io/client-go/plugin/pkg/client/auth/azure" // It names the plugin that replaced it.
	_ "k8s.io/client-go/plugin/pkg/client/auth/gcp"   // So does this.
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// Config says how to reach a cluster. Neither the cluster nor a credential is
// taken from the environment or from a default kubeconfig.
type Config struct {
	ConfigPath            string   `json:"config_path"`
	ConfigPaths           []string `json:"config_paths"`
	ConfigRaw             string   `json:"config_raw"`
	ConfigContext         string   `json:"config_context"`
	ConfigContextAuthInfo string   `json:"config_context_auth_info"`
	ConfigContextCluster  string   `json:"config_context_cluster"`
	InCluster             bool     `json:"in_cluster"`

	Host                 string `json:"host"`
	ClusterCACertificate string `json:"cluster_ca_certificate"`
	TLSServerName        string `json:"tls_server_name"`
	Insecure             bool   `json:"insecure"`
	ProxyURL             string `json:"proxy_url"`

	Token             string `json:"token"`
	Username          string `json:"username"`
	Password          string `json:"password"`
	ClientCertificate string `json:"client_certificate"`
	ClientKey         string `json:"client_key"`
	Exec              *Exec  `json:"exec"`
}

// Exec is a credential plugin, which is run again whenever its token expires.
type Exec struct {
	APIVersion string            `json:"api_version"`
	Command    string            `json:"command"`
	Args       []string          `json:"args"`
	Env        map[string]string `json:"env"`
}

// Validate finds settings that contradict each other. It reads no file.
func (c Config) Validate() error {
	sources := 0
	for _, set := range []bool{c.ConfigPath != "", len(c.ConfigPaths) > 0, c.ConfigRaw != "", c.InCluster} {
		if set {
			sources++
		}
	}
	selectsContext := c.ConfigContext != "" || c.ConfigContextAuthInfo != "" || c.ConfigContextCluster != ""
	switch {
	case sources > 1:
		return errors.New("set only one of config_path, config_paths, config_raw and in_cluster")
	case sources == 0 && strings.TrimSpace(c.Host) == "":
		return errors.New("set one of config_path, config_paths, config_raw, host and in_cluster: there is no default cluster")
	case selectsContext && (sources == 0 || c.InCluster):
		return errors.New("config_context and its companions need config_path, config_paths or config_raw")
	case c.Token != "" && c.Exec != nil:
		return errors.New("token and exec cannot both be set: the token would win, and expire during a long apply")
	case (c.ClientCertificate == "") != (c.ClientKey == ""):
		return errors.New("client_certificate and client_key go together")
	case c.Insecure && c.ClusterCACertificate != "":
		return errors.New("insecure and cluster_ca_certificate cannot both be set")
	}
	return validProxy("proxy_url", strings.TrimSpace(c.ProxyURL))
}

// validProxy does not quote the URL, which may hold a password.
func validProxy(setting, address string) error {
	proxy, err := url.Parse(address)
	if address != "" && (err != nil || !slices.Contains([]string{"http", "https", "socks5"}, proxy.Scheme)) {
		return errors.New(setting + " must be an http, https or socks5 URL")
	}
	return nil
}

// RESTConfig loads the files that c names.
func (c Config) RESTConfig() (*rest.Config, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	base, err := c.kubeconfig()
	if err != nil {
		return nil, err
	}
	if c.Exec != nil || c.Token != "" {
		// Either replaces the kubeconfig's credentials, whose static token or
		// certificate would otherwise win without a word.
		for _, user := range base.AuthInfos {
			*user = clientcmdapi.AuthInfo{
				Impersonate:          user.Impersonate,
				ImpersonateUID:       user.ImpersonateUID,
				ImpersonateGroups:    user.ImpersonateGroups,
				ImpersonateUserExtra: user.ImpersonateUserExtra,
			}
		}
	}
	selected := c.selection(base)
	if cluster, ok := base.Clusters[selected.Cluster]; ok && c.ProxyURL == "" {
		if err := validProxy("the kubeconfig's proxy-url", cluster.ProxyURL); err != nil {
			return nil, err
		}
	}
	// Unlike the deferred loader, this one falls back neither to localhost nor
	// to the cluster that Terraform happens to run in.
	config, err := clientcmd.NewNonInteractiveClientConfig(*base, c.ConfigContext, c.overrides(), nil).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, c.whyNoCluster(base)
	}
	if err != nil {
		return nil, err
	}
	if config.ExecProvider != nil {
		// Terraform shows no prompt of a provider's, so a plugin would wait unseen for an answer.
		config.ExecProvider.InteractiveMode = clientcmdapi.NeverExecInteractiveMode
	}
	if config.AuthProvider != nil && config.AuthProvider.Name == "oidc" {
		if err := useOIDC(config, selected.AuthInfo, base.AuthInfos[selected.AuthInfo].LocationOfOrigin); err != nil {
			return nil, err
		}
	}
	return config, nil
}

// selection names the cluster and the user that c picks. Either may be missing from the kubeconfig.
func (c Config) selection(kubeconfig *clientcmdapi.Config) clientcmdapi.Context {
	selected := cmp.Or(kubeconfig.Contexts[cmp.Or(c.ConfigContext, kubeconfig.CurrentContext)], clientcmdapi.NewContext())
	return clientcmdapi.Context{
		Cluster:  cmp.Or(c.ConfigContextCluster, selected.Cluster),
		AuthInfo: cmp.Or(c.ConfigContextAuthInfo, selected.AuthInfo),
	}
}

// whyNoCluster tells apart the causes that clientcmd reports as an empty configuration.
func (c Config) whyNoCluster(kubeconfig *clientcmdapi.Config) error {
	if len(kubeconfig.Clusters) == 0 {
		return errors.New("the kubeconfig defines no cluster")
	}
	name := cmp.Or(c.ConfigContext, kubeconfig.CurrentContext)
	if _, ok := kubeconfig.Contexts[name]; !ok {
		return errors.New("the kubeconfig selects no cluster: set config_context")
	}
	cluster := c.selection(kubeconfig).Cluster
	if _, ok := kubeconfig.Clusters[cluster]; ok {
		return fmt.Errorf("the kubeconfig's cluster %q has no server", cluster)
	}
	return fmt.Errorf("the kubeconfig's context %q names the cluster %q, which is not among its clusters: %s",
		name, cluster, strings.Join(slices.Sorted(maps.Keys(kubeconfig.Clusters)), ", "))
}

func (c Config) overrides() *clientcmd.ConfigOverrides {
	server := strings.TrimSpace(c.Host)
	if server != "" && !strings.Contains(server, "://") {
		server = "https://" + server
	}
	overrides := &clientcmd.ConfigOverrides{
		Context: clientcmdapi.Context{AuthInfo: c.ConfigContextAuthInfo, Cluster: c.ConfigContextCluster},
		ClusterInfo: clientcmdapi.Cluster{
			Server:                   server,
			CertificateAuthorityData: pemBytes(c.ClusterCACertificate),
			TLSServerName:            c.TLSServerName,
			InsecureSkipTLSVerify:    c.Insecure,
			ProxyURL:                 strings.TrimSpace(c.ProxyURL),
		},
		AuthInfo: clientcmdapi.AuthInfo{
			Token:                 strings.TrimSpace(c.Token),
			Username:              c.Username,
			Password:              c.Password,
			ClientCertificateData: pemBytes(c.ClientCertificate),
			ClientKeyData:         pemBytes(c.ClientKey),
		},
	}
	if c.Exec != nil {
		plugin := &clientcmdapi.ExecConfig{
			APIVersion:      c.Exec.APIVersion,
			Command:         c.Exec.Command,
			Args:            c.Exec.Args,
			InteractiveMode: clientcmdapi.NeverExecInteractiveMode,
		}
		for _, name := range slices.Sorted(maps.Keys(c.Exec.Env)) {
			plugin.Env = append(plugin.Env, clientcmdapi.ExecEnvVar{Name: name, Value: c.Exec.Env[name]})
		}
		overrides.AuthInfo.Exec = plugin
	}
	return overrides
}

// pemBytes is nil for no text, so that it overrides nothing.
func pemBytes(text string) []byte {
	if text == "" {
		return nil
	}
	return []byte(strings.TrimPrefix(text, "\ufeff"))
}
