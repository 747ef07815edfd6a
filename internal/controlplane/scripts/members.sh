# Prints etcd's members, and then the health of each, as a line of JSON each.
etcdctl 20 member list --write-out json
# It fails when any member is unhealthy, and still says which.
etcdctl 30 endpoint health --cluster --command-timeout 3s --write-out json || true
