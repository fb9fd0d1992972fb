package chainwatch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/hubbub/hubbub/sdk"
	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
)

// A socket that has died unnoticed is silent. So after so long with no news, another is opened.
const silence = 30 * time.Minute

// subscriber sends a node the request for some news.
type subscriber func(method string, params ...any) error

// listen hands each notification's result to hear, until the socket, or subscribe, fails. That may go on subscribing meanwhile.
func listen[News any](ctx context.Context, p *post, subscribe func(context.Context, subscriber) error, hear func(News)) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	quiet := time.AfterFunc(time.Minute, func() { end(errors.New("it has been silent")) })
	defer quiet.Stop()
	socket, err := sdk.Dial(ctx, p.socket)
	if err != nil {
		return err
	}
	defer socket.Close()
	go func() {
		id := 0
		if err := subscribe(ctx, func(method string, params ...any) error {
			id++
			request, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": id, "method": method, "params": params}) // It is plain data.
			return socket.Send(request)
		}); err != nil {
			end(err)
		}
	}()
	for {
		var message struct {
			Params *struct{ Result News }
			Error  *chain.Fault
		}
		text, err := socket.Receive()
		if quiet.Reset(silence); ctx.Err() != nil {
			return context.Cause(ctx)
		} else if err != nil {
			return fmt.Errorf("it has closed: %w", err)
		} else if json.Unmarshal(text, &message) != nil {
			continue
		}
		if message.Error != nil {
			return message.Error
		} else if message.Params != nil {
			hear(message.Params.Result)
		}
	}
}
