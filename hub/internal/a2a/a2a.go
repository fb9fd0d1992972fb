// Package a2a is the door for other vendors' agents: A2A 1.0 over JSON-RPC. It only translates.
package a2a

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	sdk "github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	sdklog "github.com/a2aproject/a2a-go/v2/log"

	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/version"
)

// heartbeat keeps proxies from closing a quiet stream.
const heartbeat = 15 * time.Second

// New gives the handler of /a2a/. Its caller has checked Host, Origin and the token.
func New(parts api.Parts, log *slog.Logger) http.Handler {
	mux := http.NewServeMux()
	serve := func(do func(http.ResponseWriter, *http.Request, *config.Agent), patterns ...string) {
		for _, pattern := range patterns {
			mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
				parts.Config.Recent()
				if agent, err := parts.Tasks.Served(api.CallerOf(r.Context()), r.PathValue("agent")); err != nil {
					api.Refuse(w, err)
				} else {
					do(w, r, agent)
				}
			})
		}
	}
	serve(func(w http.ResponseWriter, r *http.Request, agent *config.Agent) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(cardOf(agent, api.URLOf(r.Context()))) // It fails only if the client has gone.
	}, "GET /a2a/{agent}"+a2asrv.WellKnownAgentCardPath, "GET /a2a/{agent}", "GET /a2a/{agent}/{$}")
	serve(func(w http.ResponseWriter, r *http.Request, agent *config.Agent) {
		limit := parts.Config.Now().Limits.Message
		if most := 6*int64(limit) + 64<<10; r.ContentLength > most { // JSON may take six bytes for one.
			api.Refuse(w, refusal.TooLarge.Errorf("a message is at most %s", limit))
		} else {
			r.Body = http.MaxBytesReader(w, r.Body, most)
			quiet := sdklog.AttachLogger(r.Context(), slog.New(slog.DiscardHandler)) // It tells only of clients that have gone.
			var handler a2asrv.RequestHandler = &desk{parts.Tasks, agent.Name, log}
			if asked := r.Header.Get(sdk.SvcParamVersion); asked != "" && !strings.HasPrefix(asked+".", string(sdk.Version)+".") {
				handler = &a2asrv.InterceptedHandler{Handler: handler, Logger: slog.New(slog.DiscardHandler)} // It refuses the version, in each method's own form.
			}
			a2asrv.NewJSONRPCHandler(handler, a2asrv.WithTransportKeepAlive(heartbeat)).ServeHTTP(w, r.WithContext(quiet))
		}
	}, "POST /a2a/{agent}", "POST /a2a/{agent}/{$}")
	return mux
}

// cardOf has what a peer is told of an agent, and no more.
func cardOf(agent *config.Agent, hub string) *sdk.AgentCard {
	const scheme = "token"
	modes := []string{"text/plain", "application/json"}
	return &sdk.AgentCard{
		Name: agent.Name, Description: agent.Description, Version: version.String(),
		SupportedInterfaces: []*sdk.AgentInterface{sdk.NewAgentInterface(hub+"/a2a/"+url.PathEscape(agent.Name), sdk.TransportProtocolJSONRPC)},
		Capabilities:        sdk.AgentCapabilities{Streaming: true},
		DefaultInputModes:   modes, DefaultOutputModes: modes,
		SecuritySchemes:      sdk.NamedSecuritySchemes{scheme: sdk.HTTPAuthSecurityScheme{Scheme: "Bearer"}},
		SecurityRequirements: sdk.SecurityRequirementsOptions{{scheme: {}}},
		Skills:               []sdk.AgentSkill{{ID: agent.Name, Name: agent.Name, Description: agent.Description, Tags: append([]string{}, agent.Tags...)}},
	}
}
