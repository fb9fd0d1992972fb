package store

import (
	"crypto/rand"
	"encoding/hex"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// NewID makes a random id for a record.
func NewID() string {
	var id [8]byte
	rand.Read(id[:])
	return hex.EncodeToString(id[:])
}

// Resolve gives the id of the one record under "kind/" whose id starts as typed. If there is none, it names the command that lists them.
func (s *Store) Resolve(kind, typed, listedBy string) (string, error) {
	start := strings.ToLower(typed)
	rest, err := s.FirstNames(kind+"/"+start, 2)
	switch {
	case err != nil:
		return "", err
	case len(rest) == 0 || typed == "":
		return "", refusal.NotFound.Errorf("no %s has an id that starts with %.80q; see `%s`", kind, typed, listedBy)
	case len(rest) > 1:
		return "", refusal.Invalid.Errorf("more than one %s has an id that starts with %q; give more of it", kind, typed)
	}
	return start + rest[0], nil
}
