package nodepool_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/statecheck"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/acctest"
	"terraform.local/terraform-provider-upgrade/internal/lab/oidclab"
)

// The tokens expire every few seconds, under Helm, the watches, the lease and the health checks alike.
func TestSlowChainWithSingleSignOn(t *testing.T) {
	lab.Slow(t)
	t.Parallel()
	issuer := oidclab.New(t)
	cluster := lab.Private(t, issuer.APIServerFlags()...)
	login := issuer.SignIn("ann", 2*time.Second)
	b := newBedIn(t, cluster, 1)
	b.Connection.Kubeconfig = filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, os.WriteFile(b.Connection.Kubeconfig, fmt.Appendf(nil, `current-context: sso
contexts: [{name: sso, context: {cluster: sso, user: sso}}]
clusters: [{name: sso, cluster: {server: %q, certificate-authority-data: %s}}]
users: [{name: sso, user: {%s}}]
`, cluster.Host, base64.StdEncoding.EncodeToString([]byte(cluster.CAPEM)), login.User), 0o600))

	noSecret := func(text string) {
		assert.NotContains(t, text, oidclab.Secret)
		assert.NotContains(t, text, oidclab.IDTokenHeader)
	}
	upgrade := b.version2().apply(b.serving("2"), b.running(newKernel), b.atRest(poolSize+1))
	upgrade.ConfigPlanChecks = acctest.BeforeApply(acctest.OnPlan(noSecret))
	upgrade.ConfigStateChecks = []statecheck.StateCheck{acctest.OnState(noSecret)}
	b.run(upgrade)

	assert.Greater(t, login.Refreshes(), 1)
	progress, err := os.ReadFile(b.Connection.ProgressFile)
	require.NoError(t, err)
	noSecret(string(progress))
}
