# The login is in one file, and the context in another.
mkdir -p .kube
cp "$KUBECONFIG" .kube/sso
name() { kubectl config view --output="jsonpath={.$1[0].name}"; }
kubectl --kubeconfig=.kube/sites config set-context site-7 --cluster="$(name clusters)" --user="$(name users)"
