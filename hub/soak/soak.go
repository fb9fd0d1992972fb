package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

type soak struct {
	ctx  context.Context
	fail context.CancelCauseFunc
	lan  lan
	hubs []*hub
	// random seeds the generator of each goroutine, so that what one does depends on no other's pace.
	random *rand.Rand
	spare  []int // addresses that no hub has
	tally  tally
	held   *tally // what the last audit has read
}

func newSoak(ctx context.Context) *soak {
	s := &soak{random: rand.New(rand.NewPCG(*seed, 0))}
	s.ctx, s.fail = context.WithCancelCause(ctx)
	http.DefaultTransport = &http.Transport{DialContext: s.dial, ResponseHeaderTimeout: *patience}
	return s
}

func (s *soak) dial(_ context.Context, network, address string) (conn net.Conn, err error) {
	at := slices.IndexFunc(s.hubs, func(h *hub) bool { return h.URL == "http://"+address })
	s.hubs[at].do(func() { conn, err = net.Dial(network, address) })
	return conn, err
}

// run has two laps that differ only in length, so that the end of the second can be compared with that of the first.
func (s *soak) run(dir string) error {
	if err := s.build(dir); err != nil {
		return err
	}
	warmUp := *length / 5
	warm, err := s.lap(warmUp, warmUp/2)
	if err != nil {
		return err
	}
	s.rest(warm)
	end, err := s.lap(*length-warmUp, warmUp/2)
	if err != nil {
		return err
	}
	growth := s.until(func() error { s.rest(end); return grown(warm, end) }) // A dial to an old address may still be under way.
	return errors.Join(growth, s.report(warm, end))
}

func (s *soak) build(dir string) (err error) {
	if s.lan, err = newLAN(); err != nil {
		return err
	}
	for i := range *size {
		h := &hub{name: fmt.Sprintf("hub%02d", i+1), host: i + 1, steady: i%4 == 0, kill: func() {}}
		h.home, h.ledger = filepath.Join(dir, h.name), newLedger()
		if h.machine, err = newMachine(); err != nil {
			return err
		}
		s.hubs = append(s.hubs, h)
	}
	s.spare = []int{101, 102, 103} // So few that a hub soon gets an address which its peers know as another's.
	for i, h := range s.hubs {
		h.peers = slices.Concat(s.hubs[i+1:], s.hubs[:i])
		h.readers = h.peers[:min(2, len(h.peers))]
		if err := cmp.Or(s.lan.plug(h), h.furnish(), h.start(s.fail)); err != nil {
			return err
		}
	}
	return s.introduce()
}

// lap runs the load and the faults, heals everything, and waits until the audit passes.
// It gives what the steady hubs have used in the last stretch of the load.
func (s *soak) lap(length, stretch time.Duration) (usages, error) {
	log.Printf("load and faults for %s", length)
	attending, leave := context.WithCancel(s.ctx)
	busy, stop := context.WithTimeout(s.ctx, length)
	var people, work sync.WaitGroup
	defer people.Wait()
	defer leave()
	defer stop()
	for _, h := range s.hubs {
		people.Go(func() { s.attend(attending, h) })
		random := s.fork()
		work.Go(func() { s.load(busy, h, random) })
	}
	for _, fault := range s.faults() {
		random := s.fork()
		work.Go(func() { s.inflict(busy, fault, random) })
	}
	sleep(busy, length-stretch)
	lowest := usages{}
	s.watch(busy, lowest, true)
	work.Wait()

	healed := time.Now()
	if err := s.until(s.quiet); err != nil {
		return nil, err
	}
	log.Printf("quiet %s after the healing", time.Since(healed).Round(time.Second))
	if err := s.until(s.audit); err != nil {
		return nil, err
	}
	return lowest, context.Cause(s.ctx)
}

func (s *soak) steady() []*hub {
	return slices.DeleteFunc(slices.Clone(s.hubs), func(h *hub) bool { return !h.steady })
}

func (s *soak) fork() *rand.Rand { return rand.New(rand.NewPCG(s.random.Uint64(), 0)) }

// until repeats a check until it passes, and gives its last fault if it never does.
func (s *soak) until(check func() error) error {
	for end := time.Now().Add(*patience); ; sleep(s.ctx, 500*time.Millisecond) {
		if err := check(); err == nil || s.ctx.Err() != nil || time.Now().After(end) {
			return cmp.Or(context.Cause(s.ctx), err)
		}
	}
}

// each asks all hubs side by side, and gives the faults of the first few that have one.
func (s *soak) each(check func(*hub) error) error {
	errs := make([]error, len(s.hubs))
	var all sync.WaitGroup
	for i, h := range s.hubs {
		all.Go(func() {
			if err := check(h); err != nil {
				errs[i] = fmt.Errorf("%s: %w", h.name, err)
			}
		})
	}
	all.Wait()
	errs = slices.DeleteFunc(errs, func(err error) bool { return err == nil })
	return errors.Join(errs[:min(len(errs), 5)]...)
}

func (s *soak) complaints() error { return s.each((*hub).complaint) }

func (s *soak) close() {
	for _, h := range s.hubs {
		h.kill()
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

// upTo is mostly short, and now and then nearly the longest. Its mean is a third of that.
func upTo(random *rand.Rand, longest time.Duration) time.Duration {
	x := random.Float64()
	return time.Duration(x * x * float64(longest))
}
