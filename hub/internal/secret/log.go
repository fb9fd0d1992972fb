package secret

import (
	"context"
	"log/slog"
	"slices"
	"sync/atomic"
)

// Log keeps tokens and secrets out of the records that it passes on, whoever has quoted them.
type Log struct {
	slog.Handler
	secrets *atomic.Pointer[func() []string]
}

// NewLog knows only the form of a token, until it is told to Hide more.
func NewLog(next slog.Handler) Log {
	l := Log{next, new(atomic.Pointer[func() []string])}
	l.Hide(func() []string { return nil })
	return l
}

// Hide has it ask for the secrets at each record.
func (l Log) Hide(secrets func() []string) { l.secrets.Store(&secrets) }

func (l Log) scrubber() func(string) string {
	known := NewScrubber((*l.secrets.Load())())
	return func(text string) string { return token.ReplaceAllString(known.String(text), mask) }
}

// Handle scrubs the message, and each value that is or has a text.
func (l Log) Handle(ctx context.Context, record slog.Record) error {
	scrub := l.scrubber()
	clean := slog.NewRecord(record.Time, record.Level, scrub(record.Message), record.PC)
	clean.AddAttrs(scrubbed(slices.Collect(record.Attrs), scrub)...)
	return l.Handler.Handle(ctx, clean)
}

// WithAttrs is part of slog.Handler.
func (l Log) WithAttrs(attrs []slog.Attr) slog.Handler {
	return Log{l.Handler.WithAttrs(scrubbed(attrs, l.scrubber())), l.secrets}
}

// WithGroup is part of slog.Handler.
func (l Log) WithGroup(name string) slog.Handler { return Log{l.Handler.WithGroup(name), l.secrets} }

func scrubbed(attrs []slog.Attr, scrub func(string) string) (clean []slog.Attr) {
	for _, attr := range attrs {
		switch value := attr.Value.Resolve(); value.Kind() {
		case slog.KindGroup:
			attr.Value = slog.GroupValue(scrubbed(value.Group(), scrub)...)
		case slog.KindString, slog.KindAny:
			attr.Value = slog.StringValue(scrub(value.String()))
		default:
			attr.Value = value
		}
		clean = append(clean, attr)
	}
	return clean
}
