package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/memory"
)

var firstRecall = metric{unit: "ms", lowerIsBetter: true, name: "first"}

func recallWork(size func(full, tiny int) int, o options) (all []comparison) {
	for _, by := range []string{"words", "words and meaning"} {
		work := "recall among 100000 notes, by " + by
		all = append(all, comparison{ours: manyNotes(size(100_000, 100), size(1000, 5), by != "words"), goals: []goal{
			{work + ", p99", latency.within(20), 1}, {work: work + ", ready after a restart", metric: firstRecall}, {work: work + ", memory after that", metric: peakSize},
		}})
	}
	return append(all, qualityWork(size, o)...)
}

// embedder is an embedding model: the URL of its server, and its name there.
type embedder struct{ url, name string }

// mind is a hub whose agents are asked what they remember.
type mind struct {
	*child
	ctx   context.Context
	order order
}

func openMind(ctx context.Context, at site, modelURL string, e embedder, agents ...string) (*mind, error) {
	settings := strings.TrimSuffix(fmt.Sprintf(hubSettings, "hub", modelURL), "}\n")
	if e.url != "" {
		settings += fmt.Sprintf(", embedder: {url: %q, model: %q}}\nmemory: {embeddings: embedder", e.url, e.name)
	}
	files := fstest.MapFS{"hubbub.yaml": {Data: []byte(settings + "}\n")}}
	for _, name := range agents {
		files["agents/"+name+".yaml"] = &fstest.MapFile{Data: []byte("system_prompt: Help.\n")}
	}
	m := &mind{ctx: ctx, order: order{Role: "hub", Home: filepath.Join(at.dir, "hub"), Cache: at.cache}}
	return m, cmp.Or(os.CopyFS(m.order.Home, files), m.start())
}

func (m *mind) start() (err error) {
	m.child, err = startChild(m.ctx, "hub", m.order)
	return err
}

// embedded waits until every memory has its vector.
func (m *mind) embedded(agent string) error {
	for {
		status, err := client.Get[memory.Status](m.ctx, m.api(), "/agents/"+agent+"/memories/status")
		if err != nil || status.Unembedded == 0 {
			return err
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func (m *mind) search(agent, query string, limit int) ([]memory.Found, error) {
	return client.Get[[]memory.Found](m.ctx, m.api(), fmt.Sprintf("/agents/%s/memories/search?limit=%d&query=%s", agent, limit, url.QueryEscape(query)))
}

// sentence gives some words, as unevenly common as those of real text.
func sentence(seed, stream, words int) (text []string) {
	ranks := rand.NewZipf(rand.New(rand.NewPCG(uint64(seed), uint64(stream))), 1.1, 3, 50_000)
	for range words {
		text = append(text, word(ranks.Uint64()))
	}
	return text
}

// noteOf has 12 to 27 words, and starts with one that only it has.
func noteOf(n int) []string { return append([]string{fmt.Sprint("n", n)}, sentence(n, 1, 11+n%16)...) }

// manyNotes times searches over HTTP, each of 12 words: half of them a note's, which it must find.
func manyNotes(notes, timed int, embeds bool) trial {
	return func(ctx context.Context, at site) (s sample, err error) {
		var e embedder
		if embeds {
			server := httptest.NewServer(http.HandlerFunc(embedByHashes))
			defer server.Close()
			e = embedder{server.URL, "hashes"}
		}
		m, err := openMind(ctx, at, "http://127.0.0.1:0", e, "main")
		if err != nil {
			return s, err
		}
		defer func() { err = errors.Join(err, m.stop()) }()
		var writers errgroup.Group
		writers.SetLimit(64)
		for n := range notes {
			writers.Go(func() error {
				_, err := client.Post[struct{}](ctx, m.api(), "/agents/main/memories", memory.Draft{Text: strings.Join(noteOf(n), " ")})
				return err
			})
		}
		recall := func(i int) (float64, error) {
			n, began := i*7919%notes, time.Now()
			found, err := m.search("main", strings.Join(append(noteOf(n)[:6], sentence(i, 2, 6)...), " "), 8)
			took := time.Since(began).Seconds() * 1000
			if !slices.ContainsFunc(found, func(f memory.Found) bool { return f.Text == strings.Join(noteOf(n), " ") }) {
				err = errors.Join(err, fmt.Errorf("note %d was not recalled", n))
			}
			return took, err
		}
		ready := func() error {
			err := m.embedded("main")
			_, recallErr := recall(0)
			return cmp.Or(err, recallErr)
		}
		if err := cmp.Or(writers.Wait(), ready(), m.stop()); err != nil {
			return s, errors.Join(err, m.start())
		}
		began := time.Now()
		if err := m.start(); err != nil {
			return s, err
		}
		err = ready()
		s.values = map[metric]float64{firstRecall: time.Since(began).Seconds() * 1000}
		times := make([]float64, timed)
		for i, err := 0, cmp.Or(err, m.profile(at)); i < timed; i++ {
			if err == nil {
				times[i], err = recall(i + 1)
			}
			if err != nil {
				return s, err
			}
		}
		slices.Sort(times)
		s.values[latency] = times[timed*99/100]
		return s, s.addMemory([]*child{m.child})
	}
}

// embedByHashes stands in for a model that takes no time: each word adds its own 384 signs to its text's vector, a rare word several times.
func embedByHashes(w http.ResponseWriter, r *http.Request) {
	var asked struct{ Input []string }
	_ = json.NewDecoder(r.Body).Decode(&asked) // The hub fails for an answer with too few.
	var data []map[string]any
	for i, text := range asked.Input {
		var vector [384]int
		for _, word := range slices.Compact(slices.Sorted(strings.FieldsSeq(text))) {
			hash := fnv.New64()
			hash.Write([]byte(word))
			random, weight := rand.NewPCG(hash.Sum64(), 0), 1
			if word[0] == 'n' {
				weight = 3
			}
			for part := range slices.Chunk(vector[:], 64) {
				signs := random.Uint64()
				for d := range part {
					part[d] += weight * (int(signs>>d&1)*2 - 1)
				}
			}
		}
		data = append(data, map[string]any{"index": i, "embedding": vector})
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
}
