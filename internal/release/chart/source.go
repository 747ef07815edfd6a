package chart

import (
	"bytes"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mitchellh/go-homedir"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"terraform.local/terraform-provider-upgrade/internal/step"
	"terraform.local/terraform-provider-upgrade/internal/version"
)

const schemeOCI = "oci"

// Source says where a chart is. Its json tags are the names of attributes.
type Source struct {
	Repository  string `json:"repository"`
	Chart       string `json:"chart"`
	Version     string `json:"version"`
	Username    string `json:"repository_username"`
	Password    string `json:"repository_password_wo"`
	PasswordEnv string `json:"repository_password_env"`
	CA          string `json:"repository_ca_certificate"`
	PlainHTTP   bool   `json:"repository_plain_http"`
}

// Local reports whether the chart is a directory or an archive on this machine.
func (s Source) Local() bool {
	return strings.TrimSpace(s.Repository) == "" && !strings.Contains(s.Chart, "://")
}

// Validate checks what it can without files, the environment or the network.
func (s Source) Validate() error {
	if strings.TrimSpace(s.Chart) == "" {
		return step.Invalid("chart", errors.New("it is empty"))
	}
	if s.Version != "" {
		if _, err := version.Parse(s.Version); err != nil {
			return step.Invalid("version", fmt.Errorf("%w: a range could mean another chart at apply than at plan", err))
		}
	}
	if s.Local() {
		if s.Username != "" || s.Password != "" || s.PasswordEnv != "" || s.CA != "" || s.PlainHTTP {
			return step.Invalid("repository", errors.New("it is required with credentials, a CA certificate or repository_plain_http"))
		}
		return nil
	}
	return s.validateRemote()
}

func (s Source) validateRemote() error {
	repository, _, err := s.address()
	switch {
	case err != nil:
		return err
	case s.Version == "":
		return step.Invalid("version", errors.New("it is required for a chart in a repository"))
	case s.Password != "" && s.PasswordEnv != "":
		return step.Invalid("repository_password_env", errors.New("it conflicts with repository_password_wo"))
	case s.Username == "" && (s.Password != "" || s.PasswordEnv != ""):
		return step.Invalid("repository_username", errors.New("it is required with a password"))
	case s.PlainHTTP && repository.Scheme == "https":
		return step.Invalid("repository_plain_http", errors.New("it conflicts with an https:// repository"))
	case s.CA != "" && !x509.NewCertPool().AppendCertsFromPEM(s.caPEM()):
		return step.Invalid("repository_ca_certificate", errors.New("it holds no PEM certificate: to read a file, use file()"))
	}
	return nil
}

func (s Source) caPEM() []byte { return []byte(strings.TrimPrefix(s.CA, "\ufeff")) }

// address splits a remote chart into its repository and name. Its errors quote no URL, which might hold a password.
func (s Source) address() (*url.URL, string, error) {
	attribute, text, name := "repository", strings.TrimSpace(s.Repository), strings.TrimSpace(s.Chart)
	if strings.Contains(name, "://") {
		if text != "" || !strings.HasPrefix(strings.ToLower(name), schemeOCI+"://") {
			return nil, "", step.Invalid("chart", errors.New("give the chart's name here, and its repository's URL in repository"))
		}
		attribute = "chart"
		text, name = path.Split(strings.TrimRight(name, "/"))
	}
	repository, err := url.Parse(text)
	switch {
	case err != nil || repository.Host == "" || !slices.Contains([]string{schemeOCI, "https", "http"}, repository.Scheme):
		return nil, "", step.Invalid(attribute, errors.New(
			"it is not an oci://, https:// or http:// URL, and names from `helm repo add` are not read"))
	case repository.User != nil:
		return nil, "", step.Invalid(attribute, errors.New(
			"the URL holds credentials, which would be kept in state: use repository_username and repository_password_wo"))
	case strings.ContainsAny(name, ":@"):
		return nil, "", step.Invalid("chart", errors.New("it holds a tag or digest: give the version in version"))
	}
	return repository, name, nil
}

// ChartName is the name of a remote chart.
func (s Source) ChartName() string {
	_, name, _ := s.address()
	return path.Base(name)
}

// password comes from the attribute or the environment. It is empty when there is none.
func (s Source) password() string {
	password := s.Password
	if s.PasswordEnv != "" {
		password = os.Getenv(strings.TrimSpace(s.PasswordEnv))
	}
	return strings.TrimRight(password, "\r\n")
}

// Load reads or downloads the chart of a valid Source. A definite fault is a *step.Failure;
// any other error means that the repository gave no answer.
func (s Source) Load(ctx context.Context) (*Chart, error) {
	if s.Local() {
		return s.LoadLocal()
	}
	loaded, err := s.download(ctx)
	if err != nil {
		return nil, err
	}
	return s.accept(loaded)
}

// LoadLocal is Load for a Source that is Local.
func (s Source) LoadLocal() (*Chart, error) {
	loaded, err := s.read()
	if err != nil {
		return nil, err
	}
	return s.accept(loaded)
}

func (s Source) accept(loaded *chartv2.Chart) (*Chart, error) {
	if !s.Accepts(loaded.Metadata.Version) {
		return nil, step.Invalid("version", fmt.Errorf("it is %s, but chart %s has version %s in its Chart.yaml",
			strings.TrimSpace(s.Version), loaded.Name(), loaded.Metadata.Version))
	}
	return newChart(loaded)
}

// Accepts reports whether a chart's version is the one asked for. Any is, when none was.
func (s Source) Accepts(chartVersion string) bool {
	if s.Version == "" {
		return true
	}
	wanted, err := version.Parse(s.Version)
	return err == nil && wanted.Is(chartVersion)
}

func (s Source) read() (*chartv2.Chart, error) {
	name, err := homedir.Expand(strings.TrimSpace(s.Chart))
	if err != nil {
		return nil, step.Invalid("chart", err)
	}
	info, err := os.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, step.Invalid("chart", fmt.Errorf("%s does not exist: for a chart in a repository, set repository", name))
	}
	// The loader would read a whole tree into memory before it missed the file.
	if err == nil && info.IsDir() {
		_, err = os.Stat(filepath.Join(name, "Chart.yaml"))
	}
	var loaded *chartv2.Chart
	if err == nil {
		loaded, err = loader.Load(name)
	}
	if err != nil {
		return nil, step.Invalid("chart", fmt.Errorf("%s is not a chart: %w", name, err))
	}
	return loaded, nil
}

func (s Source) download(ctx context.Context) (*chartv2.Chart, error) {
	remote, err := s.remote()
	if err != nil {
		return nil, err
	}
	defer remote.transport.CloseIdleConnections()

	fetch := remote.fetchFromIndex
	if remote.repository.Scheme == schemeOCI {
		fetch = remote.fetchFromRegistry
	}
	packaged, err := fetch(ctx)
	if err != nil {
		return nil, remote.explain(err)
	}
	loaded, err := loader.LoadArchive(bytes.NewReader(packaged))
	if err != nil {
		return nil, remote.failure("chart", fmt.Errorf("the download is not a chart: %w", err))
	}
	return loaded, nil
}
