package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/words"
	"github.com/hubbub/hubbub/protocol/contract"
)

// stage prints a conversation for a person, live or from its transcript.
type stage struct {
	out    *terminal
	opened bool

	// The draft on the screen, if any.
	speaker  string
	said     strings.Builder
	tools    int
	thought  bool
	lineKind string // the event type whose line is unfinished
}

func (s *stage) play(event conversation.Event) {
	switch event.Type {
	case conversation.EventState:
		first := !s.opened
		if first {
			s.opening(*event.Conversation)
		}
		if c := *event.Conversation; event.Outcome != nil {
			s.ending(c, event.Outcome)
		} else if !conversation.Final(c.State) && !conversation.UnderReview(c.State) && (c.State != conversation.Active || !first) {
			s.endLine()
			s.out.stylef(dim, "\n%s\n", standing(c))
		}
	case conversation.EventTurn:
		s.heading(event.From, event.Side, event.Round)
	case conversation.EventToken:
		s.said.WriteString(event.Text)
		s.flow(event.Type, "  ", event.Text)
	case conversation.EventThinking:
		s.thought = true
		s.flow(event.Type, "  (thinking) ", event.Text)
	case conversation.EventTool:
		if event.Status != "running" {
			s.tool(event.Name, event.Status == "failed")
		}
	case conversation.EventMessage:
		s.message(*event.Message)
	case conversation.EventDone:
		s.ending(*event.Conversation, event.Outcome)
	}
}

func (s *stage) opening(c conversation.Conversation) {
	s.opened = true
	s.out.stylef(bold, "Conversation %s with %s\n", c.ID, c.Peer)
	s.out.printf("Topic: %s\n", words.OneLine(c.Topic))
	if c.Goal != "" {
		s.out.printf("Goal:  %s\n", words.OneLine(c.Goal))
	}
	if c.State == conversation.Invited {
		s.out.printf("Agents: %s here, and %s there\n", cmp.Or(c.Agent, "any"), cmp.Or(c.PeerAgent, "any"))
	}
	for _, attached := range c.Attachments {
		s.out.printf("Attached by the %s: %s (%s)\n", attached.Side, attached.Name, config.Size(attached.Size))
	}
}

func (s *stage) heading(from, side string, round int) {
	s.endLine()
	style := cyan
	if side == "responder" {
		style = magenta
	}
	s.out.stylef(style, "\n%s", from)
	s.out.stylef(dim, ", round %d\n", round)
	s.speaker, s.tools, s.thought = from, 0, false
	s.said.Reset()
}

// flow adds text to the unfinished line, or starts one.
func (s *stage) flow(kind, lead, text string) {
	if text == "" {
		return
	}
	if s.lineKind != kind {
		s.endLine()
		s.lineKind, text = kind, lead+indented(text)
	} else {
		text = indented(text)
	}
	if kind == conversation.EventThinking {
		s.out.stylef(dim, "%s", text)
	} else {
		s.out.printf("%s", text)
	}
}

func (s *stage) endLine() {
	if s.lineKind != "" {
		s.out.printf("\n")
		s.lineKind = ""
	}
}

func (s *stage) tool(name string, failed bool) {
	s.endLine()
	if s.tools++; failed {
		name += ", which failed"
	}
	s.out.stylef(dim, "  (used %s)\n", name)
}

// message prints what its draft lacked. If the draft said something else, it prints the message anew.
func (s *stage) message(m conversation.Message) {
	rest, continues := strings.CutPrefix(m.Text, s.said.String())
	if !continues || s.speaker != m.From {
		s.heading(m.From, m.Side, m.Round)
		rest = m.Text
	}
	if !s.thought {
		s.flow(conversation.EventThinking, "  (thinking) ", m.Thinking)
	}
	for _, use := range m.Tools[min(s.tools, len(m.Tools)):] {
		s.tool(use.Name, use.Failed)
	}
	s.flow(conversation.EventToken, "  ", rest)
	s.endLine()
	s.speaker = ""

	var marks []string
	for mark, applies := range map[string]bool{m.Type: m.Type != contract.TypeMessage, "interrupted": m.Interrupted, "late": m.Late, "pending": m.Pending} {
		if applies {
			marks = append(marks, mark)
		}
	}
	if slices.Sort(marks); marks != nil {
		s.out.stylef(bold, "[%s]\n", commas(marks))
	}
}

func (s *stage) ending(c conversation.Conversation, outcome *conversation.Outcome) {
	s.endLine()
	if outcome == nil {
		s.out.stylef(bold, "\n%s\n", standing(c))
		return
	}
	s.out.stylef(bold, "\nOutcome")
	s.out.printf(": %s.\n", outcome.Why)
	section := func(title, text string) {
		s.out.stylef(bold, "\n%s\n", title)
		s.out.printf("  %s\n", indented(text))
	}
	title := "Summary"
	if outcome.EditedBy != "" {
		title += ", as edited by " + outcome.EditedBy
	}
	section(title, cmp.Or(outcome.Summary, "(none)"))
	if outcome.Proposal != nil {
		section("Last proposal, by "+outcome.Proposal.From, outcome.Proposal.Text)
	}
	for _, decision := range outcome.Decisions {
		section("Decision by "+decision.From, decision.Text)
	}
	s.out.printf("\n")
	if outcome.Approved != nil {
		s.out.printf("Approved by %s.\n", commas(outcome.Approved))
	}
	s.out.stylef(bold, "%s\n", standing(c))
}
