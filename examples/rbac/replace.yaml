# All that a replacement needs, for a pool named workers. A plan needs only the rules that read.
apiVersion: v1
kind: ServiceAccount
metadata: { name: upgrade-replace, namespace: kube-system }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: upgrade-replace }
rules:
  - { apiGroups: [""], resources: [namespaces], verbs: [get] }
  - { apiGroups: [""], resources: [nodes, pods, persistentvolumes, persistentvolumeclaims], verbs: [list, watch] }
  - { apiGroups: [apps], resources: [deployments, replicasets, statefulsets], verbs: [list, watch] }
  - { apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [list, watch] }
  - { apiGroups: [storage.k8s.io], resources: [volumeattachments], verbs: [list, watch] }
  - { apiGroups: [""], resources: [nodes], verbs: [get, patch] }
  - { apiGroups: [""], resources: [pods/eviction], verbs: [create] }
  # The kubernetes_service health check.
  - { apiGroups: [""], resources: [services], verbs: [get] }
  - { apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list] }
  # Optional: progress in `kubectl describe node`, and a plan that can look everywhere.
  - { apiGroups: [""], resources: [events], verbs: [create] }
  - { apiGroups: [""], resources: [services, namespaces], verbs: [list] }
  - { apiGroups: [admissionregistration.k8s.io], resources: [validatingwebhookconfigurations, mutatingwebhookconfigurations], verbs: [list] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: upgrade-replace }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: upgrade-replace }
subjects:
  - { kind: ServiceAccount, name: upgrade-replace, namespace: kube-system }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: upgrade-replace, namespace: kube-system }
rules:
  # Kubernetes cannot limit create to a name.
  - { apiGroups: ["", coordination.k8s.io], resources: [configmaps, leases], verbs: [create] }
  - apiGroups: ["", coordination.k8s.io]
    resources: [configmaps, leases]
    resourceNames: [upgrade-nodepool-workers]
    verbs: [get, update, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: upgrade-replace, namespace: kube-system }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: upgrade-replace }
subjects:
  - { kind: ServiceAccount, name: upgrade-replace, namespace: kube-system }
