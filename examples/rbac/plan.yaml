# What a plan needs, for a pool whose record is in kube-system and a release in core.
# A plan under this identity alone needs the provider's skip_permission_check.
apiVersion: v1
kind: ServiceAccount
metadata: { name: upgrade-plan, namespace: kube-system }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: upgrade-read }
rules:
  - { apiGroups: [""], resources: [namespaces], verbs: [get] }
  - { apiGroups: [""], resources: [nodes, pods, persistentvolumes, persistentvolumeclaims], verbs: [list, watch] }
  - { apiGroups: [apps], resources: [deployments, replicasets, statefulsets], verbs: [list, watch] }
  - { apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [list, watch] }
  - { apiGroups: [storage.k8s.io], resources: [volumeattachments], verbs: [list, watch] }
  # Optional. Without these, the plan says where it could not look.
  - { apiGroups: [""], resources: [services, namespaces], verbs: [list] }
  - { apiGroups: [admissionregistration.k8s.io], resources: [validatingwebhookconfigurations, mutatingwebhookconfigurations], verbs: [list] }
  - { apiGroups: [k8s.cni.cncf.io], resources: [network-attachment-definitions], verbs: [list] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: upgrade-read }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: upgrade-read }
subjects:
  - { kind: ServiceAccount, name: upgrade-plan, namespace: kube-system }
  - { kind: ServiceAccount, name: upgrade-apply, namespace: kube-system }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: upgrade-read, namespace: kube-system }
rules:
  - { apiGroups: [""], resources: [configmaps], resourceNames: [upgrade-nodepool-workers], verbs: [get] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: upgrade-read, namespace: kube-system }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: upgrade-read }
subjects:
  - { kind: ServiceAccount, name: upgrade-plan, namespace: kube-system }
  - { kind: ServiceAccount, name: upgrade-apply, namespace: kube-system }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: upgrade-read, namespace: core }
rules:
  # Helm keeps its releases in Secrets, so a plan can read every Secret of this namespace.
  - { apiGroups: [""], resources: [secrets], verbs: [get, list] }
  # The kinds in your chart.
  - { apiGroups: ["", apps, policy], resources: [services, deployments, poddisruptionbudgets], verbs: [get] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: upgrade-read, namespace: core }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: upgrade-read }
subjects:
  - { kind: ServiceAccount, name: upgrade-plan, namespace: kube-system }
  - { kind: ServiceAccount, name: upgrade-apply, namespace: kube-system }
