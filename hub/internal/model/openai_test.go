package model

import (
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/config"
)

func TestEmptyIDOnALaterPieceOverwritesNothing(t *testing.T) {
	reply := reads(t, `||f{"x":1}`, `[{"index":0,"id":"first","function":{"name":"f","arguments":"{\"x\""}}]`,
		`[{"index":0,"id":"","function":{"name":"","arguments":":1}"}}]`, stop)
	contains(t, reply.Calls, "{first f")
}

func TestInterleavedCallsStayApart(t *testing.T) {
	reads(t, `||f[1] g[2]`, `[{"index":0,"id":"a","function":{"name":"f"}},{"index":1,"id":"b","function":{"name":"g"}}]`,
		`[{"index":0,"function":{"arguments":"[1]"}}]`, `[{"index":1,"function":{"arguments":"[2]"}}]`, stop)
}

func TestCallsThatAllHaveIndexZeroStayApart(t *testing.T) {
	reads(t, `||f{} g{}`, `[{"index":0,"id":"a","function":{"name":"f","arguments":"{}"}}]`,
		`[{"index":0,"id":"b","function":{"name":"g","arguments":"{"}}]`, `[{"index":0,"function":{"arguments":"}"}}]`, stop)
}

func TestCallsWithNoIndexOrNoIDStayApart(t *testing.T) {
	reads(t, `||f{} g{}`, `[{"id":"a","function":{"name":"f","arguments":"{"}}]`, `[{"function":{"arguments":"}"}}]`, `[{"id":"b","function":{"name":"g"}}]`, stop)
	reads(t, `||f{} g{}`, `[{"index":0,"function":{"name":"f"}}]`, `[{"index":1,"function":{"name":"g"}}]`, stop)
	reads(t, `||f{} g{}`, `[{"function":{"name":"f","arguments":"{"}}]`, `[{"function":{"arguments":"}"}}]`, `[{"function":{"name":"g","arguments":"{}"}}]`, stop)
}

func TestCallWithNoIDAndNoArgumentsDoesNotTakeTheNextOnes(t *testing.T) {
	reads(t, `||list{} delete{"path":"a"}`, `[{"index":0,"function":{"name":"list","arguments":""}}]`,
		`[{"index":0,"function":{"name":"delete","arguments":""}}]`, `[{"index":0,"function":{"name":"delete","arguments":"{\"path\":\"a\"}"}}]`, stop)
}

func finish(reason string) string { return `data: {"choices":[{"finish_reason":"` + reason + `"}]}` }

func TestOnlyAKnownTruncationCutsAReplyOff(t *testing.T) {
	for reason, whole := range map[string]bool{"stop": true, "STOP": true, "tool_calls": true, "eos": true, "eos_token": true, "normal": true, "length": false, "content_filter": false, "model_length": false, "sensitive": false} {
		if reply := reads(t, `Hi||`, `"content":"Hi"`, finish(reason), "data: [DONE]"); reply.CutOff == whole {
			t.Errorf("%s: cut off is %v", reason, reply.CutOff)
		}
	}
	reads(t, `the stream ended before the reply did`, `"content":"Hi"`, finish("null"))
}

func TestAbortedReplyFailsUnlessItCanBeAskedAgain(t *testing.T) {
	const call = `[{"id":"a","function":{"name":"f","arguments":"{}"}}]`
	for _, reason := range []string{"abort", "error", "insufficient_system_resource"} {
		tries(t, named("a", nil), []answer{{status: 200, body: raw(`"content":"Half"`, finish(reason), "data: [DONE]")}, hello}, "(1 requests", "(finish reason: "+reason+")")
		tries(t, named("a", nil), []answer{{status: 200, body: raw(call, finish(reason), "data: [DONE]")}, hello}, "a: Hi (2 requests")
	}
}

func TestDoneBeforeACallsArgumentsMakesNoCall(t *testing.T) {
	reads(t, `the stream ended before the reply did`, `[{"id":"a","function":{"name":"f","arguments":""}}]`, "data: [DONE]")
	reads(t, `||f{}`, `[{"id":"a","function":{"name":"f","arguments":"{}"}}]`, "data: [DONE]")
	reads(t, `||f{}`, `[{"id":"a","function":{"name":"f","arguments":""}}]`, stop, "data: [DONE]")
}

func TestFinishReasonStopLosesNoCall(t *testing.T) {
	reads(t, `||f{}`, `data: {"choices":[{"delta":{"tool_calls":[{"id":"a","function":{"name":"f","arguments":"{}"}}]},"finish_reason":"stop"}]}`)
}

func TestArgumentsMayBeAnObjectOrEmpty(t *testing.T) {
	reads(t, `||f{"x":1} g{}`, `[{"id":"a","function":{"name":"f","arguments":{"x":1}}},{"id":"b","function":{"name":"g","arguments":""}}]`, stop)
}

// The gate gives the model its error, which it can only do if nothing has mended them.
func TestArgumentsCutShortOrRunTogetherAreNeverMended(t *testing.T) {
	reply := reads(t, `||f{"cut": g{"twice":1}{"twice":2}`, `[{"index":0,"id":"a","function":{"name":"f","arguments":"{\"cut\":"}}]`,
		`[{"index":1,"id":"b","function":{"name":"g","arguments":"{\"twice\":1}"}}]`, `[{"index":1,"function":{"arguments":"{\"twice\":2}"}}]`, stop)
	contains(t, sent(t, config.Model{}, Request{Messages: []Message{reply.Message}}), `"arguments":"{}"`, "!cut", "!twice")
}

func TestCallCutOffBeforeItsArgumentsIsNotMade(t *testing.T) {
	reads(t, `||f{}`, `[{"id":"a","function":{"name":"f"}},{"id":"b","function":{"name":"g"}}]`, `data: {"choices":[{"finish_reason":"length"}]}`)
}

func TestThinkingInAnyOfThreeFormsIsNoText(t *testing.T) {
	reads(t, `Hi <think>|abc|`, `"reasoning_content":"a"`, `"reasoning":"b"`, `"content":"\n<thi"`, `"content":"nk>c</th"`, `"content":"ink>\n\nHi <think>"`, stop)
}

func TestThinkingAndSignaturesGoBackOnlyToTheirOwnModel(t *testing.T) {
	reply := reads(t, `|hmm|f{}`, `"reasoning_content":"hmm"`, `[{"id":"a","function":{"name":"f"},"extra_content":{"google":{"thought_signature":"sig"}}}]`, stop)
	reply.Model, reply.ServerModel = "default", "m"
	request := Request{Messages: []Message{reply.Message}}
	contains(t, sent(t, config.Model{Name: "default", Model: "m"}, request), `"reasoning_content":"hmm"`, `"extra_content":{"google":{"thought_signature":"sig"}}`)
	contains(t, sent(t, config.Model{Name: "other", Model: "m"}, request), "!hmm", "!sig")
	contains(t, sent(t, config.Model{Name: "default", Model: "edited"}, request), "!hmm", "!sig")
}

func TestCommentsAndHollowChunksEndNothing(t *testing.T) {
	reads(t, `Hi||`, ": busy", `data: {"choices":[]}`, `data: {"choices":[{}],"usage":null,"error":null}`, `"content":null`, `"content":"Hi"`, "data: [DONE]")
}

func TestUsageAfterTheFinishIsCounted(t *testing.T) {
	if reply := reads(t, `Hi||`, `"content":"Hi"`, stop, `data: {"choices":[],"usage":{"total_tokens":77}}`, "data: [DONE]"); reply.Tokens != 77 {
		t.Errorf("counted %d tokens", reply.Tokens)
	}
}

func TestErrorInsideA200MakesNoCall(t *testing.T) {
	reads(t, `the server failed: no GPU`, `[{"id":"a","function":{"name":"f","arguments":"{}"}}]`, `data: {"error":{"message":"no GPU"}}`, stop)
}

func TestStreamWithNoFinishMakesNoCall(t *testing.T) {
	reads(t, `the stream ended before the reply did`, `[{"id":"a","function":{"name":"f","arguments":"{}"}}]`)
}

func TestChunksThatDifferOnlyInTheirTextAreAllRead(t *testing.T) {
	reads(t, "a好\nébd|c|", `"content":"a"`, `"content":"好"`, `"content":"\n\u00e9"`, `"content":"b","reasoning":"c"`, `"content":""`, `"content":"d"`, stop)
}

func TestAnyFramingOfEventsIsRead(t *testing.T) {
	reads(t, `Hi||`, "event: x\r\ndata:{\"choices\":\r\ndata: [{\"delta\":{\"content\":\"Hi\"}}]}\r\n\r\ndata:\r\n\r\ndata: [DONE]\r\n\r\n")
	long := strings.Repeat("x", 3*fastBuffer)
	reads(t, long+"||", `"content":"`+long+`"`, stop)
}

func TestBodyAddsAndRemovesFields(t *testing.T) {
	contains(t, sent(t, config.Model{Body: object{"enable_thinking": true, "stream_options": nil}}, Request{}), `"enable_thinking":true`, "!stream_options")
	contains(t, sent(t, config.Model{}, Request{}), `"include_usage":true`, "!enable_thinking")
}

func TestNullLeavesAFieldOutOfAnEmbeddingToo(t *testing.T) {
	s, model := &script{answers: []answer{{status: 200, body: `{"data":[{"embedding":[1]}]}`}}}, named("a", nil)
	model.Body = object{"dimensions": 1, "user": nil, "encoding_format": nil}
	_, err := s.client().Embed(t.Context(), *model, []string{"Hi"})
	contains(t, err, "<nil>")
	contains(t, s.bodies, `"dimensions":1`, "!user", "!encoding_format")
}

func BenchmarkTextChunks(b *testing.B) {
	stream := strings.Repeat(raw(`"content":"word "`), 10_000) + raw(stop)
	for b.Loop() {
		_, _ = readStream(strings.NewReader(stream), config.Model{}, silent, func() {})
	}
}
