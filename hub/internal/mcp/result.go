package mcp

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"net/http"
	"reflect"
	"sync"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/segmentio/encoding/json"

	"github.com/hubbub/hubbub/hub/internal/api"
)

// exchange is one HTTP request and its response. The SDK scans a result's JSON five times, which for
// megabytes of documents is nearly all of the cost. So it is given a stand-in, which Write replaces.
type exchange struct {
	http.ResponseWriter
	// ctx is the request's own, which ends when its client leaves or its token is revoked.
	ctx      context.Context
	calls    atomic.Int32
	answered atomic.Bool

	mu      sync.Mutex
	results map[string]any // by stand-in; a batch has several
}

type exchangeKey struct{}

func exchangeOf(ctx context.Context) *exchange { return ctx.Value(exchangeKey{}).(*exchange) }

const standIn = `"content":[{"type":"text","text":"`

// result gives the stand-in for a value.
func (x *exchange) result(out any) *sdk.CallToolResult {
	x.mu.Lock()
	defer x.mu.Unlock()
	name := rand.Text()
	x.results[name] = out
	return text(name)
}

func text(s string) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: s}}}
}

func refused(err error) *sdk.CallToolResult {
	result := text(string(encode(api.ErrorOf(err))))
	result.IsError = true
	return result
}

func encode(v any) []byte {
	encoded, _ := json.Append(nil, v, json.SortMapKeys) // It is plain data.
	return encoded
}

func (x *exchange) Unwrap() http.ResponseWriter { return x.ResponseWriter }

// Write gets a whole message from the SDK.
func (x *exchange) Write(message []byte) (int, error) {
	x.answered.Store(true)
	x.mu.Lock()
	defer x.mu.Unlock()
	w, rest := buffers.Get().(*bufio.Writer), message
	defer buffers.Put(w)
	defer w.Reset(nil)
	for w.Reset(x.ResponseWriter); len(x.results) > 0; {
		before, after, _ := bytes.Cut(rest, []byte(standIn))
		name, after, found := bytes.Cut(after, []byte(`"}]`))
		if !found {
			break
		} else if out, ours := x.results[string(name)]; ours {
			_, _ = w.Write(before)
			writeResult(w, out)
		} else {
			_, _ = w.Write(rest[:len(rest)-len(after)])
		}
		rest = after
	}
	_, _ = w.Write(rest)
	return len(message), w.Flush() // It has kept the first failure.
}

var (
	buffers   = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, 128<<10) }}
	scratches = sync.Pool{New: func() any { return new([]byte) }}
)

// writeResult gives a value as JSON in one block. A list gets a block for each element, and is also given whole.
func writeResult(w *bufio.Writer, out any) {
	list, isList := reflect.ValueOf(out), reflect.TypeOf(out).Kind() == reflect.Slice
	if !isList {
		list = reflect.ValueOf([]any{out})
	}
	scratch := scratches.Get().(*[]byte)
	defer scratches.Put(scratch)
	elements := (*scratch)[:0]
	_, _ = w.WriteString(`"content":[`)
	for i := range list.Len() {
		if i > 0 {
			elements, _ = append(elements, ','), w.WriteByte(',')
		}
		start := len(elements)
		elements, _ = json.Append(elements, list.Index(i).Interface(), json.SortMapKeys) // It is plain data.
		_, _ = w.WriteString(`{"type":"text","text":"`)
		escape(w, elements[start:], `"\`) // JSON has no control characters.
		_, _ = w.WriteString(`"}`)
	}
	if _ = w.WriteByte(']'); isList {
		_, _ = w.WriteString(`,"structuredContent":{"result":[`)
		_, _ = w.Write(elements)
		_, _ = w.WriteString("]}")
	}
	*scratch = elements
}

// escape writes a text with a backslash before each of some bytes. It seeks one at a time, which a processor does in long strides.
func escape(w *bufio.Writer, text []byte, special string) {
	if special == "" {
		_, _ = w.Write(text)
		return
	}
	for at := bytes.IndexByte(text, special[0]); at >= 0; at = bytes.IndexByte(text, special[0]) {
		escape(w, text[:at], special[1:])
		_, _ = w.WriteByte('\\'), w.WriteByte(special[0])
		text = text[at+1:]
	}
	escape(w, text, special[1:])
}
