# Finds what would stop kubeadm, and pulls the images. It changes nothing else.
[ -z "$PATCHES" ] || [ -d "$PATCHES" ] || fail "the host has no directory $PATCHES, which kubeadm.patches names"
require_kubeadm
# Before 1.32 the checks cannot be run by themselves.
minor=${UPGRADE_TARGET_VERSION#1.}
[ "${minor%.*}" -lt 32 ] || kubeadm_upgrade apply phase preflight "v$UPGRADE_TARGET_VERSION" --yes "$@"
