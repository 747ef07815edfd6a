package release_test

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/release/chart"
)

func TestWithItsRepositoryDownOnlyAnUnchangedReleaseSucceeds(t *testing.T) {
	b := newBed(t, nil)
	dir := t.TempDir()
	b.helm("package", b.spec.Chart, "--destination", dir)
	b.helm("repo", "index", dir)
	var status atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if code := status.Load(); code != 0 {
			w.WriteHeader(int(code))
			return
		}
		http.FileServer(http.Dir(dir)).ServeHTTP(w, r)
	}))
	defer server.Close()
	b.spec.Source = chart.Source{Repository: server.URL, Chart: "upf", Version: "1.0.0"}
	b.apply()

	status.Store(http.StatusUnauthorized)
	requireFailure(t, b.run(), "repository", "asks for credentials")

	for _, breakDown := range []func(){func() { status.Store(http.StatusBadGateway) }, server.Close} {
		breakDown()
		assert.Contains(t, b.warnings(), "Release ID is left as it is: Its repository does not answer")
		built := b.step()
		require.NoError(t, built.Run(b.context()))
		assert.Contains(t, describe(built.Warnings()), "is left as it is")
	}

	unchanged := b.spec
	for _, change := range []func(){
		func() { b.spec.Version = "1.1.0" },
		func() { b.spec.Chart = "smf" },
		func() { b.spec.Values = nil },
		func() { b.spec.SecretValues, b.spec.SecretValuesVersion = []string{"key: new"}, "1" },
	} {
		b.spec = unchanged
		change()
		require.ErrorContains(t, b.run(), "cannot get chart")
	}
	assert.Equal(t, []string{"1 deployed"}, b.history())
}
