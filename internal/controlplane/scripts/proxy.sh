# Prints kube-proxy's DaemonSet, or nothing in a cluster that has none.
own 20 get daemonset kube-proxy --ignore-not-found --output json
