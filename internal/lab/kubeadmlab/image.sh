# Builds, in the working directory:
#   root            Debian 12 with systemd, containerd and HAProxy, and nothing of Kubernetes
#   tools/mirror    a package repository for each minor, laid out as the Kubernetes project's are
#   tools/images    the images of each release, of etcd and of pause
# RELEASES has a VERSION=DIRECTORY for each release, whose programs are in that directory.
packages='systemd dbus openssh-server procps iproute2 iptables conntrack containerd containernetworking-plugins busybox-static haproxy'
download bookworm "$PWD/base/var/lib/dpkg/status" $packages
mv bookworm/archives/*.deb repository/
index
inside base "$apt_install $packages; systemctl disable haproxy"
rm repository/* base/usr/sbin/policy-rc.d base/etc/apt/sources.list base/var/lib/apt/lists/_mnt*

# package NAME VERSION builds what is in package/, as the Kubernetes project numbers it.
package() {
	mkdir -p package/DEBIAN
	printf 'Package: %s\nVersion: %s-1.1\nArchitecture: %s\nMaintainer: lab\nDescription: %s\n' \
		"$1" "$2" "$(dpkg --print-architecture)" "$1" >package/DEBIAN/control
	dpkg-deb -Znone --build package repository
	rm -r package
}

# layer NAME packs what is in layer/.
layer() {
	tar -C layer -cf "$1.tar" .
	rm -r layer
}

# image NAME:TAG ENTRYPOINT LAYER... writes an archive for "ctr images import".
image() {
	name=$1 entrypoint=$2 digests= layers=
	shift 2
	for file; do
		digests="$digests,\"sha256:$(sha256sum <"$file" | cut -c -64)\"" layers="$layers,\"$file\""
	done
	printf '{"architecture": "%s", "os": "linux", "config": {"Env": ["PATH=/usr/local/bin:/usr/sbin:/bin"], "Entrypoint": [%s]}, "rootfs": {"type": "layers", "diff_ids": [%s]}}' \
		"$(dpkg --print-architecture)" "$entrypoint" "${digests#,}" >config.json
	printf '[{"Config": "config.json", "RepoTags": ["lab.invalid/%s"], "Layers": [%s]}]' "$name" "${layers#,}" >manifest.json
	tar -cf "tools/images/$name.tar" config.json manifest.json "$@"
}

# Every image starts with a shell, iptables and their libraries, since no program here is quite static.
mkdir -p tools/images
inside base 'mkdir -p layer/bin layer/tmp layer/usr/sbin
	cp /bin/busybox layer/bin/
	ln -s busybox layer/bin/sh
	cp -r --parents /usr/lib/*/xtables /usr/sbin/xtables-nft-multi /usr/sbin/conntrack layer/
	for program in iptables iptables-save iptables-restore; do ln -s xtables-nft-multi layer/usr/sbin/$program; done
	cp -L --parents $(ldd /usr/sbin/xtables-nft-multi /usr/sbin/conntrack | grep "^\s" | grep -o "/[^ ]*" | sort -u) \
		/lib/*/libpthread.so.0 /lib/*/libresolv.so.2 /lib/*/libdl.so.2 /lib/*/libm.so.6 layer/'
layer system

# kubeadm's check of a cluster runs pause with -v, and waits for it to end.
for tag in 3.10 3.10.1; do
	image "pause:$tag" '"sh", "-c", "[ \"$0\" = -v ] || sleep inf"' system.tar
done

download trixie /dev/null etcd-server etcd-client
for archive in trixie/archives/etcd-*.deb; do dpkg-deb --extract "$archive" etcd; done
mkdir -p layer/usr/local/bin
# Like Kubernetes' own image of 3.5, it has no etcdutl.
cp etcd/usr/bin/etcd etcd/usr/bin/etcdctl layer/usr/local/bin/
layer program
image "etcd:$ETCD_TAG" '' system.tar program.tar

for release in $RELEASES; do
	version=${release%%=*} programs=${release#*=}
	for component in kube-apiserver kube-controller-manager kube-scheduler kube-proxy; do
		install -D "$programs/$component" "layer/usr/local/bin/$component"
		layer program
		image "$component:v$version" '' system.tar program.tar
	done

	install -D "$programs/kubectl" package/usr/bin/kubectl
	package kubectl "$version"

	install -D "$programs/kubelet" package/usr/bin/kubelet
	mkdir -p package/usr/lib/systemd/system package/etc/kubernetes/manifests
	printf '%s\n' '[Service]' ExecStart=/usr/bin/kubelet Restart=always RestartSec=2 StartLimitInterval=0 \
		'[Install]' WantedBy=multi-user.target >package/usr/lib/systemd/system/kubelet.service
	package kubelet "$version"

	install -D "$programs/kubeadm" package/usr/bin/kubeadm
	mkdir -p package/usr/lib/systemd/system/kubelet.service.d
	printf '%s\n' '[Service]' EnvironmentFile=-/var/lib/kubelet/kubeadm-flags.env EnvironmentFile=-/etc/default/kubelet ExecStart= \
		'ExecStart=/usr/bin/kubelet --config /var/lib/kubelet/config.yaml --kubeconfig /etc/kubernetes/kubelet.conf \' \
		'  --bootstrap-kubeconfig /etc/kubernetes/bootstrap-kubelet.conf $KUBELET_KUBEADM_ARGS $KUBELET_EXTRA_ARGS' \
		>package/usr/lib/systemd/system/kubelet.service.d/10-kubeadm.conf
	package kubeadm "$version"

	index
	mkdir -p "tools/mirror/core:/stable:/v${version%.*}"
	mv repository "tools/mirror/core:/stable:/v${version%.*}/deb"
	mkdir repository
done

# Of the early units, only those that keep to the machine's own files may run.
find base/usr/lib/systemd/system/sysinit.target.wants base/etc/systemd/system/sysinit.target.wants base/etc/systemd/system/timers.target.wants \
	-mindepth 1 ! -name systemd-journald.service ! -name systemd-tmpfiles-setup.service -delete
rm -f base/etc/machine-id base/usr/sbin/modprobe
mkdir -p base/usr/lib/modules
# A machine's /var is a directory of its own, which init fills.
mv base/var base/usr/share/first-var
mkdir base/var
mv base root
rm -r bookworm trixie etcd repository ./*.tar ./*.json
