package released_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"al.essio.dev/pkg/shellescape"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab/sshd"
)

// tree is files by path, where that of a directory ends in a slash. It is kept as a document since
// Git holds no modes or empty directories, and a lease's name is no file name on every system.
type tree map[string]file

type file struct {
	Mode   string `json:"mode"`
	Text   string `json:"text,omitempty"`
	Opaque opaque `json:"gzip,omitempty"`
}

// opaque is the content of a backup. It has a checksum, so no identity in it may be replaced.
type opaque []byte

func (o opaque) MarshalJSON() ([]byte, error) {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := writer.Write(o)
	if err := errors.Join(err, writer.Close()); err != nil {
		return nil, err
	}
	return json.Marshal(packed.Bytes())
}

func (o *opaque) UnmarshalJSON(text []byte) error {
	var packed []byte
	if err := json.Unmarshal(text, &packed); err != nil {
		return err
	}
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		*o, err = io.ReadAll(reader)
	}
	return err
}

// disk is a directory of a lab, or the root of one of its hosts.
type disk struct {
	t *testing.T
	// shell runs a script there.
	shell func(script string, stdin io.Reader, stdout, stderr io.Writer) error
}

func localDisk(t *testing.T, dir string) disk {
	return disk{t, func(script string, stdin io.Reader, stdout, stderr io.Writer) error {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", script)
		cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, stdin, stdout, stderr
		return cmd.Run()
	}}
}

func remoteDisk(t *testing.T, login sshd.Login, address string) disk {
	return disk{t, func(script string, stdin io.Reader, stdout, stderr io.Writer) error {
		client, err := login.Dial(address)
		if err != nil {
			return err
		}
		defer client.Close()
		session, err := client.NewSession()
		if err != nil {
			return err
		}
		session.Stdin, session.Stdout, session.Stderr = stdin, stdout, stderr
		return session.Run("cd / || exit; " + script)
	}}
}

func (d disk) pipe(script string, stdin io.Reader) *bytes.Buffer {
	d.t.Helper()
	var stdout, stderr bytes.Buffer
	require.NoError(d.t, d.shell(script, stdin, &stdout, &stderr), "%s\n%s", script, &stderr)
	return &stdout
}

func (d disk) run(script string) string {
	d.t.Helper()
	return strings.TrimSpace(d.pipe(script, nil).String())
}

// read takes those of the paths that exist, with all that is below them.
func (d disk) read(paths ...string) tree {
	d.t.Helper()
	archive := tar.NewReader(d.pipe("for path in "+shellescape.QuoteCommand(paths)+
		`; do [ ! -e "$path" ] || printf '%s\0' "$path"; done | tar --create --hard-dereference --null --files-from=-`, nil))
	files := tree{}
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		require.NoError(d.t, err)
		require.Contains(d.t, []byte{tar.TypeReg, tar.TypeDir}, header.Typeflag, header.Name)
		content, err := io.ReadAll(archive)
		require.NoError(d.t, err)
		found := file{Mode: strconv.FormatInt(header.Mode, 8), Opaque: content}
		if utf8.Valid(content) && !strings.HasSuffix(header.Name, ".db") {
			found.Text, found.Opaque = string(content), nil
		}
		files[header.Name] = found
	}
}

func (d disk) write(files tree) {
	d.t.Helper()
	var buffer bytes.Buffer
	archive := tar.NewWriter(&buffer)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		content := append([]byte(files[path].Text), files[path].Opaque...)
		mode, err := strconv.ParseInt(files[path].Mode, 8, 64)
		require.NoError(d.t, err)
		require.NoError(d.t, archive.WriteHeader(&tar.Header{Name: path, Mode: mode, Size: int64(len(content))}))
		_, err = archive.Write(content)
		require.NoError(d.t, err)
	}
	require.NoError(d.t, archive.Close())
	d.pipe("tar --extract --touch --preserve-permissions --no-same-owner", &buffer)
}

// below is the part of a tree in a directory.
func (files tree) below(dir string) tree {
	part := maps.Clone(files)
	maps.DeleteFunc(part, func(path string, _ file) bool { return !strings.HasPrefix(path, dir+"/") })
	return part
}
