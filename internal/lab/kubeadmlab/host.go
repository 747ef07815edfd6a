package kubeadmlab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"terraform.local/terraform-provider-upgrade/internal/lab/site"
)

// Host is a machine of the lab.
type Host struct {
	Name string
	// Address can be reached only from the lab, as through the bastion.
	Address string

	lab        *Lab
	machine    *site.Machine
	sshAddress string
}

func (l *Lab) startHost(ctx context.Context, system site.MachineSpec, name string, index int) (h *Host, err error) {
	system.Name, system.Role, system.Index = name, "host", index
	h = &Host{Name: name, Address: site.Address(index), lab: l}
	if h.machine, err = l.site.StartMachine(system); err != nil {
		return nil, err
	}
	if h.sshAddress, err = h.machine.Forward(22); err != nil {
		return nil, err
	}
	if err := await(ctx, "host "+name+" to boot", func(ctx context.Context) error {
		_, err := h.Run(ctx, "systemctl is-active containerd")
		return err
	}); err != nil {
		return nil, errors.Join(err, h.machine.Crash(), errors.New(h.machine.Logs()))
	}
	return h, nil
}

// Run runs a shell command over SSH, and returns all its output. An error quotes the end of that.
func (h *Host) Run(ctx context.Context, command string) (string, error) {
	output, err := h.lab.SSH.Run(ctx, h.sshAddress, command)
	if err != nil {
		return output, fmt.Errorf("on %s: %w\n%s", h.Name, err, output[max(0, len(output)-3000):])
	}
	return strings.TrimSpace(output), nil
}

// withFile runs a command that finds text in the file named by $file.
func (h *Host) withFile(ctx context.Context, text, command string) error {
	const file = "/var/tmp/from-the-lab"
	if err := os.WriteFile(filepath.Join(h.machine.Dir, file), []byte(text), 0o600); err != nil {
		return err
	}
	_, err := h.Run(ctx, "file="+file+"\n"+command)
	return err
}

// CopyFrom gives the host a file of another's, below /var.
func (h *Host) CopyFrom(other *Host, path string) error {
	content, err := os.ReadFile(filepath.Join(other.machine.Dir, path))
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(h.machine.Dir, path), content, 0o600)
}

// Terminate cuts its power for good.
func (h *Host) Terminate() { h.machine.Terminate() }

// Boots counts the boots that have begun.
func (h *Host) Boots() int { return h.machine.Boots() }

func await(ctx context.Context, what string, probe func(context.Context) error) error {
	var last error
	if err := wait.PollUntilContextTimeout(ctx, 250*time.Millisecond, patience, true, func(ctx context.Context) (bool, error) {
		last = probe(ctx)
		return last == nil, nil
	}); err != nil {
		return fmt.Errorf("waiting for %s: %w", what, errors.Join(err, last))
	}
	return nil
}
