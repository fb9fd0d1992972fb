package api

import (
	"context"
	"errors"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/backup"
)

const backupType = "application/zstd"

func (p Parts) backupRoutes(r router) {
	const pattern = "POST /backup"
	register(r, pattern, "Back the hub up, secrets included", func(ctx context.Context, who auth.Caller, _ *struct{}) (*huma.StreamResponse, error) {
		return &huma.StreamResponse{Body: func(c huma.Context) {
			exchangeOf(ctx).stopWaiting()
			_, w := humago.Unwrap(c)
			w.Header().Set("Content-Type", backupType)
			body := &download{ctx: ctx, w: w}
			if err := backup.Write(who, p.Config, p.Store, p.Plugins, body, r.log); err != nil && !body.begun {
				Refuse(w, Failed(ctx, r.log, pattern, err))
			} else if err != nil {
				r.log.Warn("a backup was broken off", "by", who.Name, "error", err)
				panic(http.ErrAbortHandler) // So that no client takes the body for whole.
			}
		}}, nil
	}, func(_ *huma.OpenAPI, operation *huma.Operation) {
		operation.Responses = map[string]*huma.Response{"200": {
			Description: "The file that `hubbub restore` takes", Content: map[string]*huma.MediaType{backupType: {}},
		}}
	})
}

// download is a long body, which ends with its caller's token.
type download struct {
	ctx   context.Context
	w     http.ResponseWriter
	begun bool
}

func (d *download) Write(p []byte) (int, error) {
	if d.ctx.Err() != nil {
		return 0, errors.New("the hub is stopping, the client has gone, or its token has been revoked")
	}
	d.begun = true
	return d.w.Write(p)
}
