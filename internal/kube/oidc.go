package kube

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/transport"
)

// The settings of a kubeconfig's oidc provider.
const (
	oidcIssuer       = "idp-issuer-url"
	oidcCAFile       = "idp-certificate-authority"
	oidcCAData       = "idp-certificate-authority-data"
	oidcClientID     = "client-id"
	oidcClientSecret = "client-secret"
	oidcIDToken      = "id-token"
	oidcRefreshToken = "refresh-token"
)

const (
	issuerTimeout     = 30 * time.Second
	maxDiscoveryBytes = 1 << 20
)

// oidcLogin is a kubeconfig's user with "auth-provider: oidc".
//
// Many issuers accept a refresh token only once. client-go's plugin reads the
// kubeconfig at the start and never again, so it would be locked out in the
// middle of a roll by kubectl, or by another connection of the same user. It
// also waits for the issuer for ever, and quotes replies that can hold a token.
type oidcLogin struct {
	user     *savedUser
	settings map[string]string
}

// useOIDC makes config send the user's ID token, and refresh it when it expires.
func useOIDC(config *rest.Config, name, path string) error {
	settings := config.AuthProvider.Config
	for _, required := range []string{oidcIssuer, oidcClientID} {
		if settings[required] == "" {
			return fmt.Errorf("the kubeconfig's user %q has an oidc provider with no %s", name, required)
		}
	}
	login := &oidcLogin{user: &savedUser{name: name, path: path, known: settings}, settings: settings}
	config.AuthProvider = nil
	config.Wrap(transport.TokenSourceWrapTransport(oauth2.ReuseTokenSource(nil, login)))
	return nil
}

// Token returns an ID token that has not expired. It is not safe for concurrent use.
func (l *oidcLogin) Token() (*oauth2.Token, error) {
	if token := l.idToken(); token.Valid() {
		return token, nil
	}
	defer l.user.lock()()
	if settings, changed := l.user.reload(); changed {
		l.settings = settings
	}
	if token := l.idToken(); token.Valid() {
		return token, nil
	}
	if err := l.refresh(); err != nil {
		return nil, fmt.Errorf("the kubeconfig's user %q has no valid id-token: %w", l.user.name, err)
	}
	return l.idToken(), nil
}

// idToken is nil unless the settings hold a JWT. The API server checks its signature.
func (l *oidcLogin) idToken() *oauth2.Token {
	parts := strings.Split(l.settings[oidcIDToken], ".")
	if len(parts) != 3 {
		return nil
	}
	var claims struct {
		Expiry json.Number `json:"exp"`
	}
	payload, err := base64.RawURLEncoding.DecodeString(parts[1])
	if err != nil || json.Unmarshal(payload, &claims) != nil {
		return nil
	}
	// A token with no expiry counts as expired, as it does for kubectl.
	seconds, _ := claims.Expiry.Float64()
	return &oauth2.Token{AccessToken: l.settings[oidcIDToken], Expiry: time.Unix(int64(seconds), 0)}
}

func (l *oidcLogin) refresh() error {
	if l.settings[oidcRefreshToken] == "" {
		return errors.New("it has no refresh-token either: sign in again")
	}
	ctx, cancel := context.WithTimeout(context.Background(), issuerTimeout)
	defer cancel()
	issued, err := l.exchange(ctx)
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		// The rest of the reply may repeat the refresh token.
		return fmt.Errorf("%s answered its refresh-token with %s: sign in again", l.settings[oidcIssuer], cmp.Or(refusal.ErrorCode, refusal.Response.Status))
	}
	if err != nil {
		return err
	}

	// The old refresh token may be spent, so the new one is kept whatever else came.
	l.settings = maps.Clone(l.settings)
	l.settings[oidcRefreshToken] = issued.RefreshToken
	l.settings[oidcIDToken], _ = issued.Extra("id_token").(string)
	l.user.save(l.settings)
	if l.idToken() == nil {
		return fmt.Errorf(`%s sent no new one: sign in again, with the scope "openid"`, l.settings[oidcIssuer])
	}
	return nil
}

func (l *oidcLogin) exchange(ctx context.Context) (*oauth2.Token, error) {
	authorities, err := base64.StdEncoding.DecodeString(l.settings[oidcCAData])
	if err != nil {
		return nil, fmt.Errorf("%s: %w", oidcCAData, err)
	}
	client, err := rest.HTTPClientFor(&rest.Config{TLSClientConfig: rest.TLSClientConfig{CAFile: l.settings[oidcCAFile], CAData: authorities}})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", oidcCAFile, err)
	}
	endpoint, err := discoverEndpoint(ctx, client, l.settings[oidcIssuer])
	if err != nil {
		return nil, fmt.Errorf("look up its issuer: %w", err)
	}
	application := oauth2.Config{ClientID: l.settings[oidcClientID], ClientSecret: l.settings[oidcClientSecret], Endpoint: endpoint}
	ctx = context.WithValue(ctx, oauth2.HTTPClient, client)
	return application.TokenSource(ctx, &oauth2.Token{RefreshToken: l.settings[oidcRefreshToken]}).Token()
}

func discoverEndpoint(ctx context.Context, client *http.Client, issuer string) (oauth2.Endpoint, error) {
	address := strings.TrimSuffix(issuer, "/") + "/.well-known/openid-configuration"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, http.NoBody)
	if err != nil {
		return oauth2.Endpoint{}, err
	}
	response, err := client.Do(request)
	if err != nil {
		return oauth2.Endpoint{}, err
	}
	defer response.Body.Close()
	var document struct {
		TokenEndpoint string `json:"token_endpoint"`
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxDiscoveryBytes)).Decode(&document); err != nil || document.TokenEndpoint == "" {
		return oauth2.Endpoint{}, fmt.Errorf("%s answered %s, with no token_endpoint", address, response.Status)
	}
	return oauth2.Endpoint{TokenURL: document.TokenEndpoint}, nil
}
