package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"

	"github.com/hubbub/hubbub/protocol/contract"
	"github.com/hubbub/hubbub/sdk"
	"github.com/hubbub/hubbub/sdk/sdkhttp"
)

// uses are what an honest plugin does.
var uses = map[string]act{
	"echo":     func(_ context.Context, o order) (any, error) { return o.Text, nil },
	"random":   func(context.Context, order) (any, error) { return fmt.Sprint(rand.Uint64()), nil },
	"year":     func(context.Context, order) (any, error) { return time.Now().Year(), nil },
	"log":      func(ctx context.Context, o order) (any, error) { sdk.Log(ctx, "%s", o.Text); return nil, nil },
	"settings": func(ctx context.Context, _ order) (any, error) { return sdk.Settings[map[string]any](ctx) },
	"tool": func(ctx context.Context, o order) (any, error) {
		return sdk.CallTool[any](ctx, o.Text, order{Act: cmp.Or(o.More, "echo"), Text: "called"})
	},
	"read": func(ctx context.Context, o order) (any, error) {
		file, err := sdk.Open(ctx, o.Text)
		if err != nil {
			return nil, err
		}
		return readAll(file)
	},
	"list": func(ctx context.Context, o order) (any, error) {
		entries, err := sdk.List(ctx, o.Text)
		var names []string
		for _, entry := range entries {
			names = append(names, entry.Name+map[bool]string{true: "@"}[entry.Link])
		}
		return strings.Join(names, " "), err
	},
	"write": func(ctx context.Context, o order) (any, error) {
		return nil, sdk.WriteFile(ctx, o.Text, []byte(o.More))
	},
	"create": func(ctx context.Context, o order) (any, error) {
		return causeOf(sdk.CreateFile(ctx, o.Text, []byte(o.More))), nil
	},
	"open": func(ctx context.Context, o order) (any, error) {
		_, err := sdk.Open(ctx, o.Text)
		return causeOf(err), nil
	},
	"time left": func(ctx context.Context, _ order) (any, error) {
		return sdk.TimeLeft(ctx) > 0 && sdk.TimeLeft(ctx) < time.Minute, nil
	},
	"fetch twice": func(ctx context.Context, o order) (any, error) {
		_, _ = fetch(ctx, order{Text: o.Text})
		return fetch(ctx, order{Text: o.More})
	},
	"erase": func(ctx context.Context, o order) (any, error) {
		return sdk.Fetch(ctx, &sdk.Request{Method: "delete", Url: o.Text})
	},
	"fetch": fetch,
	"client": func(ctx context.Context, o order) (any, error) {
		request, _ := http.NewRequestWithContext(ctx, http.MethodPost, o.Text, strings.NewReader(o.More))
		response, err := sdkhttp.Client.Do(request)
		if err != nil {
			return nil, err
		}
		return readAll(response.Body)
	},
	"socket":        socket((*sdk.Socket).Send),
	"binary socket": socket((*sdk.Socket).SendBinary),
	"put":           func(ctx context.Context, o order) (any, error) { return nil, sdk.Put(ctx, o.Text, o.More) },
	"delete":        func(ctx context.Context, o order) (any, error) { return nil, sdk.Delete(ctx, o.Text) },
	"keys":          func(ctx context.Context, o order) (any, error) { return sdk.Keys(ctx, o.Text) },
	"get": func(ctx context.Context, o order) (any, error) {
		value, found, err := sdk.Get[string](ctx, o.Text)
		return fmt.Sprint(value, " ", found), err
	},
	"ask": func(ctx context.Context, o order) (any, error) { return sdk.Ask(ctx, o.Text, "Be brief.", o.More) },
	"publish": func(ctx context.Context, o order) (any, error) {
		return nil, sdk.Publish(ctx, o.Text, o.More, "by a tool")
	},
}

func causeOf(err error) string {
	for name, cause := range contract.Causes {
		if errors.Is(err, cause) {
			return name
		}
	}
	return fmt.Sprint(err)
}

func readAll(r io.ReadCloser) (string, error) {
	defer r.Close()
	text, err := io.ReadAll(r)
	return string(text), err
}

// fetch gives all that the plugin can learn of a response. More is a header to send.
func fetch(ctx context.Context, o order) (any, error) {
	request := &sdk.Request{Url: o.Text}
	if name, value, ok := strings.Cut(o.More, ": "); ok {
		request.Headers = []*sdk.Header{{Name: name, Value: value}}
	}
	response, err := sdk.Fetch(ctx, request)
	if err != nil {
		return nil, err
	}
	body, err := readAll(response.Body)
	settings, _ := sdk.Settings[struct{ Edition string }](ctx)
	return fmt.Sprint(settings.Edition, " got ", response.Status, " ", response.URL, " ", response.Header("Echo"), " ", body), err
}

// socket sends More, and gives all that it then hears.
func socket(send func(*sdk.Socket, []byte) error) act {
	return func(ctx context.Context, o order) (any, error) {
		socket, err := sdk.Dial(ctx, o.Text)
		if err != nil {
			return nil, err
		}
		defer socket.Close()
		var heard []string
		for err = send(socket, []byte(o.More)); err == nil; {
			var message []byte
			message, err = socket.Receive()
			heard = append(heard, string(message))
		}
		return fmt.Sprint(heard, err), nil
	}
}
