package reallab

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing/fstest"
)

// StoppingServerRepository has the tag 1, whose entry point is the command in ./server.
// It answers POST /work with its pod's name, and /ready, on port 8080.
const StoppingServerRepository = "lab.invalid/server"

// ImportStoppingServer builds the image of [StoppingServerRepository], and puts it on every node.
func (l *Lab) ImportStoppingServer(ctx context.Context) error {
	const source = "terraform.local/terraform-provider-upgrade/internal/lab/reallab/server"
	path := filepath.Join(l.site.Dir, "server")
	build := exec.CommandContext(ctx, "go", "build", "-ldflags=-s -w", "-o", path, source)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building the server: %w\n%s", err, output)
	}
	program, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	layer, err := tarOf(fstest.MapFS{"server": {Mode: 0o755, Data: program}})
	if err != nil {
		return err
	}
	archive, err := imageArchive(layer, map[string]process{StoppingServerRepository + ":1": {Entrypoint: []string{"/server"}}})
	if err != nil {
		return err
	}
	const onNode = "/var/tmp/server.tar"
	for _, node := range l.Nodes {
		if err := os.WriteFile(filepath.Join(node.machine.Dir, onNode), archive, 0o644); err != nil {
			return err
		}
		if output, err := node.Run(ctx, "ctr --namespace k8s.io images import "+onNode); err != nil {
			return fmt.Errorf("importing the server on node %s: %w\n%s", node.Name, err, output)
		}
	}
	return nil
}
