package store

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"

	"github.com/dgraph-io/badger/v4"
)

// MaxPiece bounds a piece of an export: what it gathers, and then the largest value that packs into a file of the log.
const MaxPiece = 8 * maxValue

// RefuseUnknown is Open's refusal of another format, for a caller that has yet to touch the folder's surroundings.
func RefuseUnknown(dir string) error {
	if info, err := os.Stat(filepath.Join(dir, "FORMAT")); err == nil && info.Size() > 0 {
		return checkFormat(dir)
	}
	return nil
}

// Export calls begin once its snapshot is taken, and then gives every key with its value, in pieces that each fit a transaction. In a piece,
// each of those follows its length as a uvarint. A piece is valid only during take, which may be as slow as it likes: no writer waits for it.
func (s *Store) Export(begin func() error, take func(piece []byte) error) error {
	const fullCost, fullBytes = 512 << 10, 2 << 20
	s.exports.Add(1)
	defer s.exports.Add(-1)
	return s.View(func(snapshot *Snapshot) error {
		if err := begin(); err != nil {
			return err
		}
		piece, size := []byte(nil), int64(0)
		for item := range snapshot.items(badger.IteratorOptions{}, nil) {
			if size >= fullCost || len(piece) >= fullBytes {
				if err := take(piece); err != nil {
					return err
				}
				piece, size = piece[:0], 0
			}
			value, err := valueOf(item)
			if snapshot.fail(string(item.Key()), err); err != nil {
				return err
			}
			size += cost(item.Key(), nil) + int64(min(len(value), valueThreshold))
			piece = appendField(appendField(piece, item.Key()), value)
		}
		return take(piece)
	})
}

// Import stores a piece of an export.
func (s *Store) Import(piece []byte) error {
	return s.Update(func(tx *Tx) error {
		for len(piece) > 0 {
			var key, value []byte
			key, piece = cutField(piece)
			if value, piece = cutField(piece); value == nil {
				return errors.New("a piece of the store ends within a key or a value")
			}
			tx.set(key, value)
		}
		return nil
	})
}

func appendField(piece, field []byte) []byte {
	return append(binary.AppendUvarint(piece, uint64(len(field))), field...)
}

// cutField gives nil for both if the piece does not start with a whole field.
func cutField(piece []byte) (field, rest []byte) {
	size, n := binary.Uvarint(piece)
	if n <= 0 || size > uint64(len(piece)-n) {
		return nil, nil
	}
	return piece[n:][:size], piece[n:][size:]
}
