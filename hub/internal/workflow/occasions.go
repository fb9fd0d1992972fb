package workflow

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/document"
	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/words"
	"github.com/hubbub/hubbub/hub/internal/workflow/template"
)

var triggerStreams = []string{document.ChangeStream, conversation.EndedStream, capability.EventStream}

// streamOf names the stream that a trigger follows, if it follows one.
func streamOf(t config.Trigger) string {
	switch {
	case t.Document != nil:
		return document.ChangeStream
	case t.Conversation != "":
		return conversation.EndedStream
	case t.Event != "":
		return capability.EventStream
	}
	return ""
}

// react gives the start of an execution, if an entry is what a trigger waits for.
func (w *Workflows) react(id string, body []byte) (effect, error) {
	t, loaded := triggersOf(w.config.Now())[id]
	if !loaded {
		return nil, errors.New("its trigger is gone")
	}
	o, err := map[string]func(config.Trigger, []byte) (*occasion, error){
		document.ChangeStream: w.changed, conversation.EndedStream: w.approved, capability.EventStream: published,
	}[streamOf(t.Trigger)](t.Trigger, body)
	if o == nil || err != nil {
		return nil, err
	}
	o.asked, o.details["time"] = t.Request, time.Now().Format(time.RFC3339)
	v, err := w.versionOf(t.of)
	return func(tx *store.Tx) error { w.begin(tx, v, *o); return nil }, err
}

func published(t config.Trigger, body []byte) (*occasion, error) { //nolint:unparam // The streams' readers share one signature.
	var e capability.Event
	if json.Unmarshal(body, &e) != nil || e.Topic != t.Event { // One that cannot be read must not hold up the rest.
		return nil, nil
	}
	data := template.Decode(e.Data)
	return &occasion{
		by: "the event " + e.Topic, request: cmp.Or(template.Text(data), e.Topic), from: []string{fromEvent}, Cause: e.Cause,
		details: map[string]any{"kind": "event", "topic": e.Topic, "key": e.Key, "data": data, "source": e.Plugin + e.Workflow},
	}, nil
}

func (w *Workflows) approved(_ config.Trigger, body []byte) (*occasion, error) {
	ending, held, err := w.ended(body)
	if err != nil || ending.State != conversation.Approved {
		return nil, err
	}
	transcript, err := w.conversations.Show(auth.Owner, ending.ID)
	if err != nil || !transcript.Signed { // A peer that alone asked for approval can write an outcome, and approve it.
		return nil, err
	}
	details := template.Decode(store.JSON(outcomeOf(transcript))).(map[string]any)
	details["kind"] = "conversation"
	return &occasion{
		by: "a conversation with " + transcript.Peer, request: strings.TrimSpace(transcript.Topic + "\n\n" + transcript.Outcome.Summary),
		details: details, from: []string{fromPeer}, Cause: capability.Cause{Hops: held.Hops, Root: held.Root, FromPeer: true},
	}, nil
}

// maxText is the most of a document, and of its diff, that goes on a whiteboard.
const maxText = 256 << 10

func (w *Workflows) changed(t config.Trigger, body []byte) (*occasion, error) {
	var change document.Change
	matches := func(wanted string, names ...string) bool {
		return wanted == "" || slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) })
	}
	if err := json.Unmarshal(body, &change); err != nil || change.Status != document.Published || !matches(t.Document.Type, change.DocID.Type()) {
		return nil, err
	}
	d, ref := w.documents, document.Ref{DocID: change.DocID}
	project, projectErr := d.Project(auth.Owner, change.DocID.Project())
	space, spaceErr := d.Space(auth.Owner, change.Space)
	if refusal.CodeOf(projectErr) == refusal.Unauthorized { // It has been deleted since.
		return nil, nil
	} else if err := cmp.Or(projectErr, spaceErr); err != nil || !matches(t.Document.Space, space.ID, space.Name) || !matches(t.Document.Project, project.ID, project.Name) {
		return nil, err
	}
	content, contentErr := d.Get(auth.Owner, ref, change.Version)
	diff, diffErr := d.Diff(auth.Owner, ref, 0, change.Version)
	if change.Revived { // What was deleted may have been taken out for a reason.
		diff = document.Diff{}
	}
	readers, sharesErr := d.Readers(change.DocID, change.Version)
	clip := func(text string) string { return words.Cut(text, maxText) }
	name := project.Name + "/" + change.DocID.Name()
	return &occasion{
		by: "a change of " + name, request: fmt.Sprintf("%s has changed to version %d.", name, change.Version),
		from: []string{fromDocument}, Cause: capability.Cause{FromPeer: content.Origin != ""},
		details: map[string]any{
			"kind": "document", "doc_id": change.DocID, "name": name, "space": space.Name, "project": project.Name, "type": change.DocID.Type(),
			"version": change.Version, "previous_version": diff.From, "origin": content.Origin, "shared_with": readers,
			"content": clip(content.Text), "diff": clip(diff.Diff), "truncated": max(len(content.Text), len(diff.Diff)) > maxText,
		},
	}, cmp.Or(contentErr, diffErr, sharesErr)
}
