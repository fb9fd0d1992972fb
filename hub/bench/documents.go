package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/document"
)

var (
	pushTime    = metric{unit: "ms", lowerIsBetter: true, name: "push"}
	oneUnread   = metric{unit: "ms", lowerIsBetter: true, name: "one unread"}
	manyUnread  = metric{unit: "ms", lowerIsBetter: true, name: "100 unread"}
	searchTime  = metric{unit: "ms", lowerIsBetter: true, name: "search"}
	largeTime   = metric{unit: "ms", lowerIsBetter: true, name: "large"}
	refusalTime = metric{unit: "ms", lowerIsBetter: true, name: "too large"}
)

func documentWork(size func(full, tiny int) int) (all []comparison) {
	timed := size(300, 3)
	for _, stored := range []int{1000, 10_000} {
		work := func(what string) string { return fmt.Sprintf("%d documents, %s", stored, what) }
		all = append(all, comparison{
			beside: "a synced file", ours: library(size(stored, 100), timed), peer: bareFiles(timed),
			goals: []goal{
				{work("push 20 KB"), pushTime, 0.334}, {work("1 unread update"), oneUnread.within(1), 1}, {work("100 unread updates"), manyUnread.within(20), 1},
				{work("search"), searchTime.within(3), 1}, {work("peak memory"), peakSize.within(300), 1},
			},
		})
	}
	return append(all, comparison{ours: largest(size(config.MaxDocument, 100_000)), goals: []goal{
		{"documents of 16 MiB, push and diff", largeTime.within(2000), 1}, {work: "documents past 16 MiB, refusal", metric: refusalTime},
	}})
}

// shelf is a hub with one space, as a coding agent's token sees it. A reader subscribes to APIs, and the writers push.
type shelf struct {
	*child
	ctx     context.Context
	reader  string
	writers []string
}

func openShelf(ctx context.Context, at site) (*shelf, error) {
	c, err := startChild(ctx, "hub", order{Role: "hub", Home: filepath.Join(at.dir, "hub"), Cache: at.cache, Model: "http://127.0.0.1:0"})
	if err != nil {
		return nil, err
	}
	s := &shelf{child: c, ctx: ctx}
	_, err = client.Post[any](ctx, c.api(), "/spaces", api.NewSpace{Name: "bench"})
	for i := range 51 {
		p, registerErr := client.Post[document.Project](ctx, c.api(), "/spaces/bench/projects", document.NewProject{Name: fmt.Sprint("p", i), Type: "development"})
		s.writers, err = append(s.writers, p.ID), errors.Join(err, registerErr)
	}
	s.reader, s.writers = s.writers[0], s.writers[1:]
	token, tokenErr := client.Post[auth.Issued](ctx, c.api(), "/tokens", auth.NewToken{Name: "coder", Reach: auth.Reach{Space: "bench", Projects: []string{auth.EveryProject}}})
	s.Token = token.Secret
	return s, errors.Join(err, tokenErr)
}

// timedPost gives the answer's bytes, and the milliseconds until the last of them. Neither side's JSON is in that.
func timedPost(ctx context.Context, to address, path string, body any, status int) ([]byte, float64, error) {
	text, _ := json.Marshal(body)
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, to.URL+path, bytes.NewReader(text))
	request.Header = http.Header{"Authorization": {"Bearer " + to.Token}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	answer := bytes.NewBuffer(make([]byte, 0, 64<<10))
	began := time.Now()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, 0, err
	}
	defer response.Body.Close()
	answer.Grow(int(max(response.ContentLength, 0)) + bytes.MinRead)
	_, err = io.Copy(answer, response.Body)
	if took := time.Since(began); err == nil && response.StatusCode == status {
		return answer.Bytes(), took.Seconds() * 1000, nil
	}
	return nil, 0, errors.Join(err, fmt.Errorf("%s: %s: %.300s", path, response.Status, answer))
}

func (s *shelf) pushOf(n int, text string) document.Push {
	writer := s.writers[n%len(s.writers)]
	return document.Push{Project: writer, DocID: document.ID(fmt.Sprint(writer, "/api/d", n)), Content: text}
}

func (s *shelf) push(n int, text string) (float64, error) {
	_, took, err := timedPost(s.ctx, s.address, "/api/documents", s.pushOf(n, text), http.StatusOK)
	return took, err
}

// list calls an MCP tool that gives a list, and checks that its blocks and its structured content are as many.
func list[T any](s *shelf, name string, arguments map[string]any) ([]T, float64, error) {
	text, took, err := timedPost(s.ctx, s.address, "/mcp", map[string]any{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": map[string]any{"name": name, "arguments": arguments}}, http.StatusOK)
	var answer struct {
		Result struct {
			Content           []struct{}
			StructuredContent struct{ Result []T }
		}
	}
	if err == nil && (json.Unmarshal(text, &answer) != nil || len(answer.Result.Content) != len(answer.Result.StructuredContent.Result)) {
		err = fmt.Errorf("%s gave %.300s", name, text)
	}
	return answer.Result.StructuredContent.Result, took, err
}

func medianOf(times int, once func(i int) (float64, error)) (float64, error) {
	all := make([]float64, times)
	for i := range all {
		var err error
		if all[i], err = once(i); err != nil {
			return 0, err
		}
	}
	return median(all), nil
}

func (s *shelf) unread(want, times int) (float64, error) {
	return medianOf(times, func(int) (float64, error) {
		updates, took, err := list[document.Update](s, "get_my_updates_with_context", map[string]any{"project_id": s.reader})
		if err == nil && (len(updates) != want || !strings.Contains(*updates[want-1].Diff, "\n+"+editMark) || *updates[0].Content != edited(prose(0))) {
			err = fmt.Errorf("%d updates came, and not the %d that were pushed", len(updates), want)
		}
		return took, err
	})
}

func (s *shelf) search(stored, times int) (float64, error) {
	return medianOf(times, func(i int) (float64, error) {
		query := queryFor(i * 37 % stored)
		hits, took, err := list[document.Hit](s, "search_documents", map[string]any{"project_space_id": "bench", "query": query})
		if err == nil && (len(hits) == 0 || !strings.Contains(hits[0].Snippet, ">>>")) {
			err = fmt.Errorf("%s found nothing", query)
		}
		return took, err
	})
}

// library stores so many documents, and then times each operation, one call at a time.
func library(stored, timed int) trial {
	return func(ctx context.Context, at site) (_ sample, err error) {
		s, err := openShelf(ctx, at)
		if s == nil {
			return sample{}, err
		}
		defer func() { err = errors.Join(err, s.stop()) }()
		var filling errgroup.Group
		filling.SetLimit(2)
		for n := range stored {
			filling.Go(func() error { _, err := s.push(n, prose(n)); return err })
		}
		values := map[metric]float64{}
		note := func(m metric) func(float64, error) {
			return func(value float64, failure error) { values[m], err = value, errors.Join(err, failure) }
		}
		err = errors.Join(err, filling.Wait())
		note(searchTime)(s.search(stored, 1)) // It waits for the index.
		_, subscribeErr := client.Post[any](ctx, s.api(), client.Path("projects", s.reader, "subscriptions"), document.Target{Type: "api"})
		if err = errors.Join(err, subscribeErr, s.profile(at)); err != nil {
			return sample{}, err
		}
		note(searchTime)(s.search(stored, timed))
		for n := range 100 {
			_, pushErr := s.push(n, edited(prose(n)))
			if err = errors.Join(err, pushErr); n == 0 {
				note(oneUnread)(s.unread(1, timed))
			}
		}
		note(manyUnread)(s.unread(100, timed/10+1))
		note(pushTime)(medianOf(timed, func(i int) (float64, error) { return s.push(i%stored, prose(stored+i)) }))
		if peak, unknown := s.peakMemory(); unknown == nil {
			values[peakSize] = peak
		}
		return sample{values: values}, err
	}
}

// largest pushes a second version of a document of the largest size, and fetches its diff.
func largest(size int) trial {
	return func(ctx context.Context, at site) (_ sample, err error) {
		s, err := openShelf(ctx, at)
		if s == nil {
			return sample{}, err
		}
		defer func() { err = errors.Join(err, s.stop()) }()
		var text strings.Builder
		for n := 0; text.Len() < size; n++ {
			text.WriteString(prose(n))
		}
		first := text.String()[:size]
		_, firstErr := s.push(0, first)
		pushed, pushErr := s.push(0, edited(first)[:size])
		began := time.Now()
		changes, diffErr := s.api().Download(ctx, "/documents/"+string(s.pushOf(0, "").DocID)+"/diff")
		took := pushed + time.Since(began).Seconds()*1000
		_, refused, refusalErr := timedPost(ctx, s.address, "/api/documents", s.pushOf(0, strings.Repeat("x", config.MaxDocument+1)), http.StatusRequestEntityTooLarge)
		if diffErr == nil && !bytes.Contains(changes, []byte("+"+editMark)) {
			diffErr = errors.New("the diff lacks the edit")
		}
		return sample{values: map[metric]float64{largeTime: took, refusalTime: refused}}, errors.Join(err, firstErr, pushErr, diffErr, refusalErr)
	}
}
