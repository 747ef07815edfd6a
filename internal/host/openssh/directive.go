package openssh

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/google/shlex"
	"github.com/kevinburke/ssh_config"
)

const maxFileBytes = 4 << 20

// directive is one line of a file.
type directive struct {
	// keyword is as it was typed.
	keyword string
	value   string
	// place is "FILE line N".
	place string
}

// The library acts on these three keywords, and not as ssh does: it ignores tabs, lets "?" match nothing, and takes
// "Match host" for "Host". With a prefix, they reach us as any other line.
var structural = regexp.MustCompile(`(?im)^[ \t]*(host|match|include)\b`)

const plain = "plain-"

func readDirectives(path string) (all []directive, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, maxFileBytes>>20)
	}
	text := strings.TrimPrefix(string(data), "\ufeff") + "\n"
	config, err := ssh_config.DecodeBytes([]byte(structural.ReplaceAllString(text, plain+"$1")))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, node := range config.Hosts[0].Nodes {
		if line, ok := node.(*ssh_config.KV); ok {
			// Value has lost its outer quotes, which may belong to different words.
			value := strings.TrimLeft(strings.TrimPrefix(strings.TrimSpace(line.String()), line.Key), " =")
			all = append(all, directive{strings.TrimPrefix(line.Key, plain), value, fmt.Sprintf("%s line %d", path, line.Pos().Line)})
		}
	}
	return all, nil
}

func (d directive) key() string { return strings.ToLower(d.keyword) }

func (d directive) words() ([]string, error) {
	words, err := shlex.Split(d.value)
	if err != nil || len(words) == 0 {
		return nil, d.errorf("has no value, or an open quote")
	}
	return words, nil
}

func (d directive) errorf(format string, arguments ...any) error {
	return fmt.Errorf("%s: %s %w", d.place, d.keyword, fmt.Errorf(format, arguments...))
}
