package store

import (
	"os"
	"path/filepath"
)

// Usage is the store's disk, in bytes.
type Usage struct {
	Used, Free int64
	// Full says that it stores nothing new.
	Full bool
}

// Usage looks at the disk.
func (s *Store) Usage() (u Usage, err error) {
	files, err := os.ReadDir(s.dir)
	if err != nil {
		return u, err
	}
	for _, file := range files {
		u.Used += allocated(filepath.Join(s.dir, file.Name()))
	}
	u.Free, err = freeSpace(s.dir)
	u.Full = s.Room().Err() != nil || u.Free < reserve
	return u, err
}
