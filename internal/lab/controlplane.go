package lab

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"terraform.local/terraform-provider-upgrade/internal/lab/daemon"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
)

const (
	// ContextName is the context in a cluster's kubeconfig.
	ContextName = "lab"
	// ServiceRange is where Services get their addresses.
	ServiceRange = "10.96.0.0/16"
)

const schedulerConfig = `apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
clientConnection: {kubeconfig: kubeconfig, qps: 500, burst: 1000}
leaderElection: {leaderElect: false}
podMaxBackoffSeconds: 1
`

func (c *Cluster) startControlPlane(ctx context.Context, options Options) (err error) {
	if err := c.writeFiles(); err != nil {
		return err
	}
	if err := c.serveEgress(options.Network); err != nil {
		return err
	}
	// etcd takes a socket's name in the form of host:port.
	const etcdURL = "unix://etcd:2379"
	if c.etcd, err = c.launch(ctx, "etcd", "--data-dir=etcd", "--logger=zap", "--unsafe-no-fsync",
		"--listen-client-urls="+etcdURL, "--advertise-client-urls="+etcdURL, "--listen-peer-urls=unix://etcd:2380",
	); err != nil {
		return err
	}
	if options.NoControllers {
		// Nothing would lift the taint that this gives a new node.
		return c.startAPIServer(ctx, etcdURL, append(options.APIServerFlags, "--disable-admission-plugins=TaintNodesByCondition"))
	}
	if err := c.startAPIServer(ctx, etcdURL, options.APIServerFlags); err != nil {
		return err
	}
	return c.startControllers(ctx)
}

func (c *Cluster) writeFiles() (err error) {
	if c.Credentials, err = newCredentials(); err != nil {
		return err
	}
	for name, content := range map[string]string{
		"ca.crt":         c.CAPEM,
		"admin.crt":      c.ClientCertPEM,
		"admin.key":      c.ClientKeyPEM,
		"tokens.csv":     c.Token + ",admin,admin," + adminGroup + "\n",
		"scheduler.yaml": schedulerConfig,
		"egress.yaml":    egressConfig,
	} {
		if err := os.WriteFile(filepath.Join(c.Dir, name), []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (c *Cluster) startAPIServer(ctx context.Context, etcdURL string, extraFlags []string) error {
	port, err := FreePort()
	if err != nil {
		return err
	}
	if err := c.connect(fmt.Sprintf("https://127.0.0.1:%d", port)); err != nil {
		return err
	}
	c.apiServerFlags = append([]string{
		"--etcd-servers=" + etcdURL,
		"--bind-address=127.0.0.1", fmt.Sprintf("--secure-port=%d", port),
		"--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
		"--tls-cert-file=admin.crt", "--tls-private-key-file=admin.key",
		"--client-ca-file=ca.crt", "--token-auth-file=tokens.csv", "--authorization-mode=RBAC",
		"--service-account-issuer=https://lab.invalid",
		"--service-account-key-file=admin.key", "--service-account-signing-key-file=admin.key",
		"--service-cluster-ip-range=" + ServiceRange,
		"--allow-privileged", "--enable-priority-and-fairness=false",
		// The API server would look up a node's host name before it asked the egress proxy.
		"--egress-selector-config-file=egress.yaml", "--kubelet-preferred-address-types=InternalIP",
		// Pods can then be made as soon as their namespace is.
		"--disable-admission-plugins=ServiceAccount",
	}, extraFlags...)
	return c.launchAPIServer(ctx)
}

// RestartAPIServer kills it, and returns once another is ready.
func (c *Cluster) RestartAPIServer(ctx context.Context) error {
	c.apiServer.Stop()
	return c.launchAPIServer(ctx)
}

func (c *Cluster) launchAPIServer(ctx context.Context) (err error) {
	if c.apiServer, err = c.launch(ctx, "kube-apiserver", c.apiServerFlags...); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return c.apiServer.Await(ctx, func(ctx context.Context) error {
		return c.Client.RESTClient().Get().AbsPath("/readyz").Do(ctx).Error()
	}, c.etcd)
}

func (c *Cluster) startControllers(ctx context.Context) error {
	scheduler, err := c.launch(ctx, "kube-scheduler", "--config=scheduler.yaml", "--secure-port=0")
	if err != nil {
		return err
	}
	manager, err := c.launch(ctx, "kube-controller-manager",
		"--kubeconfig=kubeconfig", "--leader-elect=false", "--secure-port=0",
		"--kube-api-qps=500", "--kube-api-burst=1000", "--node-monitor-period=1s",
		"--root-ca-file=ca.crt", "--service-account-private-key-file=admin.key", "--flex-volume-plugin-dir=flexvolume")
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return manager.Await(ctx, func(ctx context.Context) error {
		_, err := c.Client.CoreV1().ServiceAccounts(metav1.NamespaceDefault).Get(ctx, "default", metav1.GetOptions{})
		return err
	}, scheduler, c.apiServer, c.etcd)
}

// connect makes the client and the kubeconfig.
func (c *Cluster) connect(host string) (err error) {
	c.Host = host
	c.Config = &rest.Config{Host: host, BearerToken: c.Token, QPS: -1, TLSClientConfig: rest.TLSClientConfig{CAData: []byte(c.CAPEM)}}
	typed := rest.CopyConfig(c.Config)
	typed.ContentType = runtime.ContentTypeProtobuf
	if c.Client, err = kubernetes.NewForConfig(typed); err != nil {
		return err
	}
	c.Kubeconfig = filepath.Join(c.Dir, "kubeconfig")
	return clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{ContextName: {Server: host, CertificateAuthorityData: []byte(c.CAPEM)}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{ContextName: {Token: c.Token}},
		Contexts:       map[string]*clientcmdapi.Context{ContextName: {Cluster: ContextName, AuthInfo: ContextName}},
		CurrentContext: ContextName,
	}, c.Kubeconfig)
}

// launch starts a pinned program in the cluster's directory.
func (c *Cluster) launch(ctx context.Context, program string, args ...string) (*daemon.Daemon, error) {
	path, err := toolchain.Path(ctx, program)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(c.lifetime, path, args...)
	cmd.Dir = c.Dir
	// An HTTP proxy on loopback would be a way off the machine.
	cmd.Env = append(cmd.Environ(), "NO_PROXY=*")
	d, err := daemon.Start(cmd, filepath.Join(c.Dir, program+".log"))
	if err != nil {
		return nil, err
	}
	c.daemons = append(c.daemons, d)
	return d, nil
}
