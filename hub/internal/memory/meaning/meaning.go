// Package meaning finds texts that are alike in meaning. It follows a journal stream, has the
// embedding model of the settings turn each item into a vector, and owns those records.
package meaning

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/model"
	"github.com/hubbub/hubbub/hub/internal/store"
)

const (
	// maxText is how many characters are embedded. Many models take no more than 512 tokens.
	maxText = 480
	// A turn waits this long for its message's vector. After a failure, those that follow do not ask for a while.
	patience, respite = 3 * time.Second, 30 * time.Second
)

// Source says what to embed.
type Source struct {
	// Stream has an entry for every change to an item, and ID names the item.
	Stream string
	ID     func(entryBody []byte) string
	Load   func(s *store.Snapshot, id string) (item Item, found bool)
}

// Item is what can be found.
type Item struct {
	Text string
	Tags []string
}

// Index is safe for concurrent use. While the settings name no model, it does nothing.
type Index struct {
	store  *store.Store
	config *config.Live
	models *model.Client
	source Source
	log    *slog.Logger

	table atomic.Pointer[table]
	fault atomic.Pointer[fault]
	stop  func()
}

type fault struct {
	error
	at time.Time
}

// Open starts an index in the background. Close it before the store.
func Open(data *store.Store, live *config.Live, models *model.Client, source Source, log *slog.Logger) *Index {
	x := &Index{store: data, config: live, models: models, source: source, log: log}
	x.stop = background.Start(x.run)
	return x
}

// Close stops the index, and waits for it.
func (x *Index) Close() { x.stop() }

// settings gives the model, and the name of the space that its vectors lie in, which is empty if there is none.
func settings(files *config.Config) (m config.Model, space string) {
	if files.Memory.Embeddings == "" {
		return m, ""
	}
	m = files.Models[files.Memory.Embeddings]
	return m, fmt.Sprint(m.Name, " ", m.Model, " ", m.Body["dimensions"])
}

// Fault gives the failure of the last call of the model, if that failed.
func (x *Index) Fault() error {
	if f := x.fault.Load(); f != nil && x.config.Now().Memory.Embeddings != "" {
		return f.error
	}
	return nil
}

func (x *Index) embed(ctx context.Context, m config.Model, texts ...string) ([][]float32, error) {
	for i, text := range texts {
		texts[i] = fmt.Sprintf("%.*s", maxText, text)
	}
	return x.models.Embed(ctx, m, texts)
}

func (x *Index) report(err error) {
	if err == nil {
		x.fault.Store(nil)
	} else if x.fault.Swap(&fault{err, time.Now()}) == nil {
		x.log.Warn("memories are recalled by their words alone until the embedding model answers", "error", err)
	}
}

// Probe embeds a text to look for. It gives nil if there is no model, or that does not answer in time.
func (x *Index) Probe(ctx context.Context, text string) *Probe {
	m, space := settings(x.config.Now())
	t, last := x.table.Load(), x.fault.Load()
	if t == nil || t.space != space || last != nil && time.Since(last.at) < respite {
		return nil
	}
	brief, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	vectors, err := x.embed(brief, m, text)
	if ctx.Err() != nil || errors.Is(err, model.ErrInput) {
		return nil
	} else if x.report(err); err != nil {
		return nil
	}
	return &Probe{x.store, t, quantize(vectors[0])}
}
