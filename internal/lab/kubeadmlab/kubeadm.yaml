apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
bootstrapTokens: [{token: "{{.Token}}"}]
certificateKey: "{{.CertificateKey}}"
localAPIEndpoint: {advertiseAddress: "{{.Address}}"}
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: "v{{.Version}}"
controlPlaneEndpoint: "{{.Endpoint}}"
imageRepository: lab.invalid
apiServer: {certSANs: [127.0.0.1]}
dns: {disabled: true}
encryptionAlgorithm: ECDSA-P256
etcd:
  local:
    imageTag: "{{.EtcdTag}}"
    # The lab shares one disk with whatever else the machine does.
    extraArgs: [{name: unsafe-no-fsync, value: "true"}]
---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
cgroupDriver: cgroupfs
failSwapOn: false
oomScoreAdj: 0
maxOpenFiles: 20000
resolvConf: ""
localStorageCapacityIsolation: false
# The host's disk may be nearly full, and images cannot be pulled again.
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: 1Mi}
---
apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
oomScoreAdj: 0
iptables: {minSyncPeriod: 100ms}
# The zeros keep kube-proxy from settings that are the whole host's.
conntrack: {maxPerCore: 0, tcpEstablishedTimeout: 0s, tcpCloseWaitTimeout: 0s}
