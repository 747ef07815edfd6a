package health

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
)

// HTTP passes when a GET gives the wanted status and body.
type HTTP struct {
	Endpoint
	// Status defaults to any from 200 to 299.
	Status int `json:"status,omitzero"`
	// BodyMatches is a regular expression that must match somewhere in the body.
	BodyMatches string `json:"body_matches,omitempty"`
	// FollowRedirects is off by default, or a login page could pass for the service.
	FollowRedirects bool `json:"follow_redirects,omitzero"`
}

func (h *HTTP) validate(path string) error {
	problems := []error{h.Endpoint.validate(path)}
	if h.Status != 0 && (h.Status < 200 || h.Status > 599) {
		problems = append(problems, invalid(path+".status", fmt.Errorf("%d is not between 200 and 599", h.Status)))
	}
	return errors.Join(problems...)
}

// pattern drops the line end that a heredoc or a file adds.
func (h *HTTP) pattern() string { return strings.TrimRight(h.BodyMatches, "\r\n") }

func (h *HTTP) newCheck(Dependencies) (Check, error) {
	pattern, badPattern := regexp.Compile(h.pattern())
	fetcher, err := h.newFetcher(h.FollowRedirects)
	return &httpCheck{fetcher: fetcher, status: h.Status, pattern: pattern}, errors.Join(badPattern, err)
}

type httpCheck struct {
	*fetcher
	status  int
	pattern *regexp.Regexp
}

func (c *httpCheck) Probe(ctx context.Context) error {
	return c.get(ctx, func(response *http.Response) error {
		if err := c.judgeStatus(response); err != nil || c.pattern.String() == "" {
			return err
		}
		body, err := readBody(response)
		if err == nil && !c.pattern.Match(body) {
			return fmt.Errorf("the body does not match %#.200q: it starts %s", c.pattern, c.excerpt(body))
		}
		return err
	})
}

func (c *httpCheck) judgeStatus(response *http.Response) error {
	if response.StatusCode == c.status || c.status == 0 && response.StatusCode/100 == 2 {
		return nil
	}
	want := "2xx"
	if c.status != 0 {
		want = strconv.Itoa(c.status)
	}
	problem := fmt.Errorf("status %d, want %s", response.StatusCode, want)
	if location := response.Header.Get("Location"); location != "" {
		return fmt.Errorf("%w: it redirects to %s, and follow_redirects is off", problem, c.excerpt([]byte(location)))
	}
	if body, _ := readBody(response); len(body) > 0 {
		return fmt.Errorf("%w: %s", problem, c.excerpt(body))
	}
	return problem
}
