package configdir

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/poll"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	maxSystemBytes = 16 << 20
	// chunkBytes fits in a command's output once it is encoded.
	chunkBytes = 2 << 20

	// A writer may remove the file before it puts the next in place, or write it in place.
	readAttempts = 9

	// readScript gets the file, its size limit, a chunk's size and its number.
	// It prints the size, the checksum and that chunk.
	readScript = `[ -e "$1" ] || exit 0
size=$(wc -c <"$1") || { [ ! -e "$1" ]; exit; }
echo "$size"
[ "$size" -le "$2" ] || exit 0
sha256sum <"$1" | cut -c -64
dd if="$1" bs="$3" skip="$4" count=1 2>/dev/null | base64`

	// writeScript gets the file, the checksum that it must still have or nothing
	// for a new file, the text, the lease and its holder. It prints "written" if
	// the file was as expected, and the lease has not passed to another apply.
	writeScript = `set -e
file=$(readlink -f "$1")
old=$(mktemp "$file.XXXXXX") new=$(mktemp "$file.XXXXXX")
trap 'rm -f "$old" "$new"' EXIT
if [ -n "$2" ]; then
	cp -p "$file" "$new" && cp "$new" "$old" || exit 0
	[ "$(sha256sum <"$old" | cut -c -64)" = "$2" ] || exit 0
else
	chmod 644 "$new"
fi
printf %s "$3" >"$new"
sync "$new"
ls "$4/text" | grep -qF "$5" || exit 0
if [ -n "$2" ]; then
	cmp -s "$old" "$file" || exit 0
	mv -f "$new" "$file"
else
	ln "$new" "$file" || { [ -e "$file" ]; exit; }
fi
sync "${file%/*}"
echo written`
)

var (
	errMissing  = errors.New("it does not exist")
	errChanging = errors.New("it changed each time that it was read")
	errTooLarge = fmt.Errorf("it is larger than the limit of %d MiB", maxSystemBytes>>20)
)

func (v view) systemPath() string { return path.Join(v.dir, "system.json") }

// readSystem gives the file and its checksum. A fault of the file itself is a step.Failure.
func (v view) readSystem(ctx context.Context) (system *System, checksum string, err error) {
	attempts := 0
	err = poll.Until(ctx, time.Second, func() (bool, error) {
		text, sum, err := v.readText(ctx)
		if err == nil {
			if system, err = parseSystem(text); err == nil {
				checksum = sum
				return true, nil
			}
		} else if !errors.Is(err, errMissing) && !errors.Is(err, errChanging) && !errors.Is(err, errTooLarge) {
			return false, fmt.Errorf("reading %s on %s: %w", v.systemPath(), v.Name, err)
		}
		if attempts++; attempts < readAttempts && !errors.Is(err, errTooLarge) {
			return false, nil
		}
		return false, &step.Failure{
			Summary: "Cannot read " + v.systemPath() + " on " + v.Name,
			Cause:   err,
			Remedy:  "Check `path`, and that the file system is mounted. Restore a file that is damaged from a backup.",
		}
	})
	return system, checksum, err
}

func (v view) readText(ctx context.Context) (text []byte, checksum string, err error) {
	for chunk := 0; ; chunk++ {
		output, err := run(ctx, v, quickTimeout, readScript, v.systemPath(), strconv.Itoa(maxSystemBytes), strconv.Itoa(chunkBytes), strconv.Itoa(chunk))
		if err != nil {
			return nil, "", err
		}
		if output == "" {
			return nil, "", errMissing
		}
		sizeText, rest, _ := strings.Cut(output, "\n")
		checksum, encoded, _ := strings.Cut(rest, "\n")
		size, sizeErr := strconv.Atoi(strings.TrimSpace(sizeText))
		if size > maxSystemBytes {
			return nil, "", errTooLarge
		}
		decoded, err := base64.StdEncoding.DecodeString(encoded)
		text = append(text, decoded...)
		switch complete := len(decoded) < chunkBytes || len(text) >= size; {
		case err != nil || sizeErr != nil || complete && fmt.Sprintf("%x", sha256.Sum256(text)) != checksum:
			return nil, "", errChanging
		case complete:
			return text, checksum, nil
		}
	}
}

// editDirectory changes config_directory, and keeps the rest of the file as the
// last writer left it. change may be called again. Only mayCreate makes a file.
func (v view) editDirectory(ctx context.Context, holder string, mayCreate bool, change func(directory object) error) error {
	const attempts = 50
	for range attempts {
		system, checksum, err := v.readSystem(ctx)
		if errors.Is(err, errMissing) && mayCreate {
			system, err = &System{fields: object{}}, nil
		}
		if err != nil {
			return err
		}
		directory := system.fields.child(directoryKey)
		if err := change(directory); err != nil {
			return err
		}
		set(system.fields, directoryKey, directory)
		text, err := json.Marshal(system.fields)
		if err != nil {
			return err
		}
		if len(text) > maxSystemBytes {
			return fmt.Errorf("%s cannot take the change: %w", v.systemPath(), errTooLarge)
		}
		output, err := run(ctx, v, quickTimeout, writeScript, v.systemPath(), checksum, string(text), path.Join(v.dir, leaseDir), holder)
		if err != nil {
			return fmt.Errorf("writing %s on %s: %w", v.systemPath(), v.Name, err)
		}
		if output == "written" {
			return nil
		}
	}
	return fmt.Errorf("%s was not written in %d tries: it kept changing, its disk is full, or the lease was lost", v.systemPath(), attempts)
}
