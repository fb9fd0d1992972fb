package conversation

import (
	"fmt"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/document"
)

// Place is where an outcome is saved.
type Place struct {
	Project string `json:"project_id"`
	Name    string `json:"document" doc:"TYPE or TYPE/VARIANT"`
}

// Settled reports whether a state that people see has an outcome that can no longer change.
func Settled(status string) bool { return status == Completed || status == Approved }

// Save publishes a settled outcome as a document's next version. That holds the peer's words, so the peer is its origin.
func (c *Conversations) Save(who auth.Caller, typed string, documents *document.Documents, at Place) (document.Receipt, error) {
	if err := who.May(auth.Admin); err != nil {
		return document.Receipt{}, err
	}
	t, err := c.Show(reader, typed) // The person is not shown it, so it must not count as seen.
	if err != nil {
		return document.Receipt{}, err
	} else if !Settled(t.State) || t.Outcome == nil {
		return document.Receipt{}, wrongState(t.ID, t.State, Completed, Approved)
	}
	receipt, err := documents.Push(who, document.Push{Project: at.Project, DocID: document.ID(at.Project + "/" + at.Name), Content: t.outcomeText(), Origin: t.Peer})
	receipt.State = nil // That is for a workspace, which has the text in a file.
	return receipt, err
}

var lineEnds = strings.NewReplacer("\r\n", "\n> ", "\r", "\n> ", "\n", "\n> ")

// outcomeText is Markdown in which all but the hub's own words are quoted, so that no side can add to those.
func (t Transcript) outcomeText() string {
	var text strings.Builder
	section := func(heading, words string) {
		if words != "" {
			fmt.Fprintf(&text, "\n%s\n\n> %s\n", heading, lineEnds.Replace(words))
		}
	}
	said := func(what string, m *Message) {
		if m != nil {
			section(fmt.Sprintf("## %s, by `%s` in round %d", what, m.From, m.Round), m.Text)
			section("Its data:", string(m.Data))
		}
	}
	o, approval := t.Outcome, "Nobody was asked to approve it."
	if len(o.Approved) > 0 {
		approval = "It was approved by `" + strings.Join(o.Approved, "` and `") + "`."
	}
	fmt.Fprintf(&text, "# Outcome of conversation %s with `%s`\n\nIt ended as %s. %s\n", t.ID, t.Peer, o.Why, approval)
	section("## Topic", o.Topic)
	section("## Goal", o.Goal)
	section("## Summary", o.Summary)
	said("The last proposal", o.Proposal)
	for _, decision := range o.Decisions {
		said("One side's decision", &decision)
	}
	said("The closing message", o.Closing)
	return text.String()
}
