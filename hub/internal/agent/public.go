package agent

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/model"
	"github.com/hubbub/hubbub/hub/internal/tool"
	"github.com/hubbub/hubbub/protocol/contract"
)

// Turn asks an agent to speak to someone outside this hub.
type Turn struct {
	Agent  string
	Origin Origin
	// Slot is the same for each try at one turn.
	Slot string
	// Opening holds the topic and the goal, and its Origin says who wrote them.
	Opening       Opening
	Brief         string
	Files         []*contract.File
	History       []Message
	Round, Rounds int
	// MaxSize bounds the text, thinking and data that go out.
	MaxSize int
	// Preview gets all that the outsider may see, as it happens, from one goroutine at a time.
	Preview Preview
}

// Opening is what a conversation is about.
type Opening struct{ Origin, From, Topic, Goal string }

// Message is something said earlier. Run names the run that wrote one of the agent's own.
type Message struct {
	*contract.Message
	Run string
}

// Preview takes a reply while it is written.
type Preview struct {
	Say, Think func(text string)
	// Tool is told "running", and then "done" or "failed".
	Tool func(name, status string)
}

// Answer is the result of a turn. All of it may go out, except Handoff.
type Answer struct {
	Run  string          `json:"-"`
	Type string          `json:"type"`
	Text string          `json:"text,omitempty"`
	Data json.RawMessage `json:"data,omitempty"`
	// Thinking is empty unless the agent's file shares it.
	Thinking string    `json:"thinking,omitempty"`
	Tools    []ToolUse `json:"tools,omitempty"`
	// Verdict is that of the last review, if the agent has any.
	Verdict string `json:"verdict,omitempty"`
	// Handoff is what the agent says to its own person.
	Handoff string `json:"handoff,omitempty"`
}

// ToolUse is all that an outsider learns of a tool call.
type ToolUse struct {
	Name   string `json:"name"`
	Failed bool   `json:"failed,omitempty"`
}

// publicTurn is the restricted run: it has the agent's public tools and the turn's history, and nothing else.
type publicTurn struct {
	*turn
	Turn
	out *outlet
}

// SpeakPublicly runs a turn that faces an outsider. Even when it fails, the answer holds what was previewed,
// unless that has turned out to be thinking.
func (r *Runner) SpeakPublicly(ctx context.Context, turn Turn) (Answer, error) {
	agent, err := r.Public(r.Config.Now(), turn.Agent)
	if err != nil {
		return Answer{}, err
	}
	return r.speak(ctx, agent, turn)
}

func (r *Runner) speak(ctx context.Context, agent *config.Agent, turn Turn) (answer Answer, _ error) {
	id, err := r.execute(ctx, agent.Name, turn.Origin, func(current *run) (_ *Answer, err error) {
		t := publicTurn{current.newTurn(agent, nil, ""), turn, newOutlet(turn, agent, r.guard(agent), current.stop)}
		t.caller.Whitelist, t.caller.Public, t.voice, t.using = agent.Public.Tools, true, t.filter, t.out.tool
		current.Taint()
		tools := r.Gate.Offer(t.ctx, &t.caller)
		if err = t.inherit(tools); err == nil && agent.Plugin != "" {
			err = t.speakByPlugin()
		} else if err == nil {
			err = t.speakByModel(tools)
		}
		if err == nil && current.ctx.Err() == nil {
			t.out.flush()
		}
		if answer = t.out.answer(); err == nil && answer.Text == "" && answer.Data == nil && answer.Type == contract.TypeMessage {
			err = errors.New(agent.Name + " gave an empty reply")
		} else if errors.Is(err, model.ErrUnmarked) {
			answer.Text = ""
		}
		return &answer, err
	})
	answer.Run = id
	return answer, err
}

func (t publicTurn) speakByModel(tools []tool.Tool) error {
	messages, err := t.context(len(tools) > 0)
	if err == nil {
		messages, err = t.loop(tools, messages)
	}
	if err == nil && messages[len(messages)-1].CutOff {
		t.out.cutOff()
	}
	return err
}

// handoffWithin matches a handoff's marker amid text, which markers passes on in one piece with the filler around it.
// In small letters a bracket, a colon or a dash must end the word, or it may be a link's text. Its groups are its opening and, if it has one, its close.
var handoffWithin = regexp.MustCompile("(?i)(?:\\s[\\s*_`#]*)?([" + regexp.QuoteMeta(openers) + "])[*_ -]*(?:" +
	"hand[*_ -]*off[*_ -]*(?:([" + regexp.QuoteMeta(closers) + "][\\s*_`:：]*)|[:：–—]|- )|(?-i:H)and[*_ -]*off(?:[^a-z]|$))")

// filter is the voice of a model, which it reads for markers. It starts a new paragraph if an earlier call said something.
// Wherever a handoff's marker stands, the model takes what it writes next to be private, and so that is.
func (t publicTurn) filter(uint64) (speech, error) {
	gap, private, endsInHandoff := t.out.hasSpoken(), t.out.isPrivate(), false
	say := func(text string) {
		if gap && !private && text != "" {
			text, gap = "\n\n"+text, false
		}
		t.out.say(text)
	}
	handOff := func() { private = true; t.out.handOff() }
	reader := &markers{
		say: func(text string) {
			if !private {
				if before, after, found := cutAtHandoff(text); found {
					say(before)
					handOff()
					text = after
				}
			}
			say(text)
		},
		found: func(messageType string, leading bool) {
			if t.out.mark(messageType); messageType == contract.TypeHandoff && leading {
				handOff()
			}
			endsInHandoff = endsInHandoff || messageType == contract.TypeHandoff
		},
	}
	return speech{say: reader.write, think: t.out.think, end: func(whole bool) {
		if whole {
			reader.end()
		}
		if endsInHandoff { // Its tool calls may lead to another reply.
			handOff()
		}
	}}, nil
}

func cutAtHandoff(text string) (before, after string, found bool) {
	if !hasOpener(text) {
		return text, "", false
	}
	switch at := handoffWithin.FindStringSubmatchIndex(text); {
	case at == nil:
		return text, "", false
	case at[4] < 0:
		return text[:at[0]], text[at[2]:], true
	default:
		return text[:at[0]], text[at[1]:], true
	}
}

func (t publicTurn) speakByPlugin() error {
	transcript := &contract.Transcript{Topic: t.Opening.Topic, Goal: t.Opening.Goal}
	for _, message := range t.History {
		transcript.Messages = append(transcript.Messages, message.Message)
	}
	asked := &contract.Turn{Transcript: transcript, Round: uint32(t.Round), Rounds: uint32(t.Rounds), Brief: t.Brief, Files: t.Files}
	reply, err := t.askPlugin(t.nextKey(), asked, t.out.say, t.out.think)
	if err != nil {
		return err
	}
	if t.out.mark(reply.Type); reply.Type == contract.TypeHandoff {
		t.out.handOff()
	}
	t.out.say(reply.Text)
	t.out.attach(reply.Data)
	return nil
}
