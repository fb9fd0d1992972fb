// Command bench runs Hubbub and a peer on the same work, checks both results,
// and prints medians and ratios. A missed target is only reported; a wrong
// result fails the command.
//
// With --doors it times every door of the built program, on a small home and on
// a large one. With --saturate it finds the loads past which one hub does no more.
//
// It is a module of its own, so that the peers stay out of the hub's go.mod.
// Stores are made in the temporary folder, which must be on a real disk for a
// sync to cost anything.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/hubbub/hubbub/hub"
)

type options struct {
	only, profiles string
	split          string
	embedder       embedder
	runs           int
	quick, json    bool

	doors, saturate bool
	program, homes  string
	scale           float64
}

func main() {
	hub.RunChild()
	command := run
	if slices.Equal(os.Args[1:], []string{childArgument}) {
		command = runChild
	}
	if err := command(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	var o options
	flag.StringVar(&o.only, "only", "", "run only the work whose name has this `substring`")
	flag.StringVar(&o.profiles, "profile", "", "write each server's CPU and heap profiles to this `folder`")
	flag.IntVar(&o.runs, "runs", 3, "how often each side does the work")
	flag.BoolVar(&o.quick, "quick", false, "use tiny sizes, which check the results but measure nothing")
	flag.BoolVar(&o.json, "json", false, "print the result as JSON")
	flag.StringVar(&o.split, "split", "test", "which questions measure recall: test, or dev while tuning it")
	flag.StringVar(&o.embedder.url, "embeddings", "", "also measure recall with the embedding server at this `URL`")
	flag.StringVar(&o.embedder.name, "embedding-model", "default", "the `name` by which that server knows its model")
	flag.BoolVar(&o.doors, "doors", false, "time every command, operation, tool and page, on a small home and a large one")
	flag.BoolVar(&o.saturate, "saturate", false, "double each of the main loads until one hub does no more")
	flag.StringVar(&o.program, "program", "", "for those two: the hubbub `executable`, by default built from this source")
	flag.StringVar(&o.homes, "homes", "", "for those two: keep the filled homes in this `folder`, and reuse those that it has")
	flag.Float64Var(&o.scale, "scale", 10, "for --doors: the large home is so many `times` the usual one")
	flag.Parse()

	work := compare
	switch {
	case flag.NArg() > 0:
		return fmt.Errorf("unknown argument %q; choose work with --only", flag.Arg(0))
	case o.runs < 1:
		return errors.New("--runs must be at least 1")
	case o.scale <= smallScale:
		return fmt.Errorf("--scale must be over %g, which is the small home's", smallScale)
	case o.doors && o.saturate:
		return errors.New("choose one of --doors and --saturate")
	case o.doors:
		work = timeDoors
	case o.saturate:
		work = saturate
	}
	scratch, err := os.MkdirTemp("", "hubbub-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	// To die of one of these, as at a closed pipe, would leave hubs running.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGPIPE)
	defer stop()
	return work(ctx, o, scratch)
}

func compare(ctx context.Context, o options, scratch string) (err error) {
	chosen := slices.DeleteFunc(comparisons(o), func(c comparison) bool { return !c.matches(o.only) })
	if len(chosen) == 0 {
		return o.nothingChosen()
	}
	rows := []row{}
	for _, c := range chosen {
		measured, failure := c.run(ctx, o, scratch)
		rows, err = append(rows, measured...), errors.Join(err, failure)
		if ctx.Err() != nil {
			break
		}
	}
	if o.json {
		return errors.Join(err, printJSON(os.Stdout, rows))
	}
	return errors.Join(err, printTable(os.Stdout, rows))
}

func (o options) chooses(name string) bool {
	return strings.Contains(strings.ToLower(name), strings.ToLower(o.only))
}

func (o options) nothingChosen() error {
	return fmt.Errorf("no work has %q in its name; --quick lists it all", o.only)
}
