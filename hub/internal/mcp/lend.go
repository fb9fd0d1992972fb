package mcp

import (
	"context"
	"encoding/json"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hubbub/hubbub/hub/internal/api"
	gate "github.com/hubbub/hubbub/hub/internal/tool"
	"github.com/hubbub/hubbub/hub/internal/words"
)

// lend adds the plugins' tools that a token names, as they are at each request. None displaces one of the door's own.
func (d door) lend(own map[string]bool) sdk.Middleware {
	return func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			who := api.CallerOf(ctx)
			if asked, ok := request.(*sdk.CallToolRequest); ok && !own[asked.Params.Name] && gate.Whitelist(who.Tools).Allows(asked.Params.Name) {
				return d.borrow(exchangeOf(ctx).ctx, asked.Params), nil
			}
			result, err := next(ctx, method, request)
			if listed, ok := result.(*sdk.ListToolsResult); ok && err == nil {
				for _, t := range d.Agents.Lent(exchangeOf(ctx).ctx, who) {
					if !own[t.Name] {
						hints := &sdk.ToolAnnotations{ReadOnlyHint: t.ReadOnly, OpenWorldHint: &t.Network}
						listed.Tools = append(listed.Tools, &sdk.Tool{Name: t.Name, Description: t.Description, InputSchema: t.Schema, Annotations: hints})
					}
				}
			}
			return result, err
		}
	}
}

func (d door) borrow(ctx context.Context, asked *sdk.CallToolParamsRaw) *sdk.CallToolResult {
	if len(asked.Arguments) == 0 {
		asked.Arguments = json.RawMessage("{}")
	}
	output, err := d.Agents.Lend(ctx, api.CallerOf(ctx), asked.Name, asked.Arguments)
	if err != nil {
		return refused(err)
	}
	return text(words.OfJSON(string(output)))
}
