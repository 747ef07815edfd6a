package reallab

import (
	"archive/tar"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing/fstest"

	"terraform.local/terraform-provider-upgrade/internal/lab/site"
)

// The images on every node. None can be pulled.
const (
	BusyboxImage = "lab.invalid/busybox:1"
	// ServerRepository has the tags 1 and 2, and is the default of the chart in
	// examples/charts/upf. The server answers /version with its tag, and /ready,
	// on port 8080. It keeps serving for 3 s after SIGTERM.
	ServerRepository = "lab.invalid/upf"
	pauseImage       = "lab.invalid/pause:1"
)

const serverScript = `mkdir /www && echo "$0" >/www/version && echo ok >/www/ready
trap 'sleep 3; exit 0' TERM
httpd -f -p 8080 -h /www &
wait`

// Debian's busybox runs its own applet in place of any program that is named
// without a path, even after nsenter. The usual image runs the node's shell.
const nsenterScript = `#!/bin/sh
for word; do
	shift
	[ "$word" != sh ] || word=/bin/sh
	set -- "$@" "$word"
done
exec /bin/busybox nsenter "$@"
`

// imageCommands is all that tells the images apart: they share one layer.
var imageCommands = map[string]process{
	BusyboxImage:            {Cmd: []string{"sh"}},
	pauseImage:              {Cmd: []string{"sleep", "inf"}},
	ServerRepository + ":1": {Cmd: []string{"sh", "-c", serverScript, "1"}},
	ServerRepository + ":2": {Cmd: []string{"sh", "-c", serverScript, "2"}},
}

// The next three types are the parts of the "docker save" format that we need.
type manifestEntry struct {
	Config   string
	RepoTags []string
	Layers   []string
}

type process struct {
	Env, Entrypoint, Cmd []string
}

type imageConfig struct {
	Architecture string  `json:"architecture"`
	OS           string  `json:"os"`
	Config       process `json:"config"`
	RootFS       struct {
		Type    string   `json:"type"`
		DiffIDs []string `json:"diff_ids"`
	} `json:"rootfs"`
}

// WriteImages writes an archive of all the images, around a static busybox.
func WriteImages(ctx context.Context, path, busybox string) error {
	layer, err := busyboxLayer(ctx, busybox)
	if err != nil {
		return err
	}
	archive, err := imageArchive(layer, imageCommands)
	if err != nil {
		return err
	}
	return os.WriteFile(path, archive, 0o644)
}

// imageArchive holds an image of one layer for each command, by name.
func imageArchive(layer []byte, commands map[string]process) ([]byte, error) {
	config := imageConfig{Architecture: runtime.GOARCH, OS: "linux"}
	config.RootFS.Type, config.RootFS.DiffIDs = "layers", []string{fmt.Sprintf("sha256:%x", sha256.Sum256(layer))}

	files := fstest.MapFS{"layer.tar": {Data: layer}}
	var manifest []manifestEntry
	for name, command := range commands {
		entry := manifestEntry{Config: fmt.Sprintf("%d.json", len(manifest)), RepoTags: []string{name}, Layers: []string{"layer.tar"}}
		manifest = append(manifest, entry)
		config.Config = command
		config.Config.Env = []string{"PATH=" + site.SystemPath}
		encoded, err := json.Marshal(config)
		if err != nil {
			return nil, err
		}
		files[entry.Config] = &fstest.MapFile{Data: encoded}
	}
	encoded, err := json.Marshal(manifest)
	if err != nil {
		return nil, err
	}
	files["manifest.json"] = &fstest.MapFile{Data: encoded}
	return tarOf(files)
}

func busyboxLayer(ctx context.Context, busybox string) ([]byte, error) {
	program, readErr := os.ReadFile(busybox)
	applets, listErr := exec.CommandContext(ctx, busybox, "--list").Output()
	if err := errors.Join(readErr, listErr); err != nil {
		return nil, err
	}
	files := fstest.MapFS{"tmp": {Mode: fs.ModeDir | fs.ModeSticky | 0o777}}
	for applet := range strings.FieldsSeq(string(applets)) {
		files["bin/"+applet] = &fstest.MapFile{Mode: fs.ModeSymlink | 0o777, Data: []byte("busybox")}
	}
	files["bin/busybox"] = &fstest.MapFile{Mode: 0o755, Data: program}
	files["bin/nsenter"] = &fstest.MapFile{Mode: 0o755, Data: []byte(nsenterScript)}
	return tarOf(files)
}

func tarOf(files fs.FS) ([]byte, error) {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	err := errors.Join(writer.AddFS(files), writer.Close())
	return archive.Bytes(), err
}
