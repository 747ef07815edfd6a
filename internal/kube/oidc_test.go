package kube_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/tools/clientcmd"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/oidclab"
)

// ssoBed is a cluster that trusts an issuer.
type ssoBed struct {
	*oidclab.Issuer
	cluster *lab.Cluster
}

func (b ssoBed) kubeconfig(user string) string { return kubeconfigOf(b.cluster, "sso", user) }

func TestOIDC(t *testing.T) {
	t.Parallel()
	issuer := oidclab.New(t)
	b := ssoBed{issuer, lab.Private(t, issuer.APIServerFlags()...)}
	for name, test := range map[string]func(*testing.T){
		"new tokens go to the file that defines the user": b.savesTokens,
		"connections and kubectl share one login":         b.sharesLogin,
		"tokens that cannot be saved last for the run":    b.keepsUnsavedTokens,
		"a failed refresh says why, with no secret":       b.explainsFailures,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

func (b ssoBed) savesTokens(t *testing.T) {
	login := b.SignIn("ann", time.Hour)
	contexts := strings.Replace(b.kubeconfig(""), "user: sso}", "user: ann}", 1)
	users := fmt.Sprintf("users: [{name: ann, user: {%s}}, {name: bob, user: {tokenFile: relative}}]", login.User)
	config := kube.Config{ConfigPaths: []string{writeFile(t, contexts), writeFile(t, users)}}

	assert.Equal(t, "ann", whoAmI(t, connect(t, config)))
	assert.Equal(t, "ann", whoAmI(t, connect(t, config)))
	assert.Equal(t, "ann", kubectlUser(t, config.ConfigPaths...))

	assert.Equal(t, 1, login.Refreshes())
	untouched, err := os.ReadFile(config.ConfigPaths[0])
	require.NoError(t, err)
	assert.Equal(t, contexts, string(untouched))
	saved, err := clientcmd.LoadFromFile(config.ConfigPaths[1])
	require.NoError(t, err)
	assert.Equal(t, "relative", saved.AuthInfos["bob"].TokenFile)
	files, err := os.ReadDir(filepath.Dir(config.ConfigPaths[1]))
	require.NoError(t, err)
	assert.Len(t, files, 1, "no lock file is left")
}

// Each of its requests needs a refresh, and none is repeated.
func (b ssoBed) sharesLogin(t *testing.T) {
	const connections, rounds = 4, 3
	login := b.SignIn("ann", 0)
	config := kube.Config{ConfigPath: writeFile(t, b.kubeconfig(login.User))}
	var clusters []*kube.Cluster
	for range connections {
		clusters = append(clusters, connect(t, config))
	}
	for range rounds {
		require.Equal(t, "ann", kubectlUser(t, config.ConfigPath))
		before := login.Refreshes()
		var requests errgroup.Group
		for _, cluster := range clusters {
			requests.Go(func() error { return cluster.CoreV1().RESTClient().Get().Resource("nodes").Do(t.Context()).Error() })
		}
		require.NoError(t, requests.Wait())
		assert.Equal(t, before+connections, login.Refreshes())
	}
}

func (b ssoBed) keepsUnsavedTokens(t *testing.T) {
	text, locked := b.SignIn("ann", 0), b.SignIn("ann", 0)
	path := writeFile(t, b.kubeconfig(locked.User))
	require.NoError(t, os.WriteFile(path+".lock", nil, 0o600))

	for login, config := range map[*oidclab.Login]kube.Config{text: {ConfigRaw: b.kubeconfig(text.User)}, locked: {ConfigPath: path}} {
		cluster := connect(t, config)
		assert.Equal(t, "ann", whoAmI(t, cluster))
		assert.Equal(t, "ann", whoAmI(t, cluster))
		assert.GreaterOrEqual(t, login.Refreshes(), 2)
	}
}

func (b ssoBed) explainsFailures(t *testing.T) {
	user := b.SignIn("ann", time.Hour).User
	for want, edit := range map[string][2]string{
		"answered its refresh-token with invalid_grant: sign in again": {`refresh-token: `, "${0}spent-"},
		"it has no refresh-token either: sign in again":                {`, refresh-token: [^}]*`, ""},
		"failed to verify certificate":                                 {`idp-certificate-authority: "[^"]*",`, ""},
		"answered 404 Not Found, with no token_endpoint":               {`idp-issuer-url: "[^"]*`, "$0/typo"},
	} {
		edited := regexp.MustCompile(edit[0]).ReplaceAllString(user, edit[1])
		_, err := connect(t, kube.Config{ConfigRaw: b.kubeconfig(edited)}).Discovery().ServerVersion()
		require.ErrorContains(t, err, `the kubeconfig's user "sso" has no valid id-token`)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), oidclab.Secret)
	}
}
