package cadence

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

const byteOrderMark = "\uFEFF"

var errShape = errors.New("it is not a product from endoflife.date: want an object with result.releases, or an array of cycles")

// cycle is a release at endoflife.date, with the fields of both of its formats.
type cycle struct {
	Codename    scalar `json:"codename"`
	ReleaseDate scalar `json:"releaseDate"`

	// API v1.
	Name    scalar `json:"name"`
	IsLTS   scalar `json:"isLts"`
	LTSFrom scalar `json:"ltsFrom"`
	IsEOL   scalar `json:"isEol"`
	EOLFrom scalar `json:"eolFrom"`

	// The plain array, where eol and lts are each a date or a bool.
	Cycle scalar `json:"cycle"`
	EOL   scalar `json:"eol"`
	LTS   scalar `json:"lts"`
}

// scalar is the text of a JSON value, so that the cycle 1.10 keeps its zero. False and null are empty.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		return json.Unmarshal(data, (*string)(s))
	case '{', '[':
		return errShape
	case 'f', 'n':
		*s = ""
	default:
		*s = scalar(data)
	}
	return nil
}

type endOfLifeDocument struct {
	GeneratedAt string `json:"generated_at"`
	Result      struct {
		Name     string   `json:"name"`
		Label    string   `json:"label"`
		Aliases  []string `json:"aliases"`
		Releases []cycle  `json:"releases"`
	} `json:"result"`
}

func parseEndOfLife(text string) (endOfLifeDocument, error) {
	var document endOfLifeDocument
	if len(text) > maxJSONBytes {
		return document, fmt.Errorf("it has %d bytes, and the limit is %d MiB", len(text), maxJSONBytes>>20)
	}
	text = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(text), byteOrderMark))
	var err error
	switch {
	case text == "":
		return document, errors.New("it is empty")
	case text[0] == '[':
		err = json.Unmarshal([]byte(text), &document.Result.Releases)
	case text[0] == '{':
		err = json.Unmarshal([]byte(text), &document)
	default:
		return document, fmt.Errorf("it starts with %.30q, and must be the JSON itself, as file() gives it", text)
	}
	if syntax, broken := errors.AsType[*json.SyntaxError](err); broken {
		return document, fmt.Errorf("it is not JSON: %w, at byte %d", err, syntax.Offset)
	}
	count := len(document.Result.Releases)
	if err != nil || count == 0 {
		return document, errShape
	}
	if count > MaxReleases {
		return document, fmt.Errorf("it has %d releases, and the limit is %d", count, MaxReleases)
	}
	return document, nil
}

func (c *calendar) mergeEndOfLife(text string) error {
	document, err := parseEndOfLife(text)
	if err != nil {
		return err
	}
	result := document.Result
	isOurs := slices.ContainsFunc(append(result.Aliases, result.Name, result.Label), func(name string) bool { return fold(name) == c.name })
	if other := fold(result.Name); other != "" && !isOurs {
		// A product of the user's own may have any name.
		if c.builtIn != nil {
			return fmt.Errorf("it is that of %.60q, and product is %s", other, c.name)
		}
		c.sourceName = fmt.Sprintf("%.60s", other)
	}
	if document.GeneratedAt != "" {
		if c.reach, err = parseDate(document.GeneratedAt); err != nil {
			return fmt.Errorf("generated_at: %w", err)
		}
		c.snapshot = true
	}
	seen := map[string]bool{}
	for i, given := range document.Result.Releases {
		r, err := c.entryForCycle(given)
		if err != nil {
			return fmt.Errorf("release %d of %d: %w", i+1, len(document.Result.Releases), err)
		}
		if seen[r.label] {
			return fmt.Errorf("release %s appears twice", r.label)
		}
		seen[r.label] = true
		if err := c.applyCycle(given, r); err != nil {
			return fmt.Errorf("release %s: %w", r.label, err)
		}
	}
	return nil
}

func (c *calendar) entryForCycle(given cycle) (*release, error) {
	version, err := word(string(cmp.Or(given.Name, given.Cycle)))
	if err != nil {
		return nil, fmt.Errorf("its name or cycle: %w", err)
	}
	var codename string
	if fold(string(given.Codename)) != "" {
		if codename, err = word(string(given.Codename)); err != nil {
			return nil, fmt.Errorf("codename: %w", err)
		}
	}
	id, err := c.identify(version, codename)
	if err != nil {
		return nil, err
	}
	// Here a suffix tells two cycles apart, as in "11-24h2" and "11-23h2".
	if c.builtIn == nil && strings.TrimPrefix(version, "v") != id.label {
		id = release{label: version, name: version}
	}
	return c.entry(id)
}

// applyCycle only adds facts: endoflife.date writes false for what it does not track.
func (c *calendar) applyCycle(given cycle, r *release) error {
	date, err := given.ReleaseDate.date()
	if err != nil {
		return fmt.Errorf("releaseDate: %w", err)
	}
	c.redate(r, date)
	if r.date.IsZero() {
		return errors.New("it has no releaseDate")
	}
	ltsFrom, lts, err := cmp.Or(given.LTSFrom, given.LTS, given.IsLTS).dateOrFlag()
	if err != nil {
		return fmt.Errorf("its long-term support: %w", err)
	}
	r.lts = r.lts || lts || !ltsFrom.IsZero()
	end, past, err := cmp.Or(given.EOLFrom, given.EOL, given.IsEOL).dateOrFlag()
	if err != nil {
		return fmt.Errorf("its end of life: %w", err)
	}
	r.end = endOfLife{date: cmp.Or(end, r.end.date), past: past || r.end.past}
	return nil
}

func (s scalar) dateOrFlag() (time.Time, bool, error) {
	if text := fold(string(s)); text == "true" || text == "false" {
		return time.Time{}, text == "true", nil
	}
	date, err := s.date()
	return date, false, err
}

func (s scalar) date() (time.Time, error) {
	if s == "" {
		return time.Time{}, nil
	}
	return parseDate(string(s))
}
