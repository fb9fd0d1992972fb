package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// load is token streaming, the same for either side.
type load struct {
	conversations int
	tokens        int           // in each
	interval      time.Duration // between a conversation's tokens; with none, they go in bulk
	// ends lets each turn end, and be stored and summarized, while others still stream.
	// Otherwise the source holds the ends back, so that only streaming is timed.
	ends bool
}

// carrier takes replies from a model to their readers.
type carrier interface {
	// converse has one conversation to its end.
	converse(ctx context.Context, prompt string, r *reader) error
	// ready is called when every reader is attached, and before the clock starts.
	ready(context.Context) error
	servers() []*child
	stop() error
}

type startCarrier func(ctx context.Context, at site, modelURL string) (carrier, error)

// through times the load from the release of its tokens until every reader has its last.
func (l load) through(start startCarrier) trial {
	return func(ctx context.Context, at site) (_ sample, err error) {
		src := startSource(l)
		defer src.Close()
		c, err := start(ctx, at, src.URL)
		if err != nil {
			return sample{}, err
		}
		defer func() { err = errors.Join(err, c.stop()) }()
		if err := warmUp(ctx, c); err != nil {
			return sample{}, err
		}
		readers, err := stream(ctx, at, src, c)
		if err != nil {
			return sample{}, cmp.Or(context.Cause(ctx), err)
		}
		s := measure(src, readers)
		return s, s.addMemory(c.servers())
	}
}

// warmUp keeps what a server does only once out of the timed part.
func warmUp(ctx context.Context, c carrier) error {
	r := &reader{want: greeting, attached: func() {}, full: func() {}}
	if err := cmp.Or(c.converse(ctx, warmUpPrompt, r), r.complete()); err != nil {
		return fmt.Errorf("warming up: %w", err)
	}
	return nil
}

func stream(ctx context.Context, at site, src *source, c carrier) ([]*reader, error) {
	group, ctx := errgroup.WithContext(ctx)
	readers := make([]*reader, src.conversations)
	attached := make(chan struct{}, len(readers))
	for i := range readers {
		r := &reader{want: src.reply(i), attached: func() { attached <- struct{}{} }, full: src.readerIsFull}
		if readers[i] = r; src.sent != nil {
			r.sent, r.arrivals = src.sent[i], make([]time.Time, 0, src.tokens)
		}
		group.Go(func() error {
			if err := cmp.Or(c.converse(ctx, prompt(i), r), r.complete()); err != nil {
				return fmt.Errorf("conversation %d: %w", i, err)
			}
			return nil
		})
	}
	group.Go(func() error {
		for range readers {
			select {
			case <-attached:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		err := c.ready(ctx)
		for _, server := range c.servers() {
			err = errors.Join(err, server.profile(at))
		}
		src.release()
		return err
	})
	return readers, group.Wait()
}

func measure(src *source, readers []*reader) sample {
	var (
		took      = time.Nanosecond
		tail      int
		latencies []time.Duration
	)
	for _, r := range readers {
		took, tail = max(took, r.finished.Sub(src.start)), tail+r.tail
		latencies = append(latencies, r.latencies(src.start)...)
	}
	total := float64(src.conversations * src.tokens)
	s := sample{values: map[metric]float64{tokenRate: total / took.Seconds()}}
	if share := 100 * float64(tail) / total; share > 1 {
		s.caveats = append(s.caveats, fmt.Sprintf("%.1f%% of the tokens came only with the final message", share))
	}
	if src.interval > 0 {
		s.values[latency] = p99(latencies).Seconds() * 1000
		// That wait is in no token's latency, so it must be told.
		if late := p99(src.lateness()); late > src.interval {
			s.caveats = append(s.caveats, fmt.Sprintf("the source fell behind its pace, by %s at p99", late.Round(time.Millisecond)))
		}
	}
	return s
}

func p99(all []time.Duration) time.Duration {
	slices.Sort(all)
	return all[(len(all)*99+99)/100-1]
}

func (s sample) addMemory(servers []*child) error {
	for _, server := range servers {
		peak, err := server.peakMemory()
		if errors.Is(err, errors.ErrUnsupported) {
			return nil
		} else if err != nil {
			return err
		}
		s.values[peakSize] += peak
	}
	return nil
}
