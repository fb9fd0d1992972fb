package sdk

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"sync/atomic"
	"time"

	"github.com/hubbub/hubbub/protocol/contract"
)

// Say streams a piece of an agent's reply.
func Say(ctx context.Context, text string) {
	tell(ctx, &contract.HostCall{Request: &contract.HostCall_Say{Say: text}})
}

// Think streams a piece of an agent's thinking, which a peer sees only under share_thinking.
func Think(ctx context.Context, text string) {
	tell(ctx, &contract.HostCall{Request: &contract.HostCall_Think{Think: text}})
}

// Log writes a line to the hub's log.
func Log(ctx context.Context, format string, args ...any) {
	tell(ctx, &contract.HostCall{Request: &contract.HostCall_Log{Log: fmt.Sprintf(format, args...)}})
}

// CallTool runs a tool on the calling agent's whitelist, and decodes its output.
func CallTool[Out any](ctx context.Context, name string, arguments any) (Out, error) {
	var out Out
	encoded, err := json.Marshal(arguments)
	if err != nil {
		return out, err
	}
	reply, err := ask(ctx, &contract.HostCall{Request: &contract.HostCall_Tool{
		Tool: &contract.ToolCall{Name: name, Arguments: encoded},
	}})
	if err != nil {
		return out, err
	}
	err = json.Unmarshal(reply.Data, &out)
	return out, err
}

// Ask gives a model's reply to a text, under the model capability. The call is
// charged to the run's budget.
func Ask(ctx context.Context, model, system, text string) (string, error) {
	reply, err := ask(ctx, &contract.HostCall{Request: &contract.HostCall_Ask{Ask: &contract.Prompt{Model: model, System: system, Text: text}}})
	return string(reply.GetData()), err
}

// Settings decodes the plugin's settings, with the manifest's defaults filled in.
func Settings[T any](ctx context.Context) (settings T, err error) {
	if encoded := host(ctx).call.Settings; len(encoded) > 0 {
		err = json.Unmarshal(encoded, &settings)
	}
	return settings, err
}

// TimeLeft is how long the hub will still wait for this call. Slow work can use
// it to answer with what it has. A watcher has all the time there is.
func TimeLeft(ctx context.Context) time.Duration {
	if deadline := host(ctx).call.Deadline; deadline != 0 {
		return time.Until(time.UnixMilli(deadline))
	}
	return math.MaxInt64
}

// link is a call's way to the hub. hostKey finds it in the call's context.
type (
	link struct {
		dispatch contract.Dispatch
		call     *contract.Call
	}
	hostKey struct{}
)

var lastHostCall atomic.Uint64

func host(ctx context.Context) *link {
	hub, ok := ctx.Value(hostKey{}).(*link)
	if !ok {
		panic("sdk: this context does not come from the hub; pass on the one that your function was given")
	}
	return hub
}

// tell makes a host call that has no reply.
func tell(ctx context.Context, call *contract.HostCall) { host(ctx).dispatch(call, nil) }

// ask makes a host call and waits for its reply.
func ask(ctx context.Context, call *contract.HostCall) (*contract.HostReply, error) {
	call.Id = lastHostCall.Add(1)
	replies := make(chan *contract.HostReply, 1)
	host(ctx).dispatch(call, func(reply *contract.HostReply) {
		if replies <- reply; ctx.Err() != nil {
			go abandon(ctx, replies)
		}
	})
	select {
	case reply := <-replies:
		if reply.Error != "" {
			return nil, contract.Caused{Message: reply.Error, Cause: contract.Causes[reply.Cause]}
		}
		return reply, nil
	case <-ctx.Done():
		abandon(ctx, replies)
		return nil, ctx.Err()
	}
}

// abandon closes what a reply has opened too late. A watcher's call lasts, and would run out of handles.
func abandon(ctx context.Context, replies <-chan *contract.HostReply) {
	select {
	case reply := <-replies:
		if reply.Handle != 0 {
			_ = (&handle{ctx: ctx, id: reply.Handle}).Close()
		}
	default:
	}
}
