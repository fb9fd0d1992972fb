package doctor

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/outbound"
)

const (
	patience = 30 * time.Second
	// soon is too late for a renewal that works.
	soon = 14 * 24 * time.Hour
)

func (v visit) models() []Finding {
	if len(v.files.Models) == 0 {
		return []Finding{found("model", Warning, "none is set up, so only agents that a plugin backs can answer").cure("add one with `hubbub model set default --url URL --model NAME`")}
	}
	return each(slices.Sorted(maps.Keys(v.files.Models)), func(name string) Finding {
		ctx, cancel := context.WithTimeoutCause(v.ctx, patience, errors.New("no answer in "+patience.String()))
		defer cancel()
		trial, err := v.Setup.TestModel(ctx, v.who, name)
		if err != nil {
			return found("model", Problem, "%s: %v", name, err).cure("check its url, model and key in %s, and that its server is running", config.SettingsFile)
		}
		return found("model", OK, "%s answers in %d ms", name, trial.Milliseconds)
	})
}

func (v visit) certificate() []Finding {
	const check = "certificate"
	if v.files.HTTPS.Listen == "" {
		return nil
	}
	pair, err := v.files.HTTPS.Load(v.Config.Home())
	if err != nil {
		return []Finding{found(check, Problem, "%v", err)}
	}
	finding := found(check, OK, "it is good until %s", pair.Leaf.NotAfter.Format(time.DateOnly))
	if left := time.Until(pair.Leaf.NotAfter); left < 0 {
		finding = found(check, Problem, "it expired on %s", pair.Leaf.NotAfter.Format(time.DateOnly))
	} else if left < soon {
		finding.State = Warning
	} else {
		return []Finding{finding}
	}
	return []Finding{finding.cure("renew %s; the hub needs no restart", v.files.HTTPS.Cert)}
}

// publicURL asks for a page that needs no token, and that the hub gives only under a name that it goes by.
func (v visit) publicURL() []Finding {
	const check = "public_url"
	if v.files.PublicURL == "" || v.Peers == nil {
		return nil
	}
	transport, err := outbound.Transport(v.Config.Home(), v.files.Settings)
	if err != nil {
		return []Finding{found(check, Problem, "%v", err)}
	}
	defer transport.CloseIdleConnections()
	request, _ := http.NewRequestWithContext(v.ctx, http.MethodGet, strings.TrimSuffix(v.files.PublicURL, "/")+"/api/status", nil) // The settings have checked it.
	response, err := (&http.Client{Transport: transport, Timeout: outbound.DialTimeout}).Do(request)
	if err != nil {
		return []Finding{found(check, Warning, "it cannot be reached from this machine: %v", outbound.Cause(err)).cure("check its name, its certificate and the proxy; `ca_file:` names a private authority")}
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode != http.StatusUnauthorized || response.Header.Get("WWW-Authenticate") != "Bearer":
		return []Finding{found(check, Problem, "it answers %s, where a hub asks for a token", response.Status).cure("have the proxy pass every path to the hub, with the Host header as it came")}
	case config.InTheClear(request.URL):
		return []Finding{found(check, Warning, "it is plain HTTP, so the network sees every token").cure("use HTTPS")}
	}
	return []Finding{found(check, OK, "%s leads to a hub", v.files.PublicURL)}
}
