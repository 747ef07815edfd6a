package kubeadmlab

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform.local/terraform-provider-upgrade/internal/parallel"
)

const kubectl = "kubectl --kubeconfig /etc/kubernetes/admin.conf "

// installCommand is how an operator moves a host's packages to a release.
func installCommand(release, packages string) string {
	return fmt.Sprintf(`sed -i 's/v1\.[0-9]*/v%s/' /etc/apt/sources.list.d/kubernetes.list && apt-get update &&
apt-mark unhold %[2]s && apt-get install --yes %s && apt-mark hold %[2]s`,
		Minor(release), packages, strings.ReplaceAll(packages+" ", " ", "='"+release+"-*' "))
}

func kubeadmCommand(arguments string) string {
	return "kubeadm upgrade " + arguments + " --ignore-preflight-errors " + strings.Join(IgnoredChecks, ",")
}

// UpgradeByRunbook takes the cluster to the last release as Kubernetes documents it, one host at a time,
// with a snapshot before each hop, the load balancer told, and the kubelets upgraded once, at the end.
func (l *Lab) UpgradeByRunbook(ctx context.Context) (err error) {
	first := l.ControlPlane[0]
	run := func(h *Host, command string) {
		if err == nil {
			_, err = h.Run(ctx, command)
		}
	}
	outOfBalancer := func(h *Host, work func()) {
		if !slices.Contains(l.ControlPlane, h) {
			work()
			return
		}
		run(h, "lbctl disable "+h.Name)
		work()
		if err == nil {
			err = l.AwaitReady(ctx)
		}
		run(h, "lbctl enable "+h.Name)
	}
	target := l.spec.Releases[len(l.spec.Releases)-1]
	for _, release := range l.spec.Releases[1:] {
		run(first, kubectl+`--namespace kube-system exec etcd-cp1 -- etcdctl --cacert /etc/kubernetes/pki/etcd/ca.crt \
--cert /etc/kubernetes/pki/etcd/healthcheck-client.crt --key /etc/kubernetes/pki/etcd/healthcheck-client.key snapshot save /var/lib/etcd/before-`+release)
		for _, h := range l.ControlPlane {
			arguments := "node"
			if h == first {
				arguments = "apply --yes v" + release
			}
			run(h, installCommand(release, "kubeadm"))
			outOfBalancer(h, func() { run(h, kubeadmCommand(arguments)) })
		}
	}
	for _, h := range l.Nodes() {
		if slices.Contains(l.Workers, h) {
			run(h, installCommand(target, "kubeadm")+" && "+kubeadmCommand("node"))
		}
		outOfBalancer(h, func() {
			run(first, kubectl+"drain --ignore-daemonsets "+h.Name)
			run(h, installCommand(target, "kubelet kubectl")+" && systemctl daemon-reload && systemctl restart kubelet")
			run(first, kubectl+"wait node/"+h.Name+" --timeout 5m --for 'jsonpath={.status.nodeInfo.kubeletVersion}=v"+target+"'")
		})
		run(first, kubectl+"uncordon "+h.Name)
	}
	return err
}

// UpgradeAtOnce runs kubeadm on every control-plane host at the same time. It returns kubeadm's failures, which are to be expected.
func (l *Lab) UpgradeAtOnce(ctx context.Context, release string) (kubeadm, err error) {
	if err := parallel.Each(l.ControlPlane, func(h *Host) error {
		_, err := h.Run(ctx, installCommand(release, "kubeadm"))
		return err
	}); err != nil {
		return nil, err
	}
	return errors.Join(parallel.Map(l.ControlPlane, func(h *Host) error {
		_, err := h.Run(ctx, kubeadmCommand("apply --yes v"+release))
		return err
	})...), nil
}
