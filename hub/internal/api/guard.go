package api

import (
	"cmp"
	"context"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

type (
	callerKey struct{}
	urlKey    struct{}
)

// URLOf gives the address by which a request's sender reaches this hub.
func URLOf(ctx context.Context) string {
	url, _ := ctx.Value(urlKey{}).(string)
	return url
}

// CallerOf gives the holder of a request's token.
func CallerOf(ctx context.Context) auth.Caller {
	who, _ := ctx.Value(callerKey{}).(auth.Caller)
	return who
}

// guard lets a request in only with a known Host, and a known Origin or none.
func (p Parts) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		settings, origin, header := p.Config.Now().Settings, r.Header.Get("Origin"), w.Header()
		header.Set("Cache-Control", "no-store")
		header.Set("X-Content-Type-Options", "nosniff")
		if !knownHost(settings, r.Host) {
			Refuse(w, refusal.Forbidden.Errorf("this hub does not go by the name %.200q; if it should, set public_url", r.Host))
			return
		}
		if origin != "" && !knownOrigin(settings, origin, ownOrigin(r)) {
			Refuse(w, refusal.Forbidden.Errorf("pages from %.200q may not call this hub; if they should, add that to allowed_origins", origin))
			return
		}
		if origin != "" {
			header.Set("Access-Control-Allow-Origin", origin)
			header.Set("Access-Control-Expose-Headers", NextCursor)
		}
		if origin != "" && r.Method == http.MethodOptions { // A browser asks this first, and without the token.
			header.Set("Access-Control-Allow-Methods", "GET, POST, DELETE")
			header.Set("Access-Control-Allow-Headers", "Authorization, Content-Type, Last-Event-ID, A2A-Version, Mcp-Protocol-Version, Mcp-Method, Mcp-Name")
			w.WriteHeader(http.StatusNoContent)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// identify lets a request in only with a token, and ends it if that is revoked.
func (p Parts) identify(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		who, ctx, leave, err := p.Tokens.Admit(r.Context(), TokenOf(r))
		if err != nil {
			w.Header().Set("WWW-Authenticate", "Bearer")
			Refuse(w, err)
			return
		}
		defer leave()
		ctx = context.WithValue(ctx, urlKey{}, strings.TrimSuffix(cmp.Or(p.Config.Now().PublicURL, ownOrigin(r)), "/"))
		next.ServeHTTP(w, r.WithContext(context.WithValue(ctx, callerKey{}, who)))
	})
}

// TokenOf gives a request's token. A browser can send one with a WebSocket only as its second protocol.
func TokenOf(r *http.Request) string {
	_, session, _ := strings.Cut(r.Header.Get("Sec-WebSocket-Protocol"), ",")
	return cmp.Or(Bearer(r.Header.Get("Authorization")), strings.TrimSpace(session))
}

// Bearer gives the token in an Authorization header.
func Bearer(header string) string {
	if scheme, token, _ := strings.Cut(header, " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return ""
}

// knownHost stops DNS rebinding, which needs a name that the attacker owns. An IP address is no such name.
func knownHost(settings *config.Settings, host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	if _, err := netip.ParseAddr(name); err == nil || strings.EqualFold(name, "localhost") {
		return true
	}
	public, err := url.Parse(settings.PublicURL)
	return err == nil && name != "" && strings.EqualFold(name, public.Hostname())
}

func ownOrigin(r *http.Request) string {
	if from, _ := netip.ParseAddrPort(r.RemoteAddr); r.TLS != nil || from.Addr().IsLoopback() && r.Header.Get("X-Forwarded-Proto") == "https" {
		return "https://" + r.Host
	}
	return "http://" + r.Host
}

func knownOrigin(settings *config.Settings, origin, own string) bool {
	return slices.ContainsFunc(append([]string{own, settings.PublicURL}, settings.AllowedOrigins...), func(known string) bool {
		u, err := url.Parse(known)
		return err == nil && u.Host != "" && strings.EqualFold(origin, u.Scheme+"://"+u.Host)
	})
}
