package conversation

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/wire"
)

// orderingWait is how long a responder's review waits to hear what came of it.
const orderingWait = 2 * time.Second

// MoreRounds is how many a reopening adds, unless the person says.
const MoreRounds = 3

// Approve signs the outcome. The peer may edit it at any moment, so it must be
// the one whose digest starts as given or, with none given, the one last shown.
// Only the first outcome can be approved unseen.
func (c *Conversations) Approve(who auth.Caller, id, digest string) (Conversation, error) {
	return c.review(who, id, "approve outcome", func(r *record, review *wire.Review) error {
		now := r.now()
		if digest == "" {
			digest = hex.EncodeToString(r.Seen)
		}
		if err := r.mustJudge(); err != nil {
			return err
		}
		switch {
		case now.Signed[r.Side]:
			return refusal.Conflict.Errorf("this hub has approved it already, and it waits for %s", r.Hubs[r.other()])
		case digest == "" && now.Revised, !strings.HasPrefix(hex.EncodeToString(now.Outcome), strings.ToLower(digest)):
			return refusal.Conflict.Errorf("the outcome has changed, and you have not seen this one; read it with `hubbub conversation show %.8s`", r.ID)
		}
		review.Verdict = &wire.Review_Approve{Approve: c.peers.Sign(now.Outcome.Approval())}
		return nil
	})
}

// Reject sends the outcome back. The peer is told the comment.
func (c *Conversations) Reject(who auth.Caller, id, comment string) (Conversation, error) {
	return c.review(who, id, "reject outcome", func(r *record, review *wire.Review) error {
		review.Verdict = &wire.Review_Reject{Reject: comment}
		return cmp.Or(r.mustJudge(), c.guard(r, "comment", comment))
	})
}

// Edit replaces the summary, and submits the outcome anew. It voids every approval.
func (c *Conversations) Edit(who auth.Caller, id, summary string) (Conversation, error) {
	summary = strings.TrimSpace(summary)
	return c.review(who, id, "edit outcome", func(r *record, review *wire.Review) error {
		if summary == "" {
			return refusal.Invalid.Errorf("the summary is empty")
		}
		review.Verdict, r.Seen = &wire.Review_Edit{Edit: summary}, r.now().Transcript.Outcome(summary)
		return c.guard(r, "summary", summary)
	})
}

// Reopen drops the outcome, and gives the agents more rounds.
func (c *Conversations) Reopen(who auth.Caller, id string, rounds int) (Conversation, error) {
	return c.review(who, id, "reopen", func(_ *record, review *wire.Review) error {
		review.Verdict = &wire.Review_Reopen{Reopen: roundCount(rounds)}
		return nil
	})
}

func (r *record) mustJudge() error {
	if !r.now().Asked[r.Side] {
		return refusal.Conflict.Errorf("only %s asked for approval, so it is not for this hub to approve or reject", r.Hubs[r.other()])
	}
	return r.mustBe(PendingApproval)
}

// review writes a verdict on the present outcome.
func (c *Conversations) review(who auth.Caller, typed, action string, decide func(*record, *wire.Review) error) (Conversation, error) {
	var written *record
	view, err := c.command(who, typed, action, func(tx *store.Tx, r *record) error {
		if err := r.mustBe(PendingApproval, Rejected); err != nil {
			return err
		}
		if r.reviewing() {
			return refusal.Conflict.Errorf("your last word on this outcome has not reached %s yet", r.Hubs[initiator])
		}
		review := &wire.Review{Digest: r.now().Outcome}
		if err := decide(r, review); err != nil {
			return err
		}
		written = r
		return r.write(tx, &wire.Event{Action: &wire.Event_Review{Review: review}})
	})
	if err != nil || !written.reviewing() || !c.peers.Online(written.Peer) {
		return view, err
	}
	return c.awaitOrder(written)
}

// awaitOrder gives the conversation once the log has a responder's review, or after a moment as it stands.
func (c *Conversations) awaitOrder(r *record) (Conversation, error) {
	entry, news, patience := r.Reviewed, background.NewSignal(), time.After(orderingWait)
	stop, err := c.store.Notify(streamOf(r.ID, initiator), news)
	if err != nil {
		return Conversation{}, err
	}
	defer stop()
	for r.Log.Taken < entry {
		select {
		case <-news:
		case <-patience:
			return c.view(r), nil
		}
		if r, err = c.load(r.ID); err != nil {
			return Conversation{}, err
		}
	}
	if r.ReviewedLate == entry {
		return Conversation{}, refusal.Conflict.Errorf("%s changed the outcome at the same moment, so this did nothing; it is now %s", r.Hubs[initiator], r.now().Status())
	}
	return c.view(r), nil
}

// shown notes the outcome that a person who can approve it has before them.
func (c *Conversations) shown(who auth.Caller, r *record, outcome string) {
	if outcome == "" || !UnderReview(r.now().Phase) || who.May(auth.Admin) != nil {
		return
	}
	if digest, _ := hex.DecodeString(outcome); !bytes.Equal(digest, r.Seen) {
		// If this is lost, the person is only asked to look again.
		_, _ = c.change(r.ID, func(_ *store.Tx, r *record) error { r.Seen = digest; return nil })
	}
}
