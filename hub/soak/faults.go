package main

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"
)

// fault is one kind of harm. All kinds go on side by side.
type fault struct {
	name string
	// longest bounds how long it lasts, and the pause before the next.
	longest time.Duration
	begin   func(*rand.Rand) (heal func() error, err error)
}

func (s *soak) faults() []fault {
	return []fault{
		{"spells of loss", 30 * time.Second, s.lose},
		{"partitions", time.Minute, s.split}, // That outlasts both a connection and what mDNS remembers.
		{"address changes", 12 * time.Second, s.move},
		{"kills", 6 * time.Second, s.crash},
	}
}

// inflict leaves nothing unhealed.
func (s *soak) inflict(busy context.Context, f fault, random *rand.Rand) {
	longest := min(f.longest, *length/3) // So a short soak has several too.
	for more := true; more; more = busy.Err() == nil {
		heal, err := f.begin(random)
		if err == nil {
			s.tally.add(f.name, 1)
			sleep(busy, upTo(random, longest))
			err = heal()
		}
		if err != nil {
			s.fail(err)
		}
		sleep(busy, upTo(random, longest))
	}
}

func (s *soak) lose(random *rand.Rand) (func() error, error) {
	return func() error { return s.lan.drop(loss) }, s.lan.drop(loss, percent(pick(random, []int{2, 5, 10, 30})))
}

// split cuts some hubs off from the rest: one time in three, in one direction only.
func (s *soak) split(random *rand.Rand) (func() error, error) {
	hubs, at := slices.Clone(s.hubs), 1+random.IntN(len(s.hubs)-1)
	random.Shuffle(len(hubs), func(i, j int) { hubs[i], hubs[j] = hubs[j], hubs[i] })
	cuts := []string{between(hubs[:at], hubs[at:]), between(hubs[at:], hubs[:at])}
	return func() error { return s.lan.drop(partition) }, s.lan.drop(partition, cuts[:pick(random, []int{1, 2, 2})]...)
}

func (s *soak) move(random *rand.Rand) (func() error, error) {
	h, to := pick(random, s.hubs), s.spare[0]
	s.spare = append(s.spare[1:], h.host)
	return func() error { return nil }, h.move(to)
}

func (s *soak) crash(random *rand.Rand) (func() error, error) {
	h := pick(random, slices.DeleteFunc(slices.Clone(s.hubs), func(h *hub) bool { return h.steady }))
	h.kill()
	return func() error { return h.start(s.fail) }, nil
}
