package api

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/plugin"
	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

type installRequest struct {
	Consent    string `query:"consent" doc:"The digest of the plugin whose asks the person accepts"`
	Unconfined bool   `query:"unconfined" doc:"Let it run on a system that cannot confine a process"`
	RawBody    huma.MultipartFormFiles[struct {
		Manifest huma.FormFile `form:"manifest" required:"true"`
		Artifact huma.FormFile `form:"artifact" required:"true"`
	}]
}

type logRequest struct {
	Name  string `path:"name"`
	After int    `query:"after" doc:"The seq of the last line that was read"`
	Wait  bool   `query:"wait" doc:"Wait a while if there is no new line"`
}

// SecretValue sets a secret.
type SecretValue struct {
	Value string `json:"value"`
}

func (p Parts) pluginRoutes(r router) {
	read(r, "/plugins", "List the plugins and their grants", p.Plugins.List)
	register(r, "POST /plugins", "Install or upgrade a plugin, or learn what it asks for", p.install,
		func(_ *huma.OpenAPI, o *huma.Operation) { o.MaxBodyBytes = config.MaxPluginSize + 1<<20 })
	onName(r, "GET /plugins/{name}", "Show a plugin", p.Plugins.Show)
	onName(r, "DELETE /plugins/{name}", "Remove a plugin, with its grant and its data", p.Plugins.Remove)
	withName[capability.Grant](r, "POST /plugins/{name}/grant", "Add to a plugin's grant", p.Plugins.Grant)
	withName[capability.Grant](r, "POST /plugins/{name}/revoke", "Take from a plugin's grant", p.Plugins.Revoke)
	withName(r, "POST /plugins/{name}/settings", "Change some of a plugin's settings; null brings back a default", p.Plugins.Set)
	route(r, "GET /plugins/{name}/log", "Read a plugin's last lines", func(ctx context.Context, who auth.Caller, in *logRequest) ([]plugin.Line, error) {
		return p.Plugins.Log(ctx, who, in.Name, in.After, in.Wait)
	})
	paged(r, "/events", "List what plugins have published, newest first", p.Plugins.Events)

	route(r, "GET /tools", "List the tools", func(ctx context.Context, who auth.Caller, _ *struct{}) ([]tool.Tool, error) {
		return p.Tools.List(ctx, who)
	})
	route(r, "POST /tools/{name}/call", "Call a tool, or try a plugin's agent or summarizer, with the body as its arguments",
		func(ctx context.Context, who auth.Caller, in *named[json.RawMessage]) (json.RawMessage, error) {
			return p.Agents.Try(ctx, who, in.Name, in.Body)
		})

	read(r, "/secrets", "Name the secrets", p.Secrets.List)
	withName(r, "POST /secrets/{name}", "Set a secret", func(who auth.Caller, name string, in SecretValue) (auth.Secret, error) {
		return p.Secrets.Set(who, name, in.Value)
	})
	onName(r, "DELETE /secrets/{name}", "Remove a secret", p.Secrets.Remove)
}

func (p Parts) install(ctx context.Context, who auth.Caller, in *installRequest) (*body[plugin.Offer], error) {
	files := in.RawBody.Data()
	manifest, manifestErr := io.ReadAll(files.Manifest)
	artifact, artifactErr := io.ReadAll(files.Artifact)
	if err := errors.Join(manifestErr, artifactErr, files.Manifest.Close(), files.Artifact.Close(), in.RawBody.Form.RemoveAll()); err != nil {
		return nil, err
	}
	offer, err := p.Plugins.Install(ctx, who, plugin.Upload{Manifest: manifest, Artifact: artifact, Consent: in.Consent, Unconfined: in.Unconfined})
	return &body[plugin.Offer]{offer}, err
}
