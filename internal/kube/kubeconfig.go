package kube

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"

	"github.com/mitchellh/go-homedir"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

func (c Config) kubeconfig() (*clientcmdapi.Config, error) {
	switch {
	case c.InCluster:
		return inClusterKubeconfig()
	case c.ConfigRaw != "":
		config, err := clientcmd.Load([]byte(c.ConfigRaw))
		if err != nil {
			return nil, fmt.Errorf("config_raw is not a kubeconfig: %w", withoutContent(err))
		}
		return config, nil
	case c.ConfigPath != "":
		return loadKubeconfigs([]string{c.ConfigPath})
	default:
		return loadKubeconfigs(c.ConfigPaths)
	}
}

func loadKubeconfigs(paths []string) (*clientcmdapi.Config, error) {
	var rules clientcmd.ClientConfigLoadingRules
	for _, path := range paths {
		expanded, err := homedir.Expand(path)
		if err != nil {
			return nil, fmt.Errorf("kubeconfig %s: %w", path, err)
		}
		// The loader skips a missing file, and the next one would pick the cluster.
		text, err := os.ReadFile(expanded)
		if err != nil {
			return nil, fmt.Errorf("kubeconfig: %w", err)
		}
		if _, err := clientcmd.Load(text); err != nil {
			return nil, fmt.Errorf("%s is not a kubeconfig: %w", path, withoutContent(err))
		}
		rules.Precedence = append(rules.Precedence, expanded)
	}
	return rules.Load()
}

// harmlessCause matches the parts of the decoder's errors that quote no value.
var harmlessCause = regexp.MustCompile(`yaml: line \d+: .*|duplicate name "[^"]*"|illegal base64 data|` +
	`cannot unmarshal \w+ into Go struct field \S+|no kind "\w*" is registered for version "[\w./]*"`)

// withoutContent rewords an error in decoding a kubeconfig. Some quote it: a
// name that is used twice comes with every user's credentials.
func withoutContent(err error) error {
	return errors.New(cmp.Or(harmlessCause.FindString(err.Error()), "it is not YAML or JSON of that form"))
}

func inClusterKubeconfig() (*clientcmdapi.Config, error) {
	const name = "in-cluster"
	own, err := rest.InClusterConfig()
	if err != nil {
		return nil, fmt.Errorf("in_cluster: %w", err)
	}
	config := clientcmdapi.NewConfig()
	config.Clusters[name] = &clientcmdapi.Cluster{Server: own.Host, CertificateAuthority: own.CAFile}
	config.AuthInfos[name] = &clientcmdapi.AuthInfo{TokenFile: own.BearerTokenFile}
	config.Contexts[name] = &clientcmdapi.Context{Cluster: name, AuthInfo: name}
	config.CurrentContext = name
	return config, nil
}
