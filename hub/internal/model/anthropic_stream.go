package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// The types of a Block.
const (
	thinkingBlock = "thinking"
	redactedBlock = "redacted_thinking"
	callBlock     = "tool_use"
)

// event is one event of a messages stream.
type event struct {
	Type    string
	Index   int
	Block   content `json:"content_block"`
	Delta   content
	Message struct {
		Model string
		Usage usage
	}
	Usage usage
	Error any
}

// content is the start of a block, a piece of one, or the end of the message.
type content struct {
	Type, Text, Thinking, Signature, Data, ID, Name string
	Input                                           json.RawMessage
	PartialJSON                                     string `json:"partial_json"`
	StopReason                                      string `json:"stop_reason"`
}

// usage has running totals. Input leaves out what went into the cache or came from it.
type usage struct {
	Input      int `json:"input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	Output     int `json:"output_tokens"`
}

type partialBlock struct {
	Block
	index    int
	thinking strings.Builder
	call     *partialCall
}

// addEvent passes over pings, and types that are newer than this code.
func (a *assembly) addEvent(data []byte) error {
	var e event
	if err := json.Unmarshal(data, &e); err != nil {
		return fmt.Errorf("the server sent what is not an event of the messages API: %q", data)
	}
	if e.Error != nil {
		return streamFailure(e.Error)
	}
	switch e.Type {
	case "message_start":
		a.served = e.Message.Model
		a.count(e.Message.Usage)
	case "content_block_start":
		a.startBlock(e.Index, e.Block)
		a.addContent(e.Index, e.Block)
	case "content_block_delta":
		a.addContent(e.Index, e.Delta)
		if d := e.Delta; d.Text != "" && d.Thinking+d.Signature+d.PartialJSON == "" {
			a.envelope = envelopeOf(data, "text", d.Text)
		}
	case "message_delta":
		a.count(e.Usage)
		return a.stop(e.Delta.StopReason, false)
	case "message_stop":
		a.finished, a.ended = true, true
	}
	return nil
}

func (a *assembly) count(u usage) {
	was := a.usage
	a.usage = usage{max(was.Input, u.Input), max(was.CacheWrite, u.CacheWrite), max(was.CacheRead, u.CacheRead), max(was.Output, u.Output)}
	a.reply.Tokens = a.usage.Input + a.usage.CacheWrite + a.usage.CacheRead + a.usage.Output
}

func (a *assembly) startBlock(index int, c content) {
	if c.Type != thinkingBlock && c.Type != redactedBlock && c.Type != callBlock {
		return
	}
	block := &partialBlock{Block: Block{Type: c.Type, At: a.text.Len(), Data: c.Data}, index: index}
	if c.Type == callBlock {
		block.call = &partialCall{ToolCall: ToolCall{ID: c.ID, Name: c.Name}}
		if strings.Trim(string(c.Input), "{ }\"") != "" && string(c.Input) != "null" { // A gateway may send it whole.
			block.call.arguments.Write(c.Input)
		}
		a.calls = append(a.calls, block.call)
	}
	a.blocks = append(a.blocks, block)
	a.size += len(c.Data) + len(c.ID) + len(c.Name) + len(c.Input)
}

func (a *assembly) addContent(index int, c content) {
	a.think(c.Thinking)
	a.tags.write(c.Text)
	a.size += len(c.Text) + len(c.Thinking) + len(c.Signature) + len(c.PartialJSON)
	for _, block := range slices.Backward(a.blocks) {
		if block.index == index {
			block.thinking.WriteString(c.Thinking)
			block.Signature = cmp.Or(c.Signature, block.Signature)
			if block.call != nil {
				block.call.arguments.WriteString(c.PartialJSON)
			}
			return
		}
	}
}

// wholeBlocks leaves out thinking that was cut off before its signature, which no server takes back.
func (a *assembly) wholeBlocks() (blocks []Block) {
	for _, block := range a.blocks {
		if block.Thinking = block.thinking.String(); block.Type != thinkingBlock || block.Signature != "" || !a.reply.CutOff {
			blocks = append(blocks, block.Block)
		}
	}
	return blocks
}
