# Builds a machine's root, moves into it for good, and becomes its init.
#
# It runs as PID 1 of new PID, mount, UTS, IPC and cgroup namespaces, in the
# machine's own directory. See machine.go for its environment.
set -eu

[ $$ = 1 ] || { echo "refusing to run outside a PID namespace" >&2; exit 1; }
mount --make-rprivate /

# "volatile" saves a sync of the host's disk, and needs a fresh work directory.
rm -rf work
mkdir -p root upper work var/lib var/log var/tmp
mount -t overlay -o "lowerdir=$LAYERS,upperdir=upper,workdir=work,volatile" overlay root
mkdir -p root/dev root/proc root/sys root/run root/opt/kubernetes root/host
# containerd makes overlays of its own, which cannot be stored on one.
mount --bind var root/var
ln -sfn /run var/run
mount --bind -o ro "$TOOLS" root/opt/kubernetes
mount -t tmpfs -o mode=755 tmpfs root/run
cd root

# No disk of the host's is among the devices.
mount -t tmpfs -o mode=755 tmpfs dev
mkdir dev/pts dev/shm
cp -a /dev/null /dev/zero /dev/full /dev/random /dev/urandom /dev/tty /dev/fd /dev/stdin /dev/stdout /dev/stderr dev/
cp -a /dev/null dev/kmsg
mount -t devpts -o newinstance,ptmxmode=666 devpts dev/pts
ln -s pts/ptmx dev/ptmx

mount -t sysfs -o ro sysfs sys
mount -t tmpfs -o mode=755 tmpfs sys/fs/cgroup
for controllers in $HIERARCHIES; do
	mkdir "sys/fs/cgroup/${controllers#name=}"
	mount -t cgroup -o "$controllers" cgroup "sys/fs/cgroup/${controllers#name=}"
done

# Only the network's settings belong to this machine. The rest are the host's.
mount -t proc proc proc
mount --bind proc/sys proc/sys
mount --bind proc/sys/net proc/sys/net
mount -o remount,bind,ro proc/sys
[ ! -e proc/sysrq-trigger ] || mount --bind dev/null proc/sysrq-trigger

pretend() {
	echo "$2" >"run/sysctl-${1##*/}"
	mount --bind "run/sysctl-${1##*/}" "proc/sys/$1"
}
pretend kernel/random/boot_id "$(cat /proc/sys/kernel/random/uuid)"
# kubelet insists on these values.
pretend vm/overcommit_memory 1
pretend vm/panic_on_oom 0
pretend kernel/panic 10
pretend kernel/panic_on_oops 1
pretend kernel/keys/root_maxkeys 1000000
pretend kernel/keys/root_maxbytes 25000000

pivot_root . host
hash -r
umount --lazy /host
mount --make-rshared /

# Nothing on the machine, privileged pods included, can get these back.
exec setpriv --bounding-set=-sys_boot,-sys_module,-sys_time,-sys_rawio /usr/local/sbin/init
