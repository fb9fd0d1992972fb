package sdk

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/hubbub/hubbub/protocol/contract"
)

type (
	// Request is an HTTP request. The hub adds the secrets that are granted for its origin.
	Request = contract.Request
	// Header is one line of a Request or a Response.
	Header = contract.Header
)

// Response is the answer to a Request, after any redirects.
type Response struct {
	Status  int
	Headers []*Header
	// URL is where the last redirect led.
	URL string
	// Body closes when the call ends, at the latest.
	Body io.ReadCloser
}

// Header gives the first value of a header, whose name may be in any letter case.
func (r *Response) Header(name string) string {
	for _, header := range r.Headers {
		if strings.EqualFold(header.Name, name) {
			return header.Value
		}
	}
	return ""
}

// bounded has the hub keep a context's deadline, since no timer fires in a WASM module that waits for it.
func bounded(ctx context.Context, request *Request) *Request {
	deadline, has := ctx.Deadline()
	left := uint32(min(max(time.Until(deadline).Milliseconds(), 1), math.MaxUint32))
	if !has || request.Timeout != 0 && request.Timeout < left {
		return request
	}
	return &Request{Method: request.Method, Url: request.Url, Headers: request.Headers, Body: request.Body, Timeout: left}
}

// Fetch makes a request under the http capability. Any status is a Response. Past the
// context's deadline, it and the reading of its body fail with context.DeadlineExceeded.
func Fetch(ctx context.Context, request *Request) (*Response, error) {
	reply, err := ask(ctx, &contract.HostCall{Request: &contract.HostCall_Fetch{Fetch: bounded(ctx, request)}})
	if err != nil {
		return nil, err
	}
	head := reply.Response
	return &Response{Status: int(head.Status), Headers: head.Headers, URL: head.Url, Body: &handle{ctx: ctx, id: reply.Handle}}, nil
}

// FetchJSON sends body as JSON, unless it is nil, and decodes the response. A
// status outside 2xx is a *StatusError.
func FetchJSON[Out any](ctx context.Context, method, url string, body any, headers ...*Header) (out Out, err error) {
	request := &Request{Method: method, Url: url, Headers: append([]*Header{{Name: "Accept", Value: "application/json"}}, headers...)}
	if body != nil {
		request.Headers = append(request.Headers, &Header{Name: "Content-Type", Value: "application/json"})
		if request.Body, err = json.Marshal(body); err != nil {
			return out, err
		}
	}
	response, err := Fetch(ctx, request)
	if err != nil {
		return out, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	switch {
	case response.Status/100 != 2:
		return out, &StatusError{response, string(text)}
	case err != nil || len(text) == 0:
		return out, err
	}
	if err := json.Unmarshal(text, &out); err != nil {
		return out, fmt.Errorf("the answer of %s: %w", response.URL, err)
	}
	return out, nil
}

// StatusError is a response that reports a failure.
type StatusError struct {
	*Response
	Text string
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("%s answered %d: %.500s", e.URL, e.Status, strings.TrimSpace(e.Text))
}

// Socket is a WebSocket. It closes when the call ends, at the latest.
type Socket struct{ handle handle }

// Dial opens a ws:// or wss:// URL under the http capability.
func Dial(ctx context.Context, url string, headers ...*Header) (*Socket, error) {
	reply, err := ask(ctx, &contract.HostCall{Request: &contract.HostCall_Dial{Dial: bounded(ctx, &Request{Url: url, Headers: headers})}})
	if err != nil {
		return nil, err
	}
	return &Socket{handle{ctx: ctx, id: reply.Handle}}, nil
}

// Send writes a text message.
func (s *Socket) Send(text []byte) error { return s.send(text, false) }

// SendBinary writes a binary message.
func (s *Socket) SendBinary(data []byte) error { return s.send(data, true) }

func (s *Socket) send(data []byte, binary bool) error {
	_, err := ask(s.handle.ctx, &contract.HostCall{Request: &contract.HostCall_Send{
		Send: &contract.Send{Handle: s.handle.id, Data: data, Binary: binary},
	}})
	return err
}

// Receive waits for the next message that is not empty. After a clean close it gives io.EOF.
func (s *Socket) Receive() ([]byte, error) { return s.handle.next() }

// Close ends the connection.
func (s *Socket) Close() error { return s.handle.Close() }
