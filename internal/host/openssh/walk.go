package openssh

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// maxIncludeDepth is OpenSSH's.
const maxIncludeDepth = 16

// walk gathers what a file says of one destination.
type walk struct {
	Destination
	local localUser
	// found has the directives that apply, by key and in order.
	found map[string][]setting
}

type setting struct {
	directive
	words []string
}

// section is the verdict on a Host or Match line.
type section struct {
	applies bool
	// doubt is set if it may apply, by a criterion that cannot be judged here.
	doubt error
}

func (w *walk) read(file string, outer section, depth int) error {
	directives, err := readDirectives(file)
	if err != nil {
		return err
	}
	current := outer
	for _, d := range directives {
		key := d.key()
		if begins := key == "host" || key == "match"; !begins && (!current.applies || key != "include" && !w.wants(key)) {
			continue
		}
		words, err := d.words()
		switch {
		case err != nil:
		case key == "host":
			current = section{matchesList(words, w.Alias), outer.doubt}
		case key == "match":
			current = w.match(setting{d, words})
			current.doubt = cmp.Or(current.doubt, outer.doubt)
		case key == "include":
			err = w.include(setting{d, words}, current, depth)
		case current.doubt != nil:
			err = d.errorf("depends on %w", current.doubt)
		default:
			w.found[key] = append(w.found[key], setting{d, words})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// wants is false of a directive that decides nothing, or comes too late: the first value wins.
func (w *walk) wants(key string) bool {
	switch key {
	case "identityfile", "certificatefile":
		return true
	case "proxyjump", "proxycommand":
		return !w.Routed && w.found["proxyjump"] == nil && w.found["proxycommand"] == nil
	case "user":
		return w.User == "" && w.found[key] == nil
	case "port":
		return w.Port == 0 && w.found[key] == nil
	}
	_, refused := harmlessValues[key]
	return (refused || slices.Contains(honoured, key)) && w.found[key] == nil
}

func (w *walk) include(line setting, within section, depth int) error {
	if depth == maxIncludeDepth {
		return line.errorf("goes more than %d files deep", maxIncludeDepth)
	}
	for _, word := range line.words {
		pattern, err := w.path(word)
		if err != nil {
			return line.errorf("%w", err)
		}
		if !filepath.IsAbs(pattern) {
			pattern = filepath.Join(w.local.home, ".ssh", pattern)
		}
		files, err := filepath.Glob(pattern)
		if err != nil {
			return line.errorf("%w", err)
		}
		for _, file := range files {
			if strings.HasPrefix(filepath.Base(file), ".") && !strings.HasPrefix(filepath.Base(pattern), ".") {
				continue
			}
			if err := w.read(file, within, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *walk) match(line setting) section {
	subjects := map[string]string{"host": w.hostName(), "originalhost": strings.ToLower(w.Alias), "user": w.user(), "localuser": w.local.name}
	result := section{applies: true}
	for words := line.words; len(words) > 0; words = words[1:] {
		criterion, argument, joined := strings.Cut(words[0], "=")
		criterion, negated := strings.CutPrefix(strings.ToLower(criterion), "!")
		if !joined && len(words) > 1 && !slices.Contains([]string{"all", "canonical", "final"}, criterion) {
			argument, words = words[1], words[1:]
		}
		if strings.HasSuffix(criterion, "host") {
			argument = strings.ToLower(argument)
		}
		switch subject, known := subjects[criterion]; {
		case known:
			result.applies = result.applies && matchesList(strings.Split(argument, ","), subject) != negated
		case criterion == "all":
			result.applies = result.applies && !negated
		default:
			result.doubt = line.errorf("%s, which is not supported", criterion)
		}
	}
	return result
}

// onlyStarAndQuestionMark leaves path.Match the two wildcards that ssh has.
var onlyStarAndQuestionMark = strings.NewReplacer(`[`, `\[`, `\`, `\\`)

func matchesList(patterns []string, subject string) (matched bool) {
	for _, pattern := range patterns {
		pattern, negated := strings.CutPrefix(pattern, "!")
		if ok, _ := path.Match(onlyStarAndQuestionMark.Replace(pattern), subject); ok && negated {
			return false
		} else if ok {
			matched = true
		}
	}
	return matched
}
