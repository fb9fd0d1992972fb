package capability

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/coder/websocket"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/protocol/contract"
)

// maxMessage is small because every open socket may be reading one at once.
const maxMessage = 2 << 20

// dial opens a WebSocket, whose handshake is checked like any other request.
func (s *Session) dial(asked *contract.Request) (uint32, error) {
	h, headers := s.newHops(), headersOf(asked)
	opening, opened := s.within(asked)
	defer opened()
	conn, _, err := websocket.Dial(opening, asked.Url, &websocket.DialOptions{ //nolint:bodyclose // The library does.
		HTTPClient: &http.Client{Transport: h}, HTTPHeader: headers, Subprotocols: headers.Values("Sec-WebSocket-Protocol"),
	})
	if err != nil {
		return 0, h.explain(err)
	}
	most := min(s.hub.Config.Now().Limits.PluginResponse, maxMessage)
	conn.SetReadLimit(int64(most))
	ctx, cancel := context.WithCancel(s.ctx)
	return s.handles.add(&handle{
		permit:  *h.last,
		release: func() { cancel(); _ = conn.CloseNow() },
		next:    func(int) ([]byte, error) { return h.receive(ctx, conn, most) },
		send: func(message *contract.Send) error {
			if message.Binary {
				return conn.Write(ctx, websocket.MessageBinary, message.Data)
			}
			return conn.Write(ctx, websocket.MessageText, message.Data)
		},
	})
}

func (h hops) receive(ctx context.Context, conn *websocket.Conn, most config.Size) ([]byte, error) {
	for {
		_, message, err := conn.Read(ctx)
		switch {
		case websocket.CloseStatus(err) == websocket.StatusNormalClosure:
			return nil, nil
		case errors.Is(err, websocket.ErrMessageTooBig):
			return nil, fmt.Errorf("a message is over %s", most)
		case err != nil:
			return nil, h.explain(err)
		case len(message) > 0:
			return h.scrub.Bytes(message), nil
		}
	}
}

func (s *Session) send(message *contract.Send) error {
	found, err := s.held(message.Handle)
	if err != nil {
		return err
	} else if found.send == nil {
		return fmt.Errorf("handle %d is not a WebSocket", message.Handle)
	}
	return found.send(message)
}
