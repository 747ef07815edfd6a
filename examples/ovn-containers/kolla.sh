# Moves Kolla's containers to the tag in UPGRADE_PACKAGE_VERSION.
set -eu

image_of() { docker inspect --type container --format '{{.Config.Image}}' "$1"; }
tag_of() { image=$(image_of "$1") && echo "${image##*:}"; }
new_image() { image=$(image_of "$1") && echo "${image%:*}:$UPGRADE_PACKAGE_VERSION"; }
relays() { docker ps --all --format '{{.Names}}' | sed -n 's/\.new$//; /^ovn_sb_db_relay_[0-9]*$/p' | sort -u; }
check_relays() {
  for name in $(relays); do
    docker exec ovn_sb_db test -S "/run/ovn/ovnsb_db_relay_${name##*_}.ctl" ||
      { echo "ovn_sb_db does not see the socket of $name, so the provider could not wait for that relay" >&2 && exit 1; }
  done
}
pull() { for name; do docker pull --quiet "$(new_image "$name")"; done; }

# A raft member that converts the schema as it starts would crash the older ones.
commands="/etc/kolla/ovn-nb-db/config.json /etc/kolla/ovn-sb-db/config.json"
allow_conversion() { sed -i 's/ --db-cluster-schema-upgrade=no//' $commands; }
forbid_conversion() { allow_conversion && sed -i 's/ovn-ctl run_[ns]b_ovsdb/& --db-cluster-schema-upgrade=no/' $commands; }

# The new container is made before the old one goes, so that a run that was cut short can be repeated.
recreate() {
  for name; do
    if image_of "$name" >/dev/null; then
      docker rm --force "$name.new" >/dev/null 2>&1 || true
      docker inspect --type container --format '{{range .Config.Env}}{{println .}}{{end}}' "$name" |
        grep -E '^(KOLLA_CONFIG_STRATEGY|KOLLA_SERVICE_NAME|OVN_[NS]B_DB|RELAY_ID)=' |
        docker create --name "$name.new" --network host --volumes-from "$name" --env-file /dev/stdin "$(new_image "$name")"
      systemctl stop "kolla-$name-container"
      docker rm --force "$name"
    fi
    docker rename "$name.new" "$name"
    systemctl start "kolla-$name-container"
  done
}
