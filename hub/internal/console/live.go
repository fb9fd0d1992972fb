package console

import (
	"context"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/words"
)

const (
	// protocol is the WebSocket's. A browser can send the session only as a second one.
	protocol     = "hubbub"
	writeTimeout = time.Minute
	// A page is rendered again after a commit, but rests in between. What is not in the store, such as who is online, shows at the next look.
	rest, look = 150 * time.Millisecond, time.Second
)

// request is all that a tab says: the page that it now wants.
type request struct {
	Visit int    `json:"visit"`
	Path  string `json:"path"`
}

// frame is a message to a tab: changes to the page of one visit, or news for the frame around it.
type frame struct {
	Visit   int     `json:"visit,omitempty"`
	Path    string  `json:"path,omitempty"`
	Patches []patch `json:"patches,omitempty"`
	News    *news   `json:"news,omitempty"`
}

// live serves one tab. It is a WebSocket because a browser opens only six plain connections to a host.
func (c *console) live(w http.ResponseWriter, r *http.Request) {
	who, ctx, leave, err := c.Tokens.Admit(r.Context(), api.TokenOf(r))
	if err != nil {
		http.Error(w, "sign in first, with `hubbub open`", http.StatusUnauthorized)
		return
	}
	defer leave()
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{protocol}, InsecureSkipVerify: true}) // The guard has checked Origin.
	if err != nil {
		return
	}
	t := &tab{console: c, who: who, socket: socket}
	var work sync.WaitGroup
	defer work.Wait()
	defer socket.CloseNow() //nolint:errcheck // The tab reconnects, whatever the cause.
	t.ctx, t.close = context.WithCancel(ctx)
	defer t.close()
	work.Go(t.tellNews)
	for leavePage := func() {}; ; {
		var wanted request
		err := wsjson.Read(t.ctx, socket, &wanted)
		address, addressErr := url.ParseRequestURI(wanted.Path)
		if leavePage(); err != nil || addressErr != nil {
			return
		}
		leavePage = t.show(wanted.Visit, address)
	}
}

// tab is one browser tab's connection.
type tab struct {
	*console
	ctx    context.Context
	close  context.CancelFunc
	who    auth.Caller
	socket *websocket.Conn
}

func (t *tab) write(f frame) error {
	text, err := words.JSON(f)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(t.ctx, writeTimeout)
	defer cancel()
	return t.socket.Write(ctx, websocket.MessageText, text)
}

// show keeps a page live, until leave is called. If that fails, the tab starts afresh.
func (t *tab) show(number int, address *url.URL) (leave func()) {
	work := background.NewGroup(t.ctx)
	v := &visit{console: t.console, ctx: work.Context(), who: t.who, url: address}
	v.send = func(f frame) error {
		f.Visit, f.Path = number, v.url.RequestURI()
		return t.write(f)
	}
	work.Go(func(ctx context.Context) {
		if err := v.stay(); ctx.Err() == nil {
			t.log.Debug("a console page has stopped", "page", address.Path, "error", err)
			t.close()
		}
	})
	return work.Stop
}

// stay sends the whole page, and again whenever it differs. So a tab that reconnects needs no cursor.
func (v *visit) stay() error {
	s := v.screen()
	return v.onChange(v.ctx, func() (bool, error) {
		for {
			shown, _ := v.open()
			s.refresh("page", framed(shown))
			if err := s.flush(); err != nil || shown.follow == nil {
				return false, err
			}
			if err := shown.follow(); err != nil || v.ctx.Err() != nil {
				return true, err
			}
			s = v.screen()
		}
	})
}

// onChange calls do now, and whenever the hub may have changed, until it is done or fails.
func (c *console) onChange(ctx context.Context, do func() (done bool, err error)) error {
	for {
		changed, began := c.store.Changed(), time.Now()
		if done, err := do(); done || err != nil {
			return err
		}
		// Resting longer after a costly page keeps its share of the hub's time small.
		background.Sleep(ctx, max(rest, 10*min(time.Since(began), look)))
		select {
		case <-changed:
		case <-time.After(look):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
