// Package store keeps what a hub learns: records, and the journal's named,
// append-only streams, which may be pruned. It is the only package that touches Badger.
package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
)

// Format is the version of what this build stores.
const Format = 1

// Values from this size on are compressed. If they stay so large, they go to Badger's value log,
// where no compaction copies them, and they hardly count against the size of a transaction.
const valueThreshold = 4 << 10

const valueLogSize = 32 << 20

// ErrClosed is the answer to work that comes after Close.
var ErrClosed = errors.New("the hub is shutting down")

// Store is an open data folder. It is safe for concurrent use.
type Store struct {
	dir      string
	log      *slog.Logger
	db       *badger.DB
	versions *versions
	changes  chan *change
	stopped  chan struct{}
	exports  atomic.Int32
	writing  sync.Mutex // held for a batch, or to keep the committer from beginning one

	full, ballasted bool // the committer's
	ballasting      sync.WaitGroup
	room            atomic.Pointer[room]
	changed         atomic.Pointer[chan struct{}]

	open   sync.RWMutex // held for reading while anything uses db
	closed bool

	mu   sync.Mutex
	live map[string]*live
}

// Open opens the store in dir, or makes it. The caller must be alone in the folder.
func Open(dir string, log *slog.Logger) (*Store, error) {
	s := &Store{dir: dir, log: log, changes: make(chan *change, maxBatch), stopped: make(chan struct{}), live: map[string]*live{}}
	if err := checkFormat(dir); err != nil {
		return nil, err
	}
	if err := cmp.Or(s.makeRoom(), removeEmptyLogs(dir)); err != nil {
		return nil, err
	}
	// Badger's own defaults make 2 GB of sparse files, and idle at hundreds of megabytes.
	db, err := badger.OpenManaged(badger.DefaultOptions(dir).
		WithSyncWrites(true).
		WithDetectConflicts(false). // There is one writer.
		WithMemTableSize(8 << 20).
		WithValueLogFileSize(valueLogSize).
		WithValueThreshold(valueThreshold).
		WithCompression(options.None).
		WithBlockCacheSize(0).
		WithNumCompactors(2).
		WithMetricsEnabled(false).
		WithLogger(badgerLog{log}))
	if err != nil {
		return nil, fmt.Errorf("opening the store in %s: %w", dir, err)
	}
	s.db, s.versions = db, newVersions(db)
	s.room.Store(newRoom())
	go s.commit()
	return s, nil
}

// Close waits for the work in flight, and releases the folder.
func (s *Store) Close() error {
	s.open.Lock()
	defer s.open.Unlock()
	if s.closed {
		return nil
	}
	s.closed = true
	close(s.changes)
	<-s.stopped
	s.ballasting.Wait()
	if err := s.makeRoom(); err != nil {
		return err // Closing would write. All that was committed is on disk, as after a crash.
	}
	return s.db.Close()
}

// use runs work unless the store is closed, and keeps it open meanwhile.
func (s *Store) use(work func() error) error {
	s.open.RLock()
	defer s.open.RUnlock()
	if s.closed {
		return ErrClosed
	}
	return work()
}

// checkFormat keeps the version outside Badger, so that a newer store is refused untouched.
func checkFormat(dir string) error {
	path := filepath.Join(dir, "FORMAT")
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(text) == 0 { // Empty: the first start was cut short.
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
		return os.WriteFile(path, fmt.Appendln(nil, Format), 0o600)
	}
	if err != nil {
		return err
	}
	if found := strings.TrimSpace(string(text)); found != strconv.Itoa(Format) {
		return fmt.Errorf("the store in %s has format %q, and this hubbub knows only %d; use a newer hubbub", dir, found, Format)
	}
	return nil
}

// removeEmptyLogs clears what a crash leaves between making a log file and
// sizing it. Such a file holds nothing, but Badger refuses to open it.
func removeEmptyLogs(dir string) error {
	files, err := os.ReadDir(dir)
	for _, file := range files {
		if ext := filepath.Ext(file.Name()); ext != ".mem" && ext != ".vlog" {
			continue
		}
		if info, statErr := file.Info(); statErr == nil && info.Size() == 0 {
			err = errors.Join(err, os.Remove(filepath.Join(dir, file.Name())))
		}
	}
	return err
}

type badgerLog struct{ log *slog.Logger }

func (l badgerLog) Errorf(format string, args ...any) {
	l.log.Error("store: " + strings.TrimSpace(fmt.Sprintf(format, args...)))
}

func (l badgerLog) Warningf(format string, args ...any) {
	l.log.Warn("store: " + strings.TrimSpace(fmt.Sprintf(format, args...)))
}
func (badgerLog) Infof(string, ...any)  {}
func (badgerLog) Debugf(string, ...any) {}
