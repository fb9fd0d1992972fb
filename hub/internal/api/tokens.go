package api

import (
	"context"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hubbub/hubbub/hub/internal/auth"
)

// signIn is the one operation that takes a link's code in place of a token.
const signIn = "/sign-in"

// Link signs one browser in to the console.
type Link struct {
	URL     string    `json:"url"`
	Expires time.Time `json:"expires"`
}

type signInRequest struct {
	Code string `header:"Authorization" doc:"Bearer, and the code that ends the link"`
}

func (p Parts) tokenRoutes(r router) {
	paged(r, "/tokens", "List the tokens, and the browsers that are signed in, newest first",
		newestFirst(p.Tokens.List, func(t auth.Token) time.Time { return t.Created }))
	route(r, "POST /tokens", "Make a token", func(_ context.Context, who auth.Caller, in *body[auth.NewToken]) (auth.Issued, error) {
		return p.Setup.CreateToken(who, in.Body)
	})
	onName(r, "DELETE /tokens/{name}", "Revoke a token or a session, by its name or the start of its id", p.Tokens.Revoke)

	route(r, "POST /sign-in-links", "Make a link that signs one browser in", func(ctx context.Context, who auth.Caller, _ *struct{}) (Link, error) {
		code, expires, err := p.Tokens.Code(who)
		// A browser sends a fragment nowhere, so the code reaches no log and no link preview.
		return Link{URLOf(ctx) + "/#sign-in=" + code, expires}, err
	})
	register(r, "POST "+signIn, "Spend a link's code on a session", func(_ context.Context, _ auth.Caller, in *signInRequest) (*body[auth.Issued], error) {
		session, err := p.Tokens.SignIn(Bearer(in.Code))
		return &body[auth.Issued]{session}, err
	}, func(_ *huma.OpenAPI, o *huma.Operation) { o.Security = []map[string][]string{} })
	route(r, "POST /sign-out", "End this session", func(_ context.Context, who auth.Caller, _ *struct{}) (auth.Token, error) {
		return p.Tokens.SignOut(who)
	})
}
