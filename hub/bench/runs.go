package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// runner is an agent that is ready for tasks.
type runner struct {
	// ask has one run, in a new thread unless one is named, and streams its answer to say.
	ask  func(ctx context.Context, thread, task string, say func(string)) error
	stop func() error
	// server is nil for an agent in this process.
	server *child
}

type startRunner func(ctx context.Context, at site, modelURL string) (runner, error)

// checked is a runner whose every answer is compared with the script.
type checked struct {
	runner
	script *script
	begun  atomic.Int64
}

// withRunner makes a trial of some work, and gives it a model in a process of its own.
func withRunner(start startRunner, p pace, work func(context.Context, site, *checked) (sample, error)) trial {
	return func(ctx context.Context, at site) (_ sample, err error) {
		model, err := startChild(ctx, "model", order{Role: "script", Pace: p})
		if err != nil {
			return sample{}, err
		}
		defer func() { err = errors.Join(err, model.stop()) }()
		r, err := start(ctx, at, model.URL)
		if err != nil {
			return sample{}, err
		}
		s, err := work(ctx, at, &checked{runner: r, script: newScript(p)})
		return s, errors.Join(err, r.stop())
	}
}

func (c *checked) run(ctx context.Context, thread string) error {
	n := int(c.begun.Add(1))
	var answer strings.Builder
	if err := c.ask(ctx, thread, fmt.Sprintf(taskFormat, n), func(text string) { answer.WriteString(text) }); err != nil {
		return fmt.Errorf("run %d: %w", n, err)
	}
	if got, want := answer.String(), c.script.answer(n); got != want {
		return fmt.Errorf("run %d streamed %d bytes, %.40q, and not the script's %d, %.40q", n, len(got), got, len(want), want)
	}
	return nil
}

// rate has each caller start one run after another for a time, and at least one.
func (c *checked) rate(ctx context.Context, callers int, length time.Duration) (float64, error) {
	group, ctx := errgroup.WithContext(ctx)
	before, start := c.begun.Load(), time.Now()
	for range callers {
		group.Go(func() (err error) {
			for more := true; more; more = err == nil && time.Since(start) < length {
				err = c.run(ctx, "")
			}
			return err
		})
	}
	err := group.Wait()
	return float64(c.begun.Load()-before) / time.Since(start).Seconds(), err
}

// profiled profiles the process that the agent is in.
func (c *checked) profiled(at site, work func() error) error {
	if c.server == nil {
		return profiled(at.profile, work)
	} else if err := c.server.profile(at); err != nil {
		return err
	}
	return work()
}

// manyRuns times the runs of 32 callers, after a warm-up of a fifth as long.
func manyRuns(start startRunner, length time.Duration) trial {
	const callers = 32
	return withRunner(start, pace{}, func(ctx context.Context, at site, c *checked) (sample, error) {
		rate, err := c.rate(ctx, callers, length/5)
		if err == nil {
			err = c.profiled(at, func() (err error) {
				rate, err = c.rate(ctx, callers, length)
				return err
			})
		}
		return sample{values: map[metric]float64{runRate: rate}}, err
	})
}

// runsTogether gives a hub's peak memory. The pace lets no run end before all are streaming.
func runsTogether(p pace) trial {
	return withRunner(overSSE, p, func(ctx context.Context, at site, c *checked) (sample, error) {
		s := sample{values: map[metric]float64{}}
		err := c.profiled(at, func() error {
			_, err := c.rate(ctx, p.Together, 0)
			return err
		})
		return s, errors.Join(err, s.addMemory([]*child{c.server}))
	})
}

// nextTurn fills threads with so many turns each, and gives the median time of
// some more, which the threads take in turn.
func nextTurn(threads, turns, timed int) trial {
	return withRunner(inChats(true), pace{}, func(ctx context.Context, at site, c *checked) (sample, error) {
		take := func(count int) (times []float64, err error) {
			for i := 0; i < count && err == nil; i++ {
				start := time.Now()
				err = c.run(ctx, fmt.Sprint("thread-", i%threads))
				times = append(times, time.Since(start).Seconds()*1000)
			}
			return times, err
		}
		times, err := take(threads * turns)
		if err == nil {
			err = c.profiled(at, func() (err error) {
				times, err = take(timed)
				return err
			})
		}
		if err != nil {
			return sample{}, err
		}
		return sample{values: map[metric]float64{latency: median(times)}}, nil
	})
}
