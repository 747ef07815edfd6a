package site

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// cgroups is one group's directory in each v1 hierarchy, by the hierarchy's controllers.
type cgroups map[string]string

func cgroupsBelowSelf(name string) (cgroups, error) {
	memberships, err := os.ReadFile("/proc/self/cgroup")
	if err != nil {
		return nil, err
	}
	own := cgroups{}
	for line := range strings.Lines(string(memberships)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if controllers, path := fields[1], fields[2]; controllers != "" {
			own[controllers] = filepath.Join("/sys/fs/cgroup", strings.TrimPrefix(controllers, "name="), path)
		}
	}
	if own["memory"] == "" {
		return nil, errors.New("real kubelets need a machine with cgroup v1")
	}
	return own.child(name), nil
}

func (c cgroups) child(name string) cgroups {
	child := cgroups{}
	for controllers, dir := range c {
		child[controllers] = filepath.Join(dir, name)
	}
	return child
}

func (c cgroups) hierarchies() []string { return slices.Sorted(maps.Keys(c)) }

func (c cgroups) dirs() []string { return slices.Sorted(maps.Values(c)) }

func (c cgroups) create() error {
	for _, dir := range c {
		if err := os.Mkdir(dir, 0o755); err != nil {
			return err
		}
	}
	cpuset, ok := c["cpuset"]
	if !ok {
		return nil
	}
	// A new cpuset has no CPUs or memory, and takes no process until it does.
	for _, file := range []string{"cpuset.cpus", "cpuset.mems"} {
		inherited, err := os.ReadFile(filepath.Join(filepath.Dir(cpuset), file))
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(cpuset, file), inherited, 0o644); err != nil {
			return err
		}
	}
	return nil
}
