package model

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/config"
)

var claude = config.Model{API: config.Anthropic, Name: "claude", Model: "c"}

func begin(index int, fields string) string {
	return fmt.Sprintf("event: content_block_start\ndata: {\"type\":\"content_block_start\",\"index\":%d,\"content_block\":{%s}}", index, fields)
}

func piece(index int, fields string) string {
	return fmt.Sprintf(`data: {"type":"content_block_delta","index":%d,"delta":{%s}}`, index, fields)
}

func end(reason string) string {
	return `data: {"type":"message_delta","delta":{"stop_reason":"` + reason + `"},"usage":{"input_tokens":null,"output_tokens":4000}}` + "\n\n" + `data: {"type":"message_stop"}`
}

const (
	opening    = `data: {"type":"message_start","message":{"usage":{"input_tokens":1,"cache_creation_input_tokens":20,"cache_read_input_tokens":300,"output_tokens":2}}}`
	overloaded = `data: {"type":"error","error":{"type":"overloaded_error","message":"Busy"}}`
)

var interleaved = raw(opening, `data: {"type":"ping"}`,
	begin(0, `"type":"thinking","thinking":"","signature":""`), piece(0, `"type":"thinking_delta","thinking":" a<"`),
	piece(0, `"type":"thinking_delta","thinking":"b\n"`), piece(0, `"type":"signature_delta","signature":"S1"`),
	begin(1, `"type":"redacted_thinking","data":"R"`),
	begin(2, `"type":"text","text":""`), piece(2, `"type":"text_delta","text":"On"`), piece(2, `"type":"text_delta","text":"e."`),
	begin(3, `"type":"tool_use","id":"a","name":"f","input":{}`), piece(3, `"type":"input_json_delta","partial_json":"{\"x\""`), piece(3, `"type":"input_json_delta","partial_json":":1}"`),
	begin(4, `"type":"thinking","thinking":""`), piece(4, `"type":"signature_delta","signature":"S2"`),
	begin(5, `"type":"text","text":""`), piece(5, `"type":"text_delta","text":"Two."`),
	begin(6, `"type":"tool_use","id":"b","name":"g","input":{}`), `data: {"type":"yet_to_be_invented"}`,
	begin(7, `"type":"server_tool_use","id":"c","name":"h"`), piece(7, `"type":"input_json_delta","partial_json":"{}"`), end("tool_use"))

func TestSignedThinkingGoesBackUnchangedAndInOrder(t *testing.T) {
	reply, got := read(t, claude, interleaved)
	contains(t, got, "One.Two.| a<b\n|f{\"x\":1} g{}")
	reply.Model, reply.ServerModel = claude.Name, claude.Model
	request := Request{Tools: []Tool{{Name: "f"}}, Messages: []Message{
		{Role: System, Text: "Rules"}, {Role: User, Text: "Go"}, reply.Message, {Role: ToolRole, CallID: "a", Text: "1"}, {Role: ToolRole, CallID: "b"},
	}}
	contains(t, sent(t, claude, request), `"system":[{"text":"Rules","type":"text"}]`, "!tool_choice",
		`{"role":"assistant","content":[{"signature":"S1","thinking":" a\u003cb\n","type":"thinking"},{"data":"R","type":"redacted_thinking"},`+
			`{"text":"One.","type":"text"},{"id":"a","input":{"x":1},"name":"f","type":"tool_use"},{"signature":"S2","thinking":"","type":"thinking"},`+
			`{"text":"Two.","type":"text"},{"id":"b","input":{},"name":"g","type":"tool_use"}]},`+
			`{"role":"user","content":[{"content":"1","tool_use_id":"a","type":"tool_result"},{"tool_use_id":"b","type":"tool_result"}]}]`)
	for _, other := range []config.Model{{API: config.Anthropic, Name: "other", Model: "c"}, {Name: claude.Name, Model: claude.Model}} {
		contains(t, sent(t, other, request), "One.Two.", "!thinking", "!S1")
	}
}

func TestCachedTokensAreCountedOnce(t *testing.T) {
	if reply, _ := read(t, claude, interleaved); reply.Tokens != 4321 {
		t.Errorf("counted %d tokens", reply.Tokens)
	}
	if reply, _ := read(t, claude, raw(opening, piece(0, `"text":"`+strings.Repeat("word", 1000)+`"`))); reply.Tokens != 1323 {
		t.Errorf("counted %d tokens of a reply that broke off", reply.Tokens)
	}
}

func TestReplyThatStoppedEarlyNeverPassesForWhole(t *testing.T) {
	call := begin(1, `"type":"tool_use","id":"a","name":"f","input":{}`)
	for ending, want := range map[string]string{
		end("end_turn"):                      "Hi||f{} false",
		end("max_tokens"):                    "Hi|| true",
		end("model_context_window_exceeded"): "Hi|| true",
		end("pause_turn"):                    "Hi|| true",
		end("refusal"):                       "declined to answer",
		overloaded:                           "the server failed: Busy",
		": nothing more":                     "the stream ended before the reply did",
	} {
		reply, got := read(t, claude, raw(opening, piece(0, `"text":"Hi"`), call, ending))
		contains(t, fmt.Sprint(got, " ", reply.CutOff), want)
	}
	if reply, _ := read(t, claude, raw(begin(0, `"type":"thinking","thinking":"hm"`), end("max_tokens"))); reply.Blocks != nil {
		t.Errorf("unsigned thinking is kept for replay: %+v", reply.Blocks)
	}
}

func TestInputThatComesWholeIsKept(t *testing.T) {
	_, got := read(t, claude, raw(begin(0, `"type":"tool_use","id":"a","name":"f","input":{"x":1}`), end("tool_use")))
	contains(t, got, `f{"x":1}`)
}

func TestAnotherModelsHistoryIsFittedToTheRules(t *testing.T) {
	call, result := Message{Role: Assistant, Text: "\n", Calls: []ToolCall{{ID: "fn.f:0", Name: "my f", Arguments: "[1]"}}}, Message{Role: ToolRole, CallID: "fn.f:0", Text: "r"}
	body := sent(t, claude, Request{Messages: []Message{{Role: System, Text: " "}, call, result, call, result, {Role: Assistant}, {Role: User, Text: "On"}}})
	contains(t, body, "!system", `"tool_choice":{"type":"none"},"tools":[{"input_schema":{"type":"object"},"name":"my_f"}]`,
		`"messages":[{"role":"user","content":[{"text":"(no text)","type":"text"}]},`+
			`{"role":"assistant","content":[{"id":"fn_f_0","input":{},"name":"my_f","type":"tool_use"}]},`+
			`{"role":"user","content":[{"content":"r","tool_use_id":"fn_f_0","type":"tool_result"}]},`+
			`{"role":"assistant","content":[{"id":"fn_f_0_1","input":{},"name":"my_f","type":"tool_use"}]},`+
			`{"role":"user","content":[{"content":"r","tool_use_id":"fn_f_0_1","type":"tool_result"},{"text":"On","type":"text"}]}]`)
}

func TestOneToolsSchemaDoesNotCostTheRequest(t *testing.T) {
	tools := []Tool{{Name: "f", Parameters: json.RawMessage(`{"anyOf":[{"required":["z"]}],"properties":{"z":{},"a":{}}}`)}}
	contains(t, sent(t, claude, Request{Tools: tools}), `"input_schema":{"properties":{"z":{},"a":{}},"type":"object"}`)
}

func TestMaxTokensIsAlwaysSent(t *testing.T) {
	contains(t, sent(t, claude, Request{}), `"max_tokens":16384`, "!tools", "!stream_options")
	contains(t, sent(t, config.Model{API: config.Anthropic, Body: object{"max_tokens": 9}}, Request{}), `"max_tokens":9`)
}

func FuzzMessagesStreamCanBeSentBack(f *testing.F) {
	f.Add(interleaved)
	f.Add(raw(opening, piece(0, `"text":"<think>a</think>b<"`), begin(1, `"type":"tool_use"`), end("max_tokens")))
	f.Fuzz(func(t *testing.T, stream string) {
		var said, thought string
		reply, err := readStream(strings.NewReader(stream), claude, Request{Say: func(s string) { said += s }, Think: func(s string) { thought += s }}, func() {})
		if err != nil {
			return
		}
		if reply.Text != said || reply.Thinking != thought {
			t.Fatalf("streamed %q and %q, and replied %+v", said, thought, reply)
		}
		reply.Model, reply.ServerModel = claude.Name, claude.Model
		var body struct{ Messages []turn }
		_ = json.Unmarshal([]byte(sent(t, claude, Request{Messages: []Message{reply.Message}})), &body)
		ids := map[any]bool{}
		for _, turn := range body.Messages {
			for _, block := range turn.Content {
				if text, isText := block["text"].(string); isText && strings.TrimSpace(text) == "" {
					t.Fatalf("a blank text in %+v", body)
				} else if block["type"] == callBlock {
					ids[block["id"]] = true
				}
			}
		}
		if len(ids) != len(reply.Calls) {
			t.Fatalf("%+v is sent as %+v", reply.Calls, body)
		}
	})
}
