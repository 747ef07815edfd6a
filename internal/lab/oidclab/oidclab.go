// Package oidclab is an OpenID Connect issuer on loopback, which a real API server can trust.
package oidclab

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	// Secret is a part of the client's secret, and of every refresh token.
	Secret = "oidc-canary"
	// IDTokenHeader starts every ID token. It says that the algorithm is RS256.
	IDTokenHeader = "eyJhbGciOiJSUzI1NiJ9"

	clientID = "cluster"
	// margin is how long before its expiry a client replaces a token.
	margin = 10 * time.Second
)

// Issuer takes each refresh token once, and quotes any that it refuses. Its users are administrators.
type Issuer struct {
	t      testing.TB
	server *httptest.Server
	key    *rsa.PrivateKey
	caFile string

	mu sync.Mutex
	// logins are by their unspent refresh token.
	logins map[string]*Login
}

// Login is one user's session.
type Login struct {
	issuer *Issuer
	name   string
	life   time.Duration
	// User is the user of a kubeconfig, as the inside of a YAML flow map. Its ID token has expired.
	User string

	refreshes int
}

// New starts an issuer that stops when the test ends.
func New(t testing.TB) *Issuer {
	t.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	i := &Issuer{t: t, key: key, caFile: filepath.Join(t.TempDir(), "ca.pem"), logins: map[string]*Login{}}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /.well-known/openid-configuration", func(w http.ResponseWriter, r *http.Request) {
		self := "https://" + r.Host
		reply(w, http.StatusOK, map[string]any{"issuer": self, "jwks_uri": self + "/keys", "token_endpoint": self + "/token"})
	})
	routes.HandleFunc("GET /keys", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, map[string]any{"keys": []map[string]string{{"kty": "RSA", "e": "AQAB", "n": encode(key.N.Bytes())}}})
	})
	routes.HandleFunc("POST /token", i.refresh)
	i.server = httptest.NewTLSServer(routes)
	t.Cleanup(i.server.Close)
	require.NoError(t, os.WriteFile(i.caFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: i.server.Certificate().Raw}), 0o600))
	return i
}

// APIServerFlags make an API server accept the issuer's ID tokens.
func (i *Issuer) APIServerFlags() []string {
	return []string{
		"--oidc-issuer-url=" + i.server.URL, "--oidc-ca-file=" + i.caFile, "--oidc-client-id=" + clientID,
		"--oidc-username-prefix=-", "--oidc-groups-claim=groups",
	}
}

// SignIn starts a session whose ID tokens are due for a refresh after life.
func (i *Issuer) SignIn(name string, life time.Duration) *Login {
	login := &Login{issuer: i, name: name, life: life}
	i.mu.Lock()
	defer i.mu.Unlock()
	login.User = fmt.Sprintf(`auth-provider: {name: oidc, config: {idp-issuer-url: %q, idp-certificate-authority: %q, `+
		`client-id: %s, client-secret: %s, id-token: %s, refresh-token: %s}}`,
		i.server.URL, i.caFile, clientID, Secret, i.idToken(name, -time.Hour), i.refreshToken(login))
	return login
}

// Refreshes counts those that succeeded.
func (l *Login) Refreshes() int {
	l.issuer.mu.Lock()
	defer l.issuer.mu.Unlock()
	return l.refreshes
}

func (i *Issuer) refresh(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, 1<<20)
	client, secret, _ := r.BasicAuth()
	spent := r.PostFormValue("refresh_token")
	i.mu.Lock()
	defer i.mu.Unlock()
	login, ok := i.logins[spent]
	if !ok || client != clientID || secret != Secret {
		reply(w, http.StatusBadRequest, map[string]any{"error": "invalid_grant", "error_description": "cannot use " + spent})
		return
	}
	delete(i.logins, spent)
	login.refreshes++
	reply(w, http.StatusOK, map[string]any{
		"access_token": "unused", "id_token": i.idToken(login.name, login.life+margin), "refresh_token": i.refreshToken(login),
	})
}

func (i *Issuer) refreshToken(login *Login) string {
	token := Secret + "-" + rand.Text()
	i.logins[token] = login
	return token
}

func (i *Issuer) idToken(name string, life time.Duration) string {
	claims := fmt.Appendf(nil, `{"iss": %q, "aud": %q, "sub": %q, "groups": ["system:masters"], "exp": %d}`,
		i.server.URL, clientID, name, time.Now().Add(life).Unix())
	signed := IDTokenHeader + "." + encode(claims)
	digest := sha256.Sum256([]byte(signed))
	signature, err := rsa.SignPKCS1v15(nil, i.key, crypto.SHA256, digest[:])
	if err != nil {
		i.t.Errorf("signing an ID token: %v", err)
	}
	return signed + "." + encode(signature)
}

func encode(data []byte) string { return base64.RawURLEncoding.EncodeToString(data) }

func reply(w http.ResponseWriter, status int, body map[string]any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The client may have gone.
}
