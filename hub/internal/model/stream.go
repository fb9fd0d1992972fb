package model

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/config"
)

const (
	maxReply  = 32 << 20 // text, thinking and arguments together
	maxCalls  = 256
	maxBlocks = 4 * maxCalls
)

// assembly is a reply while its chunks arrive.
type assembly struct {
	request        Request
	decode         func(*assembly, []byte) error
	reply          Reply
	text, thinking strings.Builder
	tags           thinkTags
	calls          []*partialCall
	blocks         []*partialBlock
	usage          usage
	size           int
	finished       bool // the reply is whole
	ended          bool // and nothing follows it
	envelope       envelope
	name, served   string // the model's, as it was asked for and as the server gives it
	onset          onset
	sifted, said   int // how much of text has been searched for a tag, and passed on
}

func newAssembly(model config.Model, request Request) *assembly {
	a := &assembly{request: request, decode: apiOf(model).decode, name: model.Model}
	a.tags = thinkTags{say: func(text string) { a.text.WriteString(text) }, think: a.think}
	return a
}

// readStream reads to the end, since usage may follow the finish. Before each
// wait for more, it passes on in one piece the text that has come, and calls alive if anything has.
func readStream(body io.Reader, model config.Model, request Request, alive func()) (reply Reply, err error) {
	a := newAssembly(model, request)
	defer func() {
		a.passOn()
		reply.served, reply.unmarked = a.served, a.onset == closed || a.onset == tooLate
		reply.Tokens, reply.counted = cmp.Or(a.reply.Tokens, a.size/bytesPerToken), a.reply.Tokens > 0
		if reply.counted && !a.finished { // The count is from before the reply.
			reply.Tokens += a.size / bytesPerToken
		}
	}()
	size := 0
	waiting := func() {
		if a.passOn(); a.size > size {
			size = a.size
			alive()
		}
	}
	for data, err := range events(body, waiting) {
		if err != nil && !a.finished {
			return Reply{}, passing(fmt.Errorf("the stream broke off: %w", err))
		}
		if err != nil || string(data) == "[DONE]" {
			a.finished = a.finished || !a.awaitsArguments()
			break
		}
		if err := a.add(data); err != nil {
			return Reply{}, err
		}
		if a.onset == tooLate || a.ended {
			break
		}
		if a.size > maxReply || len(a.calls) > maxCalls || len(a.blocks) > maxBlocks {
			return Reply{}, fmt.Errorf("the reply is over %d MiB, or has over %d tool calls or %d blocks", maxReply>>20, maxCalls, maxBlocks)
		}
	}
	if a.passOn(); a.onset == tooLate {
		return Reply{}, ErrUnmarked
	}
	if !a.finished {
		return Reply{}, passing(errors.New("the stream ended before the reply did"))
	}
	return a.finish(), nil
}

func (a *assembly) add(data []byte) error {
	if text, ok := a.envelope.open(data); ok {
		if a.text.Grow(len(text)); a.tags.state == inText { // Grow doubles, where Write would copy more often.
			a.text.Write(text)
		} else {
			a.tags.write(string(text))
		}
		a.size += len(text)
		return nil
	}
	return a.decode(a, data)
}

// stop takes the reason for which a server has ended a reply. unknownIsWhole is for an API whose servers make up their own.
func (a *assembly) stop(reason string, unknownIsWhole bool) error {
	switch reason = strings.ToLower(reason); reason {
	case "", "null": // Some write that in every chunk.
	case "refusal":
		return errRefused
	case "abort", "aborted", "cancelled", "error", "network_error", "timeout", "insufficient_system_resource":
		return passing(fmt.Errorf("the server gave up on the reply (finish reason: %s)", reason))
	case "stop", "tool_calls", "function_call", "end_turn", "tool_use", "stop_sequence", "eos", "eos_token", "end":
		a.finished, a.reply.CutOff = true, false
	case "length", "model_length", "max_tokens", "max_output_tokens", "token_limit", "model_context_window_exceeded",
		"content_filter", "sensitive", "safety", "recitation":
		a.finished, a.reply.CutOff = true, true
	default:
		a.finished, a.reply.CutOff = true, !unknownIsWhole
	}
	return nil
}

func (a *assembly) passOn() {
	a.sift()
	if text := a.text.String()[a.said:]; text != "" && a.onset != held && a.onset != tooLate {
		a.said += len(text)
		a.request.Say(text)
	}
}

func (a *assembly) think(text string) {
	if text == "" {
		return
	}
	if a.sift(); a.onset < settled { // Its server sets thinking apart.
		a.onset = settled
	}
	a.passOn() // A handoff that came first decides who may see this.
	a.thinking.WriteString(text)
	a.request.Think(text)
}

func (a *assembly) finish() Reply {
	a.endText()
	a.reply.Role, a.reply.Text, a.reply.Thinking = Assistant, a.text.String(), a.thinking.String()
	a.reply.Calls, a.reply.Blocks = a.wholeCalls(), a.wholeBlocks()
	return a.reply
}
