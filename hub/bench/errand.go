package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"
)

// errand is one call of a door, with all that must be made for it. After its first failure it does nothing more.
type errand struct {
	*household
	ctx    context.Context
	values map[string]string // the subjects so far
	keep   func(name, value string)
	err    error
}

// errand numbers each past all that a home was filled with.
func (h *household) errand(ctx context.Context) *errand {
	return &errand{household: h, ctx: ctx, values: map[string]string{"n": strconv.FormatInt(1e7+h.errands.Add(1), 10)}}
}

func (e *errand) fail(err error) { e.err = cmp.Or(e.err, err) }

// expand gives each $name a fact of the home, or else a subject, which is made once for the errand.
func (e *errand) expand(text string) string {
	return os.Expand(text, func(name string) string {
		if _, made := e.values[name]; !made && e.facts[name] == "" {
			e.values[name] = e.subject(name)
		}
		return cmp.Or(e.values[name], e.facts[name])
	})
}

// ready makes a call's subjects, and gives what remains to be timed.
func (e *errand) ready(hub *child, c call) func() (reply, error) {
	word, rest, _ := strings.Cut(c.request, " ")
	if word == "hubbub" {
		arguments, input := strings.Fields(rest), e.expand(c.options["stdin"])
		for i := range arguments {
			arguments[i] = e.expand(arguments[i])
		}
		return func() (reply, error) { return e.run(e.ctx, e.home("speaker"), input, arguments...) }
	}
	to, request, header := hub.address, c.request, http.Header{}
	switch name, arguments, _ := strings.Cut(rest, " "); word {
	case "page":
		request = "GET " + rest
	case "tool":
		name, arguments = "tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, name, arguments)
		fallthrough
	case "mcp", "a2a":
		path := map[bool]string{true: "/a2a/" + cmp.Or(c.options["agent"], "rep"), false: "/mcp"}[word == "a2a"]
		to.Token, request = e.facts["coder"], fmt.Sprintf(`POST %s {"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, path, name, arguments)
	}
	for name, value := range c.options {
		if name == http.CanonicalHeaderKey(name) {
			header.Set(name, e.expand(value))
		}
	}
	request, to.Token = e.expand(request), cmp.Or(e.expand(c.options["token"]), to.Token)
	return func() (reply, error) { return exchange(e.ctx, to, request, header, c.options["until"]) }
}

// try gives a call's answer, and the time until its last byte.
func (e *errand) try(hub *child, c call) (reply, time.Duration) {
	send := e.ready(hub, c)
	if e.err != nil {
		return nil, 0
	}
	began := time.Now()
	answer, err := send()
	took := time.Since(began)
	if err == nil && (bytes.Contains(answer, []byte(`"isError":true`)) || bytes.Contains(answer, []byte(`"error":{"code"`))) {
		err = fmt.Errorf("it was refused: %.300s", answer)
	}
	if err != nil {
		e.fail(fmt.Errorf("%s: %w", c.name(), err))
	}
	return answer, took
}

// check is try, for an answer that must have what the call wants.
func (e *errand) check(c call) (reply, time.Duration) {
	answer, took := e.try(e.speaker, c)
	if want := e.expand(c.want); !bytes.Contains(answer, []byte(want)) {
		e.fail(fmt.Errorf("%s: its answer lacks %s: %.300q", c.name(), want, answer))
	}
	return answer, took
}

func (e *errand) must(request, want string) reply {
	answer, _ := e.check(call{request: request, want: want})
	return answer
}

func (e *errand) do(request string) reply { return e.doOn(e.speaker, request) }

func (e *errand) doOn(hub *child, request string) reply {
	answer, _ := e.try(hub, call{request: request})
	return answer
}

func (e *errand) await(request, want string) reply { return e.awaitOn(e.speaker, request, want) }

// awaitOn repeats a request that reads, until its answer has some text.
func (e *errand) awaitOn(hub *child, request, want string) reply {
	const patience = 30 * time.Second
	for began, wait := time.Now(), time.Millisecond; ; wait = min(2*wait, 100*time.Millisecond) {
		answer := e.doOn(hub, request)
		if e.err != nil || bytes.Contains(answer, []byte(want)) {
			return answer
		} else if time.Since(began) > patience {
			e.fail(fmt.Errorf("%s: after %s its answer lacks %s: %.300s", request, patience, want, answer))
		}
		time.Sleep(wait)
	}
}

// exchange sends "METHOD PATH BODY". Given a last text, it leaves a stream at the line that has it.
func exchange(ctx context.Context, to address, text string, header http.Header, last string) (reply, error) {
	method, rest, _ := strings.Cut(text, " ")
	path, body, _ := strings.Cut(rest, " ")
	request, err := http.NewRequestWithContext(ctx, method, to.URL+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + to.Token}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	maps.Copy(request.Header, header)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var answer []byte
	if last != "" && response.StatusCode == http.StatusOK {
		for lines := bufio.NewScanner(response.Body); !bytes.Contains(lines.Bytes(), []byte(last)) && lines.Scan(); {
			answer = append(answer, lines.Bytes()...)
		}
	} else if answer, err = io.ReadAll(response.Body); err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %.300s", response.Status, answer)
	}
	return answer, err
}

// reply is all that a door has answered.
type reply []byte

// field follows names through the first JSON value. Of a list it takes the first item.
func (r reply) field(names ...string) string {
	var value any
	_ = json.NewDecoder(bytes.NewReader(r[max(bytes.IndexAny(r, "{["), 0):])).Decode(&value) // The call that is given nothing fails.
	for _, name := range names {
		if items, _ := value.([]any); len(items) > 0 {
			value = items[0]
		}
		object, _ := value.(map[string]any)
		value = object[name]
	}
	return fmt.Sprint(value)
}
