package nodeconfig

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// versions prints what the test's packages have installed.
const versions = "cd /opt; echo $(grep -H . *)"

func TestPackagesGoUpAndDownToTheirPin(t *testing.T) {
	for family, c := range map[string]struct{ osRelease, older, newer string }{
		"apt": {debianRelease, "ptp=1", "ptp=2"},
		"dnf": {rockyRelease, "ptp-1", "ptp-2"},
	} {
		t.Run(family, func(t *testing.T) {
			j := newSystem(t, c.osRelease)
			j.sh("publish ptp=1 ptp=2")
			assert.False(t, j.apply(`"packages": ["`+c.newer+`"]`))
			assert.Equal(t, "ptp:2", j.sh(versions))

			older := `"packages": ["` + c.older + `"]`
			_ = j.lacks(older, "wanted the package "+c.older)
			j.converge(older)
			assert.False(t, j.apply(""))
			assert.Equal(t, "ptp:1", j.sh(versions+"; "+ourFiles))
		})
	}
}

func TestAptWaitsForEachLock(t *testing.T) {
	for _, lock := range []string{"/var/lib/apt/lists/lock", "/var/cache/apt/archives/lock", "/var/lib/dpkg/lock-frontend"} {
		t.Run(lock, func(t *testing.T) {
			j := newSystem(t, debianRelease)
			j.sh("publish ptp=1")
			// The holder lets go once apt has said that it was turned away.
			j.write("hold.py", `import fcntl, subprocess, sys, time
def turned_away():
    return subprocess.run(["grep", "-qsr", "Could not get lock", "/tmp"]).returncode == 0
lock = open(sys.argv[1], "w")
fcntl.lockf(lock, fcntl.LOCK_EX)
work = subprocess.Popen(["sh", "-ec", "sh /download; sh /install"])
while not turned_away():
    assert work.poll() is None, "it did not wait"
    time.sleep(0.05)
lock.close()
sys.exit(work.wait())
`)
			change := j.change(`"packages": ["ptp"]`)
			download, _ := change.Download()
			j.write("download", download.Run)
			j.write("install", change.Run)
			j.sh("python3 /hold.py " + lock)
			assert.Equal(t, "ptp:1", j.sh(versions))
		})
	}
}

func TestGrubbyBootsTheWantedKernelUntilItIsWithdrawn(t *testing.T) {
	j := newSystem(t, rockyRelease)
	j.sh("publish kernel=4.18")
	const lower = `"kernel": {"version": "4.18", "packages": ["kernel-4.18"]}`
	assert.True(t, j.apply(lower))
	_ = j.lacks(lower, "wanted the kernel 4.18, found 5.14")

	j.reboot()
	j.has(lower)
	assert.False(t, j.apply(""))
	assert.Equal(t, "/boot/vmlinuz-5.14", j.sh("cat /boot/default; "+ourFiles))
}
