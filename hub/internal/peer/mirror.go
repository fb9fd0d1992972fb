package peer

import (
	"bytes"
	"errors"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/wire"
)

// Owner says whether a peer may write a stream here, and on what terms. To say
// no, it returns a refusal, whose text the peer is told.
type Owner func(peerID, stream string) (Terms, error)

// Terms are how an Owner takes part in a mirror.
type Terms struct {
	// Take checks an entry and applies it, in the transaction that stores it. A
	// refusal ends the mirror for good; after any other error the peer tries again.
	Take func(*store.Tx, *store.Entry) error
	// Broken is told why the mirror has ended for good.
	Broken func(reason string)
	// MaxDraft is how much of a preview is kept, in bytes.
	MaxDraft int
}

// Own gives an Owner the streams whose names start with kind and a slash.
func (n *Network) Own(kind string, owner Owner) { n.owners[kind] = owner }

// OnParting has a function called in the transaction in which this hub removes a peer, or hears that it was removed.
func (n *Network) OnParting(part func(tx *store.Tx, peerID string)) { n.part = part }

// mirror copies the stream that a peer offers into a local one of the same name.
func (n *Network) mirror(c *channel, peerID string) (err error) {
	defer func() {
		if refused := lasting(err); refused != nil {
			_ = c.refuse(refused)
		}
		_ = c.Close()
		c.stopReading()
		c.release()
	}()
	offer, err := expect[*wire.Frame_Offer](c)
	if err != nil {
		return err
	}
	kind, _, _ := strings.Cut(offer.Offer.Stream, "/")
	owner := n.owners[kind]
	if owner == nil {
		return refusal.NotFound.Errorf("this hub mirrors no such stream")
	}
	terms, err := owner(peerID, offer.Offer.Stream)
	if err != nil {
		return err
	}
	defer n.replaceMirror(offer.Offer.Stream+" "+peerID, c)()
	m := copying{store: n.store, channel: c, stream: offer.Offer.Stream, terms: terms}
	defer m.endDraft()
	err = m.run()
	if refused := lasting(err); refused != nil {
		c.allowance.change(func() { terms.Broken(refused.Reason) })
	}
	return err
}

// replaceMirror ends any earlier mirror of one stream from one peer, so that offering it again and again holds no memory.
func (n *Network) replaceMirror(key string, c *channel) (done func()) {
	if earlier, replaced := n.mirrors.Swap(key, c); replaced {
		earlier.(*channel).stopReading()
	}
	return func() { n.mirrors.CompareAndDelete(key, c) }
}

// lasting gives the refusal in err, unless trying again could help.
func lasting(err error) *wire.Refusal {
	if errors.Is(err, ErrForked) {
		return &wire.Refusal{Reason: ErrForked.Reason, Forked: true}
	}
	if refused, ok := errors.AsType[*refusal.Error](err); ok && refused.Code != refusal.DiskFull {
		return &wire.Refusal{Reason: refused.Message}
	}
	return nil
}

func (c *channel) refuse(why *wire.Refusal) error {
	return c.send(&wire.Frame{Body: &wire.Frame_Refusal{Refusal: why}})
}

// copying is the receiving end of one mirror.
type copying struct {
	store   *store.Store
	channel *channel
	stream  string
	terms   Terms
	draft   *store.Draft
	drafted int  // bytes of it
	begun   bool // its owner has taken an entry, and so counts the stream
}

func (m *copying) run() error {
	head, err := m.store.Head(m.stream)
	if err == nil {
		err = m.acknowledge(head)
	}
	for err == nil {
		var frame *wire.Frame
		if frame, err = m.channel.receive(wire.MaxFrame); err != nil {
			break
		}
		switch body := frame.Body.(type) {
		case *wire.Frame_Entry:
			err = m.take(body.Entry)
		case *wire.Frame_Preview:
			err = m.preview(body.Preview)
		case *wire.Frame_Refusal:
			err = ErrForked
		default:
			err = violation("a frame came out of its order")
		}
	}
	return err
}

func (m *copying) acknowledge(at *wire.Cursor) error {
	m.begun = at.Seq > 0
	return m.channel.send(&wire.Frame{Body: &wire.Frame_Cursor{Cursor: at}})
}

func (m *copying) take(entry *wire.Entry) (err error) {
	apply := func(tx *store.Tx) error {
		// A connection that has just been replaced may have brought the entry already.
		if have := tx.Entry(m.stream, entry.Seq); have != nil && bytes.Equal(have.Hash, entry.Hash) {
			return nil
		}
		if ours := tx.Append(m.stream, entry.Body); ours.Seq != entry.Seq || !bytes.Equal(ours.Hash, entry.Hash) {
			return refusal.Invalid.Errorf("entry %d breaks the hash chain", entry.Seq)
		}
		return m.terms.Take(tx, entry)
	}
	if m.channel.allowance.change(func() { err = m.store.Update(apply) }); err != nil {
		return err
	}
	return m.acknowledge(&wire.Cursor{Seq: entry.Seq, Hash: entry.Hash})
}

func (m *copying) preview(preview *wire.Preview) (err error) {
	if preview.Fresh && m.begun {
		m.endDraft()
		if m.draft, err = m.store.Draft(m.stream, preview.Tag); err != nil {
			return err
		}
	}
	for _, piece := range preview.Pieces {
		if m.draft != nil && piece.Text != "" && !m.write(piece) {
			m.endDraft()
		}
	}
	if preview.Ended {
		m.endDraft()
	}
	return nil
}

// write reports whether the draft, and all of the peer's, still fit.
func (m *copying) write(piece *wire.Piece) bool {
	if len(piece.Text) > m.terms.MaxDraft {
		return false
	}
	before := m.drafted
	m.drafted = m.draft.Write(piece.Kind, piece.Text)
	return m.channel.allowance.drafts.Add(int64(m.drafted-before)) <= maxDrafts && m.drafted <= m.terms.MaxDraft
}

func (m *copying) endDraft() {
	if m.draft != nil {
		m.draft.End()
		m.channel.allowance.drafts.Add(-int64(m.drafted))
		m.draft, m.drafted = nil, 0
	}
}
