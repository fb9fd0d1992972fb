package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/console"
	"github.com/hubbub/hubbub/hub/internal/durable"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

const maxCAFile = 1 << 20

// savedLogin is the way to a hub that is not the home's own.
type savedLogin struct {
	URL, Token string
	// Plain is the person's word that an http:// URL can be sent the token as it is.
	Plain bool `json:",omitempty"`
	// CA is the PEM text of a private authority.
	CA string `json:",omitempty"`
}

func (l savedLogin) client() (client.Client, error) {
	hub := client.Client{URL: l.URL, Token: l.Token, Sealed: !l.Plain && strings.HasPrefix(l.URL, "http://")}
	if l.CA == "" {
		return hub, nil
	}
	return hub.Trusting(l.CA)
}

// loginOf gives the zero Client for a home that has no login.
func loginOf(home config.Home) (hub client.Client, err error) {
	text, err := os.ReadFile(home.Path(config.LoginFile))
	if errors.Is(err, fs.ErrNotExist) {
		return hub, nil
	} else if err != nil {
		return hub, err
	}
	var saved savedLogin
	if err = json.Unmarshal(text, &saved); err == nil {
		hub, err = saved.client()
	}
	if err != nil || hub.URL == "" {
		err = fmt.Errorf("%s is damaged; run `hubbub login` again, or `hubbub logout`", home.Path(config.LoginFile))
	}
	return hub, err
}

// ownHome gives a home that is to hold a hub. With a login there, commands that were meant for that hub would go to another.
func (a *app) ownHome() (config.Home, error) {
	home, err := config.FindHome(a.homeFlag)
	if login, damaged := loginOf(home); err == nil && (login.URL != "" || damaged != nil) {
		err = cmp.Or(damaged, refusal.Conflict.Errorf("the commands of %s go to %s; run `hubbub logout`, or name another --home", home, login.URL))
	}
	return home, err
}

// hubAddress reads a URL as a person types or pastes it. Unless plain, it refuses HTTP beyond loopback, and says how to allow that.
func hubAddress(typed string, plain bool, allow string) (string, error) {
	if typed = strings.TrimSpace(typed); !strings.Contains(typed, "://") {
		typed = "https://" + typed
	}
	u, err := url.Parse(typed)
	switch {
	case err != nil || u.Host == "" || u.User != nil || u.Scheme != "https" && u.Scheme != "http": // It may hold a password, so it is not repeated.
		return "", refusal.Invalid.Errorf("give the hub's address, as in https://hub.example.com")
	case config.InTheClear(u) && !plain:
		return "", refusal.Invalid.Errorf("that would send the token over the network in plain HTTP; use https://, or %s if the network is private", allow)
	case !isHubPath(u.Path):
		return "", refusal.Invalid.Errorf("a hub cannot be reached under a path; if it is at %s://%s, leave the path out, or else give it a host name or a port of its own", u.Scheme, u.Host)
	}
	return u.Scheme + "://" + u.Host, nil
}

// isHubPath reports whether a hub at the root of its host serves a path. With any other, the root may be another's, and must not get the token.
func isHubPath(path string) bool {
	first, _, _ := strings.Cut(strings.TrimLeft(path, "/"), "/")
	return slices.Contains([]string{"", "api", "mcp", "a2a", "health", "metrics"}, first) || console.HasSection(first)
}

func (a *app) login() *cobra.Command {
	var plain bool
	var caFile string
	cmd := command("login URL", "Have commands go to a remote hub, with a token from standard input", 1, 1, func(ctx context.Context, args []string) error {
		address, err := hubAddress(args[0], plain, "add --plain-http")
		home, homeErr := config.FindHome(a.homeFlag)
		if err = cmp.Or(err, homeErr); err != nil {
			return err
		} else if home.URL() != "" {
			return refusal.Conflict.Errorf("a hub is running on %s, so commands go to that; give the login a --home of its own", home)
		} else if os.Getenv("HUBBUB_URL") != "" && a.homeFlag == "" {
			return refusal.Conflict.Errorf("HUBBUB_URL is set, and commands go there whatever the login; unset it first")
		}
		login := savedLogin{URL: address, Plain: plain}
		if caFile != "" {
			login.CA, err = readText(caFile, maxCAFile)
		}
		hub, trustErr := login.client()
		if err = cmp.Or(err, trustErr); err != nil {
			return refusal.Invalid.Errorf("--ca-file %s: %v", caFile, err)
		}
		token, err := a.readSecret(ctx)
		login.Token = strings.TrimSpace(token)
		if hub.Token = login.Token; err != nil || len(strings.Fields(hub.Token)) != 1 {
			return cmp.Or(err, refusal.Invalid.Errorf("give a token, and nothing else, on standard input; on the hub, `hubbub token create NAME --scope admin` makes one"))
		}
		status, err := client.Get[api.Status](ctx, hub, "/status")
		if refused, ok := errors.AsType[*api.Error](err); err != nil && (!ok || refused.Code != refusal.Forbidden || !isLimited(ctx, hub)) {
			return err
		}
		saved, _ := json.Marshal(login) // It is only strings.
		if err := cmp.Or(home.Make(), durable.Write(home.Path(config.LoginFile), 0o600, string(saved))); err != nil {
			return err
		}
		return a.print(map[string]string{"url": hub.URL, "name": status.Name}, func() {
			a.out.printf("Commands now go to %s, until `hubbub logout`.\n", hub.URL)
		})
	})
	cmd.Flags().BoolVar(&plain, "plain-http", false, "trust whatever answers at an http:// address, as on a private network")
	cmd.Flags().StringVar(&caFile, "ca-file", "", "the PEM `file` of a private authority, to trust in place of the system's")
	return cmd
}

// isLimited reports whether a token that may not see the status is good all the same.
func isLimited(ctx context.Context, hub client.Client) bool {
	_, err := client.Get[any](ctx, hub, "/spaces")
	return err == nil
}

func (a *app) logout() *cobra.Command {
	return command("logout", "Have commands go to this machine's hub again", 0, 0, func(context.Context, []string) error {
		home, err := config.FindHome(a.homeFlag)
		if err == nil {
			err = os.Remove(home.Path(config.LoginFile))
		}
		if errors.Is(err, fs.ErrNotExist) {
			return refusal.NotFound.Errorf("%s has no login", home)
		} else if err != nil {
			return err
		}
		return a.print(struct{}{}, func() { a.out.printf("Logged out. The token works until `hubbub token revoke` ends it on that hub.\n") })
	})
}
