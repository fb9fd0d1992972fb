package conversation

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/protocol/wire"
)

// Sizes, in bytes.
const (
	maxTopic    = 1 << 10
	maxGoal     = 16 << 10
	maxReason   = 1 << 10
	maxSummary  = 64 << 10
	maxFileName = 255
	maxNote     = 64 << 10
)

// checkForm checks all of an event that does not depend on its place in the log.
func checkForm(e *wire.Event, maxMessage int) error {
	switch action := e.Action.(type) {
	case *wire.Event_Invite:
		return checkInvite(action.Invite)
	case *wire.Event_Accept:
		return checkTerms(action.Accept)
	case *wire.Event_Decline:
		return checkText("reason", action.Decline.Reason, maxReason)
	case *wire.Event_Terminate:
		return checkText("reason", action.Terminate.Reason, maxReason)
	case *wire.Event_Message:
		return checkMessage(action.Message, maxMessage)
	case *wire.Event_Outcome:
		return checkText("summary", action.Outcome.Summary, maxSummary)
	case *wire.Event_Review:
		return cmp.Or(checkText("comment", action.Review.GetReject(), maxReason), checkText("summary", action.Review.GetEdit(), maxSummary))
	}
	return nil
}

func checkInvite(invite *wire.Invite) error {
	switch {
	case strings.TrimSpace(invite.Topic) == "":
		return errors.New("the topic is empty")
	case invite.Rounds < 1 || invite.Rounds > wire.MaxRounds:
		return fmt.Errorf("a conversation has from 1 to %d rounds", wire.MaxRounds)
	case invite.Wanted != "" && !wire.ValidName(invite.Wanted):
		return errors.New("the name of the agent wanted is not valid")
	}
	return cmp.Or(checkText("topic", invite.Topic, maxTopic), checkText("goal", invite.Goal, maxGoal), checkTerms(invite))
}

func checkTerms(t terms) error {
	if !wire.ValidName(t.GetAgent()) || t.GetMaxMessage() < wire.MinMessageLimit || t.GetMaxMessage() > wire.MaxMessageLimit {
		return errors.New("the agent's name or the message limit is not valid")
	}
	names, size := map[string]bool{}, int64(0)
	for _, attached := range t.GetAttachments() {
		name := attached.Name
		if name == "" || names[name] || checkText("", name, maxFileName) != nil || strings.ContainsAny(name, `/\`) || strings.ContainsFunc(name, unicode.IsControl) {
			return fmt.Errorf("%.100q cannot name an attachment: each needs a plain file name of its own", name)
		}
		names[name], size = true, size+int64(attached.Size)
		if attached.Size == 0 || len(attached.Sha256) != sha256.Size || size > wire.MaxAttached || len(names) > wire.MaxAttachments {
			return errors.New("the attachments are too many or too large, or one has no size or hash")
		}
	}
	return nil
}

func checkMessage(m *wire.Message, limit int) error {
	switch {
	case len(m.Text)+len(m.Thinking)+len(m.Data) > limit:
		return fmt.Errorf("the message is over %s", config.Size(limit))
	case m.Interjection && !m.Person:
		return errors.New("only a person can interject")
	case typeName(m.Type) == "":
		return errors.New("the message has an unknown type")
	case len(m.Data) > 0 && !wire.ValidData(m.Data):
		return errors.New("the message's data is not " + wire.DataRule)
	case len(m.Tools) > wire.MaxToolUses:
		return fmt.Errorf("the message lists over %d tool calls", wire.MaxToolUses)
	}
	for _, use := range m.Tools {
		if !wire.ValidName(use.Name) {
			return errors.New("a tool's name is not valid")
		}
	}
	return cmp.Or(checkText("text", m.Text, limit), checkText("thinking", m.Thinking, limit))
}

func checkText(what, text string, limit int) error {
	switch {
	case len(text) > limit:
		return fmt.Errorf("the %s is over %s", what, config.Size(limit))
	case !utf8.ValidString(text):
		return fmt.Errorf("the %s is not UTF-8", what)
	}
	return nil
}

// roundCount keeps a number that is out of range so on the wire too.
func roundCount(rounds int) uint32 { return uint32(min(max(rounds, 0), wire.MaxRounds+1)) }

// typeName gives "proposal" for MESSAGE_TYPE_PROPOSAL, and "" for an unknown type.
func typeName(t wire.MessageType) string {
	return strings.ToLower(strings.TrimPrefix(wire.MessageType_name[int32(t)], "MESSAGE_TYPE_"))
}

func typeNamed(name string) wire.MessageType {
	return wire.MessageType(wire.MessageType_value["MESSAGE_TYPE_"+strings.ToUpper(name)])
}

func sideName(side wire.Side) string {
	return strings.ToLower(strings.TrimPrefix(side.String(), "SIDE_"))
}
