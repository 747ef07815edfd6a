# What a preflight of Kubernetes reads, and all that upgrade_kubernetes_control_plane needs: its changes go over SSH.
# A pool with the kubelet requirement needs plan.yaml and apply.yaml, as any pool does.
apiVersion: v1
kind: ServiceAccount
metadata: { name: upgrade-kubernetes, namespace: kube-system }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: upgrade-kubernetes }
rules:
  - { apiGroups: [""], resources: [namespaces], resourceNames: [kube-system], verbs: [get] }
  - { apiGroups: [""], resources: [nodes], verbs: [list] }
  - { nonResourceURLs: [/metrics], verbs: [get] }
  # The kinds of which a version is removed at some time, to find who writes them.
  - apiGroups:
      - admissionregistration.k8s.io
      - certificates.k8s.io
      - coordination.k8s.io
      - flowcontrol.apiserver.k8s.io
      - networking.k8s.io
      - resource.k8s.io
      - storage.k8s.io
    resources: ["*"]
    verbs: [list]
  # Helm keeps its releases in Secrets, so this reads every Secret. Without it, the preflight says that it could not check them.
  - { apiGroups: [""], resources: [secrets], verbs: [get, list] }
  # `get nodes/proxy` would show which nodes have cgroup v1. It is left out, since it can also run commands in any pod.
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: upgrade-kubernetes }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: upgrade-kubernetes }
subjects:
  - { kind: ServiceAccount, name: upgrade-kubernetes, namespace: kube-system }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: upgrade-kubernetes, namespace: kube-system }
rules:
  - { apiGroups: [""], resources: [pods], verbs: [list] }
  - { apiGroups: [""], resources: [configmaps], resourceNames: [kubeadm-config], verbs: [get] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: upgrade-kubernetes, namespace: kube-system }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: upgrade-kubernetes }
subjects:
  - { kind: ServiceAccount, name: upgrade-kubernetes, namespace: kube-system }
