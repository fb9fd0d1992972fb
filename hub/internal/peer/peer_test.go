package peer

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/quic-go/quic-go"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/wire"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v, want %s", err, want)
	}
}

// node is a Network that mirrors any stream under "notes/", but refuses an entry that says "bad".
type node struct {
	*Network
	t      *testing.T
	broken chan string
}

func newNode(t *testing.T, name string) *node {
	home, log := config.Home(t.TempDir()), slog.New(slog.DiscardHandler)
	must(t, os.WriteFile(home.Path(config.SettingsFile), fmt.Appendf(nil, "{name: %s, quic: '127.0.0.1:0', discovery: off}", name), 0o600))
	live, liveErr := config.Open(home, log)
	s, err := store.Open(home.Path(config.DataDir), log)
	must(t, liveErr, err)
	n := &node{Network: &Network{store: s, config: live, log: log}, t: t, broken: make(chan string, 10)}
	n.start()
	t.Cleanup(func() { must(t, n.Close(), s.Close()) })
	return n
}

// start listens on a new port, so a restarted node must do the dialling.
func (n *node) start() {
	network, err := Open(n.store, n.config, approval.NewInbox(n.store), n.log)
	must(n.t, err)
	n.Network = network
	n.Own("notes", func(string, string) (Terms, error) {
		return Terms{MaxDraft: 100, Broken: func(reason string) { n.broken <- reason }, Take: func(_ *store.Tx, entry *store.Entry) error {
			if string(entry.Body) == "bad" {
				return refusal.Invalid.Errorf("that is bad")
			}
			return nil
		}}, nil
	})
	must(n.t, n.Start())
}

func (n *node) invite(name string) Join {
	made, err := n.Invite(auth.Owner, name)
	must(n.t, err)
	return Join{Code: made.Code, Address: made.Addresses[0].String()}
}

func (n *node) join(request Join) error {
	joined, err := n.Join(n.t.Context(), auth.Owner, request)
	if err == nil && !joined.Online {
		n.t.Errorf("paired, but offline: %s", joined.Problem)
	}
	return err
}

func paired(t *testing.T) (ada, bob *node) {
	ada, bob = newNode(t, "ada"), newNode(t, "bob")
	must(t, bob.join(ada.invite("")))
	_, _, err := ada.await(t.Context(), bob.ID())
	must(t, err)
	return ada, bob
}

func (n *node) nameOf(other *node) string {
	peer, err := n.Get(other.ID())
	must(n.t, err)
	return peer.Name
}

func (n *node) append(stream string, bodies ...string) {
	must(n.t, n.store.Update(func(tx *store.Tx) error {
		for _, body := range bodies {
			tx.Append(stream, []byte(body))
		}
		return nil
	}))
}

// publish returns once the other node has stored seq entries, or never will.
func (n *node) publish(to *node, stream string, seq uint64) error {
	ctx, cancel := context.WithCancel(n.t.Context())
	defer cancel()
	err := n.Publish(ctx, to.ID(), stream, func(delivered uint64) {
		if delivered == seq {
			cancel()
		}
	})
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

func keyOf(request Join) wire.PSK {
	code, _ := wire.ParseCode(request.Code)
	return code[:]
}

func TestWrongUsedExpiredAndOwnCodesGetNowhere(t *testing.T) {
	ada, bob, eve := newNode(t, "ada"), newNode(t, "bob"), newNode(t, "eve")
	good, old := ada.invite(""), ada.invite("")
	must(t, ada.store.Update(func(tx *store.Tx) error {
		tx.Put(invitePrefix+keyOf(old).ServerName(), invite{Key: keyOf(old), Expires: time.Now().Add(-time.Second)})
		return nil
	}))
	refused(t, eve.join(old), "mistyped, used or expired")
	for range 20 { // A stranger's tries lock nobody out.
		refused(t, eve.join(Join{Code: wire.NewCode().String(), Address: good.Address}), "mistyped, used or expired")
	}
	refused(t, ada.join(good), "this hub made that code")
	refused(t, eve.join(Join{Code: good.Code}), "no hub is nearby")
	must(t, bob.join(good))
	refused(t, eve.join(good), "used")
	if peers, _ := ada.List(auth.Owner); len(peers) != 1 || peers[0].ID != bob.ID() {
		t.Errorf("the peers are %+v", peers)
	}
}

func TestSilentHostIsNotCalledAWrongCode(t *testing.T) {
	t.Parallel()
	silent, err := net.ListenPacket("udp", "127.0.0.1:0")
	must(t, err)
	defer silent.Close()
	refused(t, newNode(t, "bob").join(Join{Code: wire.NewCode().String(), Address: silent.LocalAddr().String()}), "no answer from 127.0.0.1")
}

func TestCodeBindsToItsFirstHubWhichMayRetry(t *testing.T) {
	ada, bob, eve := newNode(t, "ada"), newNode(t, "bob"), newNode(t, "eve")
	request := ada.invite("")
	conn, err := bob.reach(t.Context(), keyOf(request), request.Address)
	must(t, err)
	_, err = bob.enter(t.Context(), conn) // And bob crashes before it stores the key.
	hangUp(conn, nil)
	must(t, err)
	refused(t, eve.join(request), "the code has been used")
	must(t, bob.join(request))
}

// An eavesdropper sees the server name, and a peer knows the other role's public key.
func TestKnowingAKeysNameIsNotEnough(t *testing.T) {
	ada, bob := paired(t)
	eve := newNode(t, "eve")
	r, _ := bob.record(ada.ID())
	for name, key := range map[string]wire.PSK{"another key": wire.PSK("guess"), "the wrong role": r.Key} {
		forged, err := key.TLS(wire.Inviter)
		must(t, err)
		forged.ServerName, forged.VerifyConnection = r.Key.ServerName(), nil
		conn, err := eve.transport.Dial(t.Context(), net.UDPAddrFromAddrPort(ada.Addr()), forged, quicConfig)
		if err == nil {
			_, _, err = eve.greet(t.Context(), conn.OpenStreamSync, 0)
		}
		if err == nil || !strings.Contains(err.Error(), "CRYPTO_ERROR") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestIdentityMustBeProvenAndMustNotBeOurOwn(t *testing.T) {
	ada, bob, eve := newNode(t, "ada"), newNode(t, "bob"), newNode(t, "eve")
	copy(eve.key[32:], bob.Identity())
	refused(t, eve.join(ada.invite("")), "proof of identity is wrong")
	copy(eve.key, ada.key)
	refused(t, eve.join(ada.invite("")), "both hubs have one identity")
	if peers, _ := ada.List(auth.Owner); len(peers) != 0 {
		t.Errorf("the peers are %+v", peers)
	}
}

func TestNoHubTakesAnothersName(t *testing.T) {
	ada, bob := paired(t)
	twin, late, chosen := newNode(t, "BOB"), newNode(t, "bob"), newNode(t, "carol")
	must(t, twin.join(ada.invite("")), bob.join(ada.invite("")))
	_, err := ada.Invite(auth.Owner, "Bob")
	refused(t, err, "already named")
	names := ada.nameOf(bob) + " " + ada.nameOf(twin)
	_, err = ada.Remove(auth.Owner, "bob")
	must(t, err, late.join(ada.invite("")), chosen.join(ada.invite("bob")))
	if names += " " + ada.nameOf(late) + " " + ada.nameOf(chosen); names != "bob BOB-2 bob-3 bob" {
		t.Errorf("the names are %s", names)
	}
}

func TestRemovedOrReplacedKeyIsDead(t *testing.T) {
	ada, bob := paired(t)
	first, _ := bob.record(ada.ID())
	must(t, bob.join(ada.invite("")))
	second, _ := bob.record(ada.ID())
	bob.append("notes/a", "one")
	must(t, bob.publish(ada, "notes/a", 1))
	_, err := ada.Remove(auth.Owner, "bob")
	must(t, err)
	if err := bob.publish(ada, "notes/a", 2); !errors.Is(err, ErrRemoved) {
		t.Errorf("publishing gave %v", err)
	}
	for _, r := range []*record{first, second} {
		if _, err := bob.dial(t.Context(), r.Addrs, r.Key, r.Role); !errors.Is(err, errUnknownKey) {
			t.Errorf("dialling gave %v", err)
		}
	}
}

func TestDialsFromBothSidesLeaveOneConnection(t *testing.T) {
	ada, bob := paired(t)
	for i := range uint64(10) {
		var dials sync.WaitGroup
		for from, to := range map[*node]*node{ada: bob, bob: ada} {
			from.mu.Lock()
			l := from.links[to.ID()]
			from.mu.Unlock()
			dials.Go(func() { from.dialPeer(to.ID(), l) })
		}
		dials.Wait()
		ada.append("notes/a", "there")
		bob.append("notes/b", "back")
		must(t, ada.publish(bob, "notes/a", i+1), bob.publish(ada, "notes/b", i+1))
	}
}

func TestMirrorResumesAtANewAddress(t *testing.T) {
	ada, bob := paired(t)
	ada.append("notes/a", "one", strings.Repeat("big", 1<<20))
	must(t, ada.publish(bob, "notes/a", 2), bob.Close())
	ada.append("notes/a", "three")
	bob.start()
	must(t, ada.publish(bob, "notes/a", 3))
	var heads [2]string
	for i, n := range []*node{ada, bob} {
		must(t, n.store.View(func(s *store.Snapshot) error { heads[i] = fmt.Sprint(s.Head("notes/a")); return nil }))
	}
	if heads[0] != heads[1] {
		t.Errorf("the heads are %v", heads)
	}
}

func TestForkAndBadEntryEndOnlyTheirMirror(t *testing.T) {
	ada, bob := paired(t)
	ada.append("notes/rewritten", "one", "other")
	bob.append("notes/rewritten", "one", "two")
	bob.append("notes/restored", "one")
	ada.append("notes/bad", "one", "bad")
	for stream, want := range map[string]string{"notes/rewritten": "different histories", "notes/restored": "different histories", "notes/bad": "that is bad"} {
		refused(t, ada.publish(bob, stream, 9), want)
		refused(t, errors.New(<-bob.broken), want)
	}
	refused(t, ada.publish(bob, auth.AuditStream, 9), "no such stream")
	ada.append("notes/fine", "one")
	must(t, ada.publish(bob, "notes/fine", 1))
}

func TestBrokenChainIsRefused(t *testing.T) {
	ada, bob := paired(t)
	first := new(wire.Cursor).Next([]byte("one"))
	for i, entry := range []*wire.Entry{{Seq: 1, Hash: first.Hash, Body: []byte("changed")}, {Seq: 2, Hash: first.Hash, Body: first.Body}} {
		offer := func() error {
			conn, _, _ := ada.await(t.Context(), bob.ID())
			c, err := openChannel(t.Context(), conn.OpenStreamSync)
			if err == nil {
				_, err = ada.agree(c, "notes", fmt.Sprint("notes/", i))
			}
			if err == nil {
				_ = c.send(&wire.Frame{Body: &wire.Frame_Entry{Entry: entry}}) // The answer tells.
				_, err = readCursor(c)
			}
			return err
		}
		err := offer()
		for errors.As(err, new(*quic.ApplicationError)) { // Both hubs dialled, and that connection was the one to go.
			err = offer()
		}
		refused(t, err, "breaks the hash chain")
	}
}
