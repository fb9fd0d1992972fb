// Package backup writes a home into one file, and makes a home of such a file.
// It owns the file's format; what a restore does to the store is up to the owner of each part.
package backup

import (
	"archive/tar"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/plugin"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Format is the version of the file that this build writes.
const Format = 1

// The file is a tar in zstd, with these members in this order.
const (
	labelName   = "hubbub-backup.json" // a Label
	storePrefix = "store/"             // and a number: a piece of the store
	homePrefix  = "home/"              // and a path in the home
	endName     = "end.json"           // Contents
)

const (
	maxRecord = 1 << 20  // of JSON
	maxWindow = 32 << 20 // of zstd, and so of a reader's memory
)

// Label opens a backup. Every later format keeps it, with its first two fields.
type Label struct {
	Format      int       `json:"format"`
	StoreFormat int       `json:"store_format"`
	Hub         string    `json:"hub"`
	Taken       time.Time `json:"taken"`
}

// Contents ends a backup.
type Contents struct {
	Members  int      `json:"members"` // between the Label and this
	Bytes    int64    `json:"bytes"`   // in those, uncompressed
	Warnings []string `json:"warnings,omitempty"`
}

// Summary describes a backup that has been read to its end.
type Summary struct {
	Label
	Contents
}

// kept reports whether a path in the home belongs among a backup's files.
func kept(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	return !foreign(top) && top != config.DataDir && !plugin.Staged(name)
}

// foreign reports whether a name at the top of a home is none of the hub's data. A backup leaves it out, and a restore leaves it alone.
// lost+found is there in a home that is a disk of its own.
func foreign(name string) bool {
	return config.Passing(name) || name == stageDir || name == "lost+found"
}

// source remembers why reading failed, which says nothing against the backup.
type source struct {
	io.Reader
	err error
}

func (s *source) Read(p []byte) (n int, err error) {
	if n, err = s.Reader.Read(p); err != nil && !errors.Is(err, io.EOF) {
		s.err = err
	}
	return n, err
}

// reader is a backup whose Label has been read.
type reader struct {
	Label
	source  *source
	plain   *zstd.Decoder
	members *tar.Reader
}

func open(from io.Reader) (*reader, error) {
	r := &reader{source: &source{Reader: from}}
	// With one goroutine there is nothing to close. Only an option can fail.
	r.plain, _ = zstd.NewReader(r.source, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	r.members = tar.NewReader(r.plain)
	switch first, err := r.members.Next(); {
	case err == nil && first.Name == labelName && r.decode(&r.Label) == nil:
		return r, nil
	case r.source.err != nil:
		return nil, r.source.err
	case err == nil || errors.Is(err, zstd.ErrMagicMismatch) || errors.Is(err, tar.ErrHeader):
		return nil, refusal.Invalid.Errorf("it is not a file that `hubbub backup` has written")
	default:
		return nil, damaged(err)
	}
}

func (r *reader) decode(v any) error {
	return json.NewDecoder(io.LimitReader(r.members, maxRecord)).Decode(v)
}

// known refuses what only a newer build can restore.
func (l Label) known() error {
	if l.Format != Format || l.StoreFormat != store.Format {
		return refusal.Invalid.Errorf("it has format %d with a store of format %d, and this hubbub knows only %d and %d; use a newer hubbub",
			l.Format, l.StoreFormat, Format, store.Format)
	}
	return nil
}

// each hands over the members. Only when it returns is it known whether they were whole.
func (r *reader) each(take func(*tar.Header, io.Reader) error) (Summary, error) {
	contents, err := r.walk(take)
	// The checksum is at the very end, and damage explains any other failure.
	if _, damage := io.Copy(io.Discard, r.plain); r.source.err != nil {
		err = r.source.err
	} else if damage != nil {
		err = damaged(damage)
	}
	return Summary{r.Label, contents}, err
}

func (r *reader) walk(take func(*tar.Header, io.Reader) error) (told Contents, err error) {
	for found := (Contents{}); ; found.Members++ {
		member, err := r.members.Next()
		if err != nil {
			return told, damaged(err)
		} else if member.Name == endName {
			if r.decode(&told) != nil || told.Members != found.Members || told.Bytes != found.Bytes {
				return told, damaged(errors.New("it does not hold what its end counts"))
			}
			return told, nil
		} else if err := take(member, r.members); err != nil {
			return told, err
		}
		found.Bytes += member.Size
	}
}

func damaged(cause error) error {
	return refusal.Invalid.Errorf("it is cut short or damaged (%v); use another backup", cause)
}

// Verify reads a backup to its end.
func Verify(from io.Reader) (Summary, error) {
	r, err := open(from)
	if err != nil {
		return Summary{}, err
	} else if r.Format != Format {
		return Summary{}, r.known()
	}
	return r.each(func(*tar.Header, io.Reader) error { return nil })
}
