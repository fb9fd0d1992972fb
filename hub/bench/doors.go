package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// The sizes of homes, where the usual one's is 1.
const smallScale, tinyScale = 0.1, 0.01

// The targets, in ms and MB.
const (
	commandTarget, serveTarget      = 30, 60
	anonymousTarget, residentTarget = 20, 40
)

// survey takes each figure on a small home and a large one in turn, so that a change in the machine's load falls on both.
// A quick one has a single tiny home, which stands for both.
type survey struct {
	options
	homes []*household
	rows  []doorRow
}

func timeDoors(ctx context.Context, o options, scratch string) (err error) {
	table, err := parseCalls(doorTable)
	if err != nil {
		return err
	}
	e, err := openEstate(ctx, o, scratch)
	if err != nil {
		return err
	}
	defer e.model.Close()
	s, scales := survey{options: o}, []float64{smallScale, o.scale}
	if o.quick {
		s.runs, scales = 1, []float64{tinyScale}
	}
	s.homes = make([]*household, len(scales))
	var settling errgroup.Group
	for i, scale := range scales {
		settling.Go(func() (err error) { s.homes[i], err = e.settle(ctx, scale); return err })
	}
	defer func() {
		for _, h := range s.homes {
			if h != nil {
				err = errors.Join(err, h.close())
			}
		}
	}()
	if err := settling.Wait(); err != nil {
		return err
	}
	doors, err := s.homes[0].inventory(ctx, table)
	if err = cmp.Or(err, audit(doors, table)); err != nil {
		return err
	}
	err = s.timeStart(ctx)
	if err == nil {
		err = s.timeCalls(ctx, table)
	}
	if len(s.rows) == 0 {
		return cmp.Or(err, o.nothingChosen())
	}
	report := newDoorReport(ends(scales), s.rows, table)
	if o.json {
		return errors.Join(err, printJSON(os.Stdout, report))
	}
	return errors.Join(err, report.print(os.Stdout))
}

// inTurn gives each home's median. A first round warms up, unless the run is quick.
func (s *survey) inTurn(once func(home int) (float64, error)) (medians [2]float64, err error) {
	values := make([][]float64, len(s.homes))
	first := -1
	if s.quick {
		first = 0
	}
	for round := first; round < s.runs; round++ {
		for home := range s.homes {
			value, err := once(home)
			if err != nil {
				return medians, err
			} else if round >= 0 {
				values[home] = append(values[home], value)
			}
		}
	}
	both := ends(values)
	return [2]float64{median(both[0]), median(both[1])}, nil
}

func ends[T any](all []T) [2]T { return [2]T{all[0], all[len(all)-1]} }

// timeStart restarts the hubs, and reads their memory once they are idle.
func (s *survey) timeStart(ctx context.Context) error {
	if !s.chooses("hubbub serve") {
		return nil
	}
	times, err := s.inTurn(func(home int) (_ float64, err error) {
		h := s.homes[home]
		if err := h.stopHub(); err != nil {
			return 0, err
		}
		began := time.Now()
		h.speaker, err = h.serve(ctx, h.home("speaker"))
		return time.Since(began).Seconds() * 1000, err
	})
	if err != nil {
		return err
	}
	s.rows = append(s.rows, newDoorRow("serve", "hubbub serve, until healthy", "ms", times, serveTarget))
	ran, err := s.awaitIdle(ctx)
	if err != nil {
		return err
	}
	s.rows = append(s.rows, newDoorRow("serve", "hubbub serve, CPU until idle", "ms", ran, 0))
	for _, m := range []struct {
		name, field string
		target      float64
	}{{"anonymous", "RssAnon", anonymousTarget}, {"resident", "VmRSS", residentTarget}} {
		sizes, err := s.inTurn(func(home int) (float64, error) { return s.homes[home].speaker.memory(m.field) })
		if err != nil {
			return err
		}
		s.rows = append(s.rows, newDoorRow("serve", "hubbub serve, idle "+m.name+" memory", "MB", sizes, m.target))
	}
	return nil
}

// awaitIdle waits until each hub has its peer back and nothing to do, and gives the ms that it has run.
func (s *survey) awaitIdle(ctx context.Context) ([2]float64, error) {
	var all []float64
	for _, h := range s.homes {
		e := h.errand(ctx)
		e.await("GET /api/peers", `"online":true`)
		ran, err := h.speaker.cpuUntilIdle()
		if err := cmp.Or(e.err, err); err != nil {
			return [2]float64{}, err
		}
		all = append(all, ran.Seconds()*1000)
	}
	return ends(all), nil
}

// timeCalls goes on past a door that fails.
func (s *survey) timeCalls(ctx context.Context, table []call) (err error) {
	if _, err := s.awaitIdle(ctx); err != nil {
		return err
	}
	for _, c := range slices.DeleteFunc(slices.Clone(table), func(c call) bool { return c.leftOut() || !s.chooses(c.name()) }) {
		sizes := make([]int, len(s.homes))
		times, failure := s.inTurn(func(home int) (float64, error) {
			e := s.homes[home].errand(ctx)
			if c.options["hub"] == "stopped" {
				e.fail(e.stopHub())
			} else if e.speaker == nil {
				return 0, fmt.Errorf("%s needs the hub, so it must come before the calls that stop it", c.name())
			}
			answer, took := e.check(c)
			sizes[home] = len(answer)
			return took.Seconds() * 1000, e.err
		})
		if err = errors.Join(err, failure); ctx.Err() != nil {
			break
		} else if failure == nil {
			r := newDoorRow(c.kind(), c.name(), "ms", times, map[string]float64{"command": commandTarget}[c.kind()])
			r.SmallBytes, r.LargeBytes = sizes[0], sizes[len(sizes)-1]
			s.rows = append(s.rows, r)
		}
	}
	return err
}
