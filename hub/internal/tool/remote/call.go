package remote

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

// admission is a tool as it was when the gate let a call of it through.
type admission struct {
	all          *Servers
	server, tool string
	offer        offer
}

// reach gives an open link on which the tool is still what it was.
func (a admission) reach(ctx context.Context) (*link, error) {
	for range 2 { // The first may be an attempt that began before the server came back.
		var s *server
		var l *link
		a.all.with(func() {
			if s = a.all.named[a.server]; s != nil {
				l = s.connect(true)
			}
		})
		if l == nil {
			break
		}
		select {
		case <-l.settled.Done():
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
		var now offer
		if a.all.with(func() { now = s.offers[a.tool] }); l.ctx.Err() != nil {
			continue
		} else if now != a.offer {
			return nil, refusal.Conflict.Errorf("%s was not called, as its server has changed or withdrawn it", a.tool)
		}
		return l, nil
	}
	return nil, a.down()
}

// down leaves out the cause, since the model may face a peer.
func (a admission) down() error {
	return refusal.Conflict.Errorf("%s was not called, as the MCP server %s is down; `hubbub status` says why", a.tool, a.server)
}

func (a admission) call(ctx context.Context, arguments []byte) ([]byte, error) {
	l, err := a.reach(ctx)
	if err != nil {
		return nil, err
	}
	if !l.calls.TryRLock() {
		return nil, a.down()
	}
	defer l.calls.RUnlock()
	ctx, cancel := context.WithCancel(context.WithValue(ctx, sendingKey{}, new(sending)))
	defer cancel()
	defer context.AfterFunc(a.all.work.Context(), cancel)()

	result, err := unblocked(ctx, func() (*mcp.CallToolResult, error) {
		return l.session.CallTool(ctx, &mcp.CallToolParams{Name: a.offer.name, Arguments: json.RawMessage(arguments)})
	})
	switch answer, _ := errors.AsType[*jsonrpc.Error](err); {
	case err == nil:
		return render(result, l.scrub)
	case ctx.Err() != nil:
		l.doubt.Raise() // A server that hangs fails this too, and is then replaced.
		return nil, context.Cause(ctx)
	case answer != nil && !fromLibrary(answer):
		return nil, fmt.Errorf("the MCP server %s answered: %s", a.server, l.explain(answer))
	}
	l.end(err)
	return nil, tool.LostError{Cause: fmt.Errorf("the MCP server %s was lost during the call: %s", a.server, l.explain(err))}
}

// fromLibrary knows the codes that go-sdk gives to a connection that is closing and to a failed transport.
func fromLibrary(err *jsonrpc.Error) bool { return err.Code == -32004 || err.Code == -32005 }

// unblocked returns when ctx ends, which a write to a full pipe does not. Closing the link ends that.
func unblocked[T any](ctx context.Context, request func() (*T, error)) (*T, error) {
	var result *T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = request()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

type sendingKey struct{}

// sending is how the one sending of a call failed.
type sending struct{ err error }

// sendOnce stops the library from repeating a call, as it does when a server objects to its headers.
func sendOnce(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (result mcp.Result, err error) {
		sent, _ := ctx.Value(sendingKey{}).(*sending)
		if sent == nil || method != "tools/call" {
			return next(ctx, method, request)
		}
		if sent.err == nil {
			result, sent.err = next(ctx, method, request)
		}
		return result, sent.err
	}
}
