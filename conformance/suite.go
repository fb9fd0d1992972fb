package conformance

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"time"
)

// Suite is the cases for one hub or one plugin. They run one at a time, in their order.
type Suite struct {
	Name  string
	Cases []Case
	// Play runs one of them. It gives a Skip for one that cannot be run here.
	Play func(context.Context, Case) error
	// Close ends all that the cases have started.
	Close func()
}

// Skip says what a case lacks.
type Skip string

func (s Skip) Error() string { return string(s) }

// Result is what came of a case. It has passed if it has neither a Failure nor a Skip.
type Result struct {
	Suite   string
	Case    Case
	Failure error
	Skip    Skip
	// Note is something that was measured.
	Note string
	Took time.Duration
}

// Run plays the cases whose "RULE name" matches, and closes the suite.
func (s Suite) Run(ctx context.Context, only *regexp.Regexp) iter.Seq[Result] {
	return func(yield func(Result) bool) {
		defer s.Close()
		for _, c := range s.Cases {
			if !only.MatchString(c.String()) {
				continue
			}
			began := time.Now()
			result := Result{Suite: s.Name, Case: c}
			c.note = &result.Note
			result.Failure = safely(func() error { return s.Play(ctx, c) })
			if result.Took = time.Since(began); errors.As(result.Failure, &result.Skip) {
				result.Failure = nil
			}
			if ctx.Err() != nil || !yield(result) {
				return
			}
		}
	}
}

// safely makes a failure of whatever an answer that no case foresaw does to the runner.
func safely(play func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the case could not go on: %v", cause)
		}
	}()
	return play()
}
