package peer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/wire"
)

// Anyone can send a pairing request, so each costs a token, and few are kept.
const (
	requestEvery = 10 * time.Second
	requestBurst = 5
	maxRequests  = 8
	requestsKey  = "peer-requests" // the ids of their questions
)

var requestName = wire.RequestKey.ServerName()

// Connect asks another hub's person to pair.
type Connect struct {
	Hub     string `json:"hub,omitempty" doc:"A nearby hub's name or id"`
	Address string `json:"address,omitempty" doc:"Or its HOST:PORT"`
	Name    string `json:"name,omitempty" doc:"What this hub will call it. By default, its own name"`
}

// Connect sends a pairing request, and makes the code that the other person must type. The code is not sent.
func (n *Network) Connect(ctx context.Context, who auth.Caller, request Connect) (Invitation, error) {
	if err := who.May(auth.Admin); err != nil {
		return Invitation{}, err
	}
	addrs, err := n.locate(ctx, request)
	if err != nil {
		return Invitation{}, err
	}
	made, err := n.Invite(who, request.Name)
	if err != nil {
		return Invitation{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, 2*handshakeTimeout)
	defer cancel()
	conn, err := n.dial(ctx, addrs, wire.RequestKey, wire.Inviter)
	if errors.Is(err, errUnknownKey) {
		return Invitation{}, refusal.Forbidden.Errorf("that hub takes no pairing requests now: it is not visible, or has had many; use `hubbub peer invite`")
	} else if err != nil {
		return Invitation{}, noAnswer(cmp.Or(request.Address, request.Hub), addrs)
	}
	defer hangUp(conn, nil)
	control, _, err := n.greet(ctx, conn.OpenStreamSync, 0)
	if err == nil {
		err = control.awaitEnd()
	}
	if err != nil {
		return Invitation{}, explainRefusal(err)
	}
	return made, nil
}

// locate gives the addresses of the hub that a request is for.
func (n *Network) locate(ctx context.Context, request Connect) ([]netip.AddrPort, error) {
	if request.Address != "" {
		return resolve(request.Address)
	}
	var names []string
	found := slices.DeleteFunc(n.neighbours(ctx), func(hub Nearby) bool {
		names = append(names, hub.Name)
		return hub.ID != request.Hub && !SameName(hub.Name, request.Hub)
	})
	switch len(found) {
	case 0:
		return nil, refusal.NotFound.Errorf("no nearby hub is named %q%s", request.Hub, refusal.Hint(request.Hub, slices.Values(names)))
	case 1:
		return found[0].Addrs, nil
	}
	return nil, refusal.Conflict.Errorf("%d nearby hubs are named %s; give the id that `hubbub peer nearby` shows", len(found), request.Hub)
}

// takeRequest puts a stranger's request in the inbox. It believes nothing that it is told.
func (n *Network) takeRequest(conn *quic.Conn) error {
	ctx, cancel := context.WithTimeout(n.ctx, handshakeTimeout)
	defer cancel()
	control, hello, err := n.greet(ctx, n.onlyStream(conn), 0)
	if err != nil {
		return err
	}
	from := addrOf(conn.RemoteAddr()).String()
	err = n.store.Update(func(tx *store.Tx) error {
		var ids []string
		tx.Get(requestsKey, &ids)
		ids = slices.DeleteFunc(ids, func(id string) bool {
			earlier, waits := approval.Find(&tx.Snapshot, id)
			stale := !waits || earlier.Subject == from
			if stale {
				approval.Withdraw(tx, id)
			}
			return stale
		})
		if len(ids) >= maxRequests {
			return closing{wire.CloseRefused, "too many requests are waiting there; use `hubbub peer invite`"}
		}
		tx.Put(requestsKey, append(ids, approval.Ask(tx, approval.Approval{
			Kind: approval.Pairing, Subject: from, Expires: time.Now().Add(codeLife).UTC(),
			Title:  fmt.Sprintf("A hub that calls itself %s asks to pair", hello.Name),
			Detail: fmt.Sprintf("It is at %s. Accept only with a code that you have from the person whom you expect.", from),
		})))
		return nil
	})
	if err != nil {
		return err
	}
	return finish(ctx, conn, control)
}

// decide is the approval.Decider of pairing requests. A wrong code leaves the request waiting.
func (n *Network) decide(ctx context.Context, who auth.Caller, question approval.Approval, yes bool, answer approval.Answer) error {
	if yes && answer.Code == "" {
		return refusal.Invalid.Errorf("pairing needs the code that the other person's screen shows: add --code CODE")
	}
	if yes {
		if _, err := n.Join(ctx, who, Join{Code: answer.Code, Address: question.Subject}); err != nil {
			return err
		}
	}
	return n.store.Update(func(tx *store.Tx) error {
		if approval.Withdraw(tx, question.ID); !yes {
			who.Audit(tx, "decline pairing", question.Subject)
		}
		return nil
	})
}
