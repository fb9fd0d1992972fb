package cli

import (
	"cmp"
	"errors"
	"os"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// connect finds the hub: the one at $HUBBUB_URL, unless there is a --home; else the one that the home has logged in to, or that runs on it.
func (a *app) connect() (client.Client, error) {
	if typed := os.Getenv("HUBBUB_URL"); typed != "" && a.homeFlag == "" {
		plain := os.Getenv("HUBBUB_PLAIN_HTTP") == "1"
		url, err := hubAddress(typed, plain, "set HUBBUB_PLAIN_HTTP=1")
		if err != nil {
			return client.Client{}, refusal.Invalid.Errorf("HUBBUB_URL: %v", err)
		}
		return savedLogin{URL: url, Token: a.givenToken(), Plain: plain}.client()
	}
	home, err := config.FindHome(a.homeFlag)
	if err != nil {
		return client.Client{}, err
	}
	hub, err := loginOf(home)
	if a.here || hub.URL == "" && err == nil {
		hub, err = connectHome(home)
	}
	hub.Token = cmp.Or(a.givenToken(), hub.Token)
	return hub, err
}

func connectHome(home config.Home) (client.Client, error) {
	url := home.URL()
	if url == "" {
		return client.Client{}, refusal.Unreachable.Errorf("no hub is running on %s; start one with `hubbub serve`", home)
	}
	token, err := auth.ReadToken(home.Path(config.TokenFile))
	return client.Client{URL: url, Token: token}, err
}

// givenToken is $HUBBUB_TOKEN, which replaces the home's or the login's. One that
// comes with a $HUBBUB_URL is that hub's, so --home sets both aside.
func (a *app) givenToken() string {
	if a.here || a.homeFlag != "" && os.Getenv("HUBBUB_URL") != "" {
		return ""
	}
	return strings.TrimSpace(os.Getenv("HUBBUB_TOKEN"))
}

// tokenHint points to a variable that the person may have forgotten, if the hub has refused its token.
func (a *app) tokenHint(err error) string {
	if refused, ok := errors.AsType[*api.Error](err); ok && a.givenToken() != "" && (refused.Code == refusal.Unauthorized || refused.Code == refusal.Forbidden) {
		return " (the token is the one in HUBBUB_TOKEN)"
	}
	return ""
}
