package api

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// NextCursor is the header that holds the cursor of a list's next page, if there is one.
const NextCursor = "Next-Cursor"

// PageRequest is exported so that huma finds its fields where it is embedded.
type PageRequest struct {
	Cursor uint64 `query:"cursor" doc:"The Next-Cursor of the page before"`
	Limit  int    `query:"limit" default:"100" minimum:"1" maximum:"1000"`
}

type page[T any] struct {
	Next string `header:"Next-Cursor"`
	Body []T
}

// paged adds a GET for a list that can grow.
func paged[T any](r router, at, summary string, list func(auth.Caller, store.Page) ([]T, uint64, error)) {
	register(r, "GET "+at, summary, func(_ context.Context, who auth.Caller, in *PageRequest) (*page[T], error) {
		return pageOf(list(who, store.Page(*in)))
	})
}

func pageOf[T any](items []T, next uint64, err error) (*page[T], error) {
	out := &page[T]{Body: items}
	if next != 0 {
		out.Next = strconv.FormatUint(next, 10)
	}
	return out, err
}

// newestFirst makes pages of a list that its owner holds whole. The cursor is a time, so nothing that comes or goes moves it.
func newestFirst[T any](list func(auth.Caller) ([]T, error), created func(T) time.Time) func(auth.Caller, store.Page) ([]T, uint64, error) {
	at := func(item T) uint64 { return uint64(created(item).UnixNano()) }
	return func(who auth.Caller, wanted store.Page) ([]T, uint64, error) {
		items, err := list(who)
		items = slices.DeleteFunc(items, func(item T) bool { return wanted.Cursor != 0 && at(item) > wanted.Cursor })
		slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(at(b), at(a)) })
		for end := wanted.Limit; end < len(items); end++ {
			if at(items[end]) != at(items[end-1]) { // No cursor could part two of one instant.
				return items[:end], at(items[end]), err
			}
		}
		return items, 0, err
	}
}
