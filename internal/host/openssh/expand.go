package openssh

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/mitchellh/go-homedir"
)

var token = regexp.MustCompile(`%.?|\$\{[^}]*\}`)

// path expands a file's name: "~", "${NAME}", and the tokens that name the two ends.
func (w *walk) path(word string) (string, error) {
	port, err := w.port()
	values := map[string]string{
		"%%": "%", "%d": w.local.home, "%u": w.local.name, "%i": w.local.id,
		"%h": w.hostName(), "%n": w.Alias, "%r": w.user(), "%p": strconv.Itoa(port), "%k": cmp.Or(w.first("hostkeyalias"), w.Alias),
	}
	word = token.ReplaceAllStringFunc(word, func(name string) string {
		value, known := values[name]
		if name[0] == '$' {
			value, known = os.LookupEnv(strings.Trim(name, "${}"))
		}
		if !known {
			err = errors.Join(err, fmt.Errorf("has %s, which is not set or not supported", name))
		}
		return value
	})
	if err != nil {
		return "", err
	}
	return homedir.Expand(word)
}

// paths expands the files that a directive names, or else the defaults.
func (w *walk) paths(key string, defaults ...string) (all []string, err error) {
	lines := w.found[key]
	if lines == nil {
		lines = []setting{{words: defaults}}
	}
	for _, line := range lines {
		for _, word := range line.words {
			path, err := w.path(word)
			if err != nil {
				return nil, line.errorf("%w", err)
			}
			if !strings.EqualFold(word, none) {
				all = append(all, path)
			}
		}
	}
	return all, nil
}
