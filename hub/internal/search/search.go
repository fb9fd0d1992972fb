// Package search is a full-text index that follows a journal stream. It reads the
// store and owns one folder, all of which it can make again.
package search

import (
	"context"
	"fmt"
	"log/slog"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// InvalidQuery refuses a query that cannot be understood, or is too large.
const InvalidQuery refusal.Code = "INVALID_QUERY"

const defaultLimit = 10

// Source says what to index. Its functions are called from several goroutines,
// outside any transaction.
type Source struct {
	// Stream has an entry for every change to an item, committed with that change.
	Stream string
	// IDs names the items that an entry may have changed.
	IDs func(entryBody []byte) []string
	// Load gives an item as it is now. One that is not found leaves the index.
	// While it fails, so do searches, since their answers could be wrong.
	Load func(id string) (item Item, found bool, err error)
}

// Item is what can be found. Tags are compared exactly, and are no part of the text.
type Item struct {
	Text string
	// Terms stand in for Text in an index that is asked with Like.
	Terms []string
	Tags  []string
}

// Query asks for the items that match Text and have all of Tags.
//
// Text has words, which must all match, "phrases", prefixes*, AND, OR, NOT and
// parentheses. Words joined by punctuation, such as user-service, are a phrase.
type Query struct {
	Text  string
	Tags  []string
	Limit int // 10 unless it is positive
}

// Hit is an item that was found.
type Hit struct {
	ID      string
	Score   float64 // BM25: higher is better
	Snippet string  // about 200 bytes of the text, with matches between >>> and <<<
}

// Index is safe for concurrent use.
type Index struct {
	source   Source
	requests chan request
	keeping  *background.Group
}

// Open starts an index in the background. It may delete anything in dir, and makes
// dir only once there is something to keep. Close the index before the store.
func Open(dir string, data *store.Store, source Source, log *slog.Logger) *Index {
	x := &Index{source: source, requests: make(chan request), keeping: background.NewGroup(context.Background())}
	k := &keeper{dir: dir, data: data, source: source, log: log.With("index", source.Stream)}
	x.keeping.Go(func(ctx context.Context) { k.run(ctx, x.requests) })
	return x
}

// Close saves the index and stops it. Searches then fail with store.ErrClosed.
func (x *Index) Close() { x.keeping.Stop() }

// Search gives the best hits first, and equal ones by ID. It first waits until
// the index has all that was committed before the call.
func (x *Index) Search(ctx context.Context, q Query) ([]Hit, error) {
	wanted, err := parse(q.Text)
	if err != nil {
		return nil, err
	}
	if q.Limit <= 0 {
		q.Limit = defaultLimit
	}
	tags := slices.Clone(q.Tags)
	ranked, err := x.ask(ctx, func(r *ranking) ([]Hit, error) { return r.best(wanted, tags, q.Limit) })
	if err != nil {
		return nil, err
	}
	hits, highlighter := make([]Hit, 0, len(ranked)), newHighlighter(wanted)
	for _, hit := range ranked {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		item, found, err := x.source.Load(hit.ID)
		if err != nil {
			return nil, fmt.Errorf("loading %s for its snippet: %w", hit.ID, err)
		}
		// It may have changed since it was ranked, and tags can be what keeps it from this caller.
		if found && !slices.ContainsFunc(q.Tags, func(tag string) bool { return !slices.Contains(item.Tags, tag) }) {
			hit.Snippet = highlighter.snippet(item.Text)
			hits = append(hits, hit)
		}
	}
	return hits, nil
}

// ask has the keeper rank the items.
func (x *Index) ask(ctx context.Context, rank func(*ranking) ([]Hit, error)) ([]Hit, error) {
	replies := make(chan reply, 1)
	select {
	case x.requests <- request{ctx, rank, replies}:
	case <-x.keeping.Context().Done():
		return nil, store.ErrClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	select {
	case r := <-replies:
		return r.hits, r.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
