package search

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// format must change with the files' layout, with how text becomes terms, and with the tags that a Source gives.
const format = 2

const manifestName = "manifest"

// errFiles marks every failure whose cure is to start again from the journal.
var errFiles = errors.New("the search index cannot use its files")

func badFiles(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", errFiles, err)
}

// manifest is all of a saved index but its postings. It has a checksum, and holds
// those of the segments. So nothing is synced: what a crash tears is noticed and rebuilt.
type manifest struct {
	Format   int
	Seq      uint64            // the last entry that was read,
	Hash     []byte            // and its hash
	Stale    []string          // the items that entries up to it changed, and that are yet to be indexed
	IDs      map[uint32]string // by number, for the live ones
	Lengths  []uint32          // in words, by number; 0 for the dead
	Segments []*segment        // oldest first
}

func (c *contents) path(name string) string { return filepath.Join(c.dir, name) }

// load reads what was saved, if anything was.
func (c *contents) load() error {
	data, err := os.ReadFile(c.path(manifestName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return badFiles(err)
	}
	end := len(data) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return badFiles(errors.New("the manifest is damaged"))
	}
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&c.manifest); err != nil || c.Format != format {
		c.Segments = nil
		return badFiles(errors.New("another version of hubbub wrote them"))
	}
	c.onDisk, c.stale = true, map[string]bool{}
	for _, id := range c.Stale {
		c.stale[id] = true
	}
	for number, id := range c.IDs {
		c.numbers[id] = number
		c.words += int(c.Lengths[number])
	}
	for _, s := range c.Segments {
		if s.file, err = os.Open(c.path(s.Name)); err != nil {
			return badFiles(err)
		}
	}
	return c.checkFiles()
}

// checkFiles notices a file that was deleted or cut short. An open one would
// go on working, and leave the rebuilding to the next start.
func (c *contents) checkFiles() error {
	for _, s := range c.Segments {
		if info, err := os.Stat(c.path(s.Name)); err != nil || info.Size() != s.Size {
			return badFiles(cmp.Or(err, fmt.Errorf("%s has the wrong size", s.Name)))
		}
	}
	if !c.onDisk {
		return nil
	}
	_, err := os.Stat(c.path(manifestName))
	return badFiles(err)
}

// writeSegment adds a segment with what fill writes.
func (c *contents) writeSegment(fill func(*segmentWriter) error) error {
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return badFiles(err)
	}
	file, err := os.CreateTemp(c.dir, "segment-")
	if err != nil {
		return badFiles(err)
	}
	s := &segment{Name: filepath.Base(file.Name()), file: file}
	c.Segments = append(c.Segments, s)
	w := &segmentWriter{segment: s, out: bufio.NewWriterSize(file, 256<<10)}
	return cmp.Or(fill(w), w.finish())
}

// save replaces the manifest in one step, and then deletes what it does not name.
func (c *contents) save() error {
	if err := c.spill(); err != nil {
		return err
	}
	c.Format = format
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(&c.manifest); err != nil {
		return err
	}
	data, next := binary.BigEndian.AppendUint32(encoded.Bytes(), crc32.ChecksumIEEE(encoded.Bytes())), c.path("next")
	if err := cmp.Or(os.MkdirAll(c.dir, 0o700), os.WriteFile(next, data, 0o600)); err != nil {
		return badFiles(err)
	}
	if err := os.Rename(next, c.path(manifestName)); err != nil {
		return badFiles(err)
	}
	c.onDisk, c.unsaved, c.spilled = true, false, false

	files, _ := os.ReadDir(c.dir) // What stays behind only takes room, until the next save.
	for _, file := range files {
		if file.Name() != manifestName && !slices.ContainsFunc(c.Segments, func(s *segment) bool { return s.Name == file.Name() }) {
			_ = os.Remove(c.path(file.Name()))
		}
	}
	return nil
}

func (c *contents) closeFiles() {
	for _, s := range c.Segments {
		_ = s.file.Close()
	}
}

// discard deletes what it can. If anything stays in the way, the next save says so.
func (c *contents) discard() {
	c.closeFiles()
	_ = os.RemoveAll(c.dir)
}
