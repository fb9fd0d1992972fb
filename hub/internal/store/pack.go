package store

import (
	"errors"
	"sync"

	"github.com/dgraph-io/badger/v4"
	"github.com/klauspost/compress/zstd"
)

// packed marks, in Badger's byte for us, a value that is compressed. Badger maps all that it
// has written into memory, and leaves large values as they are; ours are mostly text.
const packed = 1

var (
	packer = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(256<<10)) // Only an option can fail.
		return e
	})
	unpacker = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil)
		return d
	})
)

// entry gives a write as Badger is to keep it.
func (w write) entry() *badger.Entry {
	if len(w.value) < valueThreshold {
		return badger.NewEntry(w.key, w.value)
	}
	return badger.NewEntry(w.key, packer().EncodeAll(w.value, make([]byte, 0, len(w.value)/2))).WithMeta(packed)
}

// errMoved stands for the empty value, and no error, that Badger gives if it has deleted a file of the value log since the item was found.
var errMoved = errors.New("its value is not in the value log")

func valueOf(item *badger.Item) (value []byte, err error) {
	if item.UserMeta() == shield {
		return nil, nil
	} else if item.UserMeta() != packed {
		return item.ValueCopy(nil)
	}
	err = item.Value(func(kept []byte) (err error) {
		if len(kept) == 0 {
			return errMoved
		}
		value, err = unpacker().DecodeAll(kept, nil)
		return err
	})
	return value, err
}
