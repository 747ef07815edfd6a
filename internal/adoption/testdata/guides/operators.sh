# A database's primary, as its operator would make it.
kubectl create -f - <<YAML
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: clusters.example.com}, spec: {group: example.com, scope: Namespaced,
  names: {kind: Cluster, plural: clusters}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
YAML
kubectl wait crd/clusters.example.com --for=condition=Established
uid=$(echo '{"apiVersion": "example.com/v1", "kind": "Cluster", "metadata": {"name": "db"}}' | kubectl create -f - --output='jsonpath={.metadata.uid}')
kubectl create -f - <<YAML
apiVersion: v1
kind: Pod
metadata: {name: db-1, labels: {role: primary}, ownerReferences: [{apiVersion: example.com/v1, kind: Cluster, name: db, uid: $uid, controller: true}]}
spec: {containers: [{name: db, image: db}]}
YAML
kubectl create pdb db-primary --selector=role=primary --min-available=1
kubectl wait pdb/db-primary --for='jsonpath={.status.currentHealthy}=1'
