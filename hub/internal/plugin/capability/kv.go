package capability

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/contract"
)

const (
	valuePrefix = "kv/"      // space/key → bytes
	usedPrefix  = "kv-used/" // space → what counts against its quota

	maxKey      = 512
	maxValue    = 1 << 20
	maxKeys     = 100_000
	keyOverhead = 64
)

// key gives the store's key for one of the plugin's.
func (s *Session) key(key string) (string, error) {
	switch {
	case s.plugin.Grant().KV == 0:
		return "", s.deny("kv", key, "--kv SIZE")
	case len(key) > maxKey:
		return "", fmt.Errorf("a key has at most %d bytes", maxKey)
	}
	return valuePrefix + s.plugin.Space + "/" + key, nil
}

func (s *Session) get(name string) (value []byte, err error) {
	key, err := s.key(name)
	if err != nil {
		return nil, err
	}
	_, err = s.hub.Store.Get(key, &value)
	return value, err
}

func (s *Session) put(pair *contract.Pair) error {
	key, err := s.key(pair.Name)
	if err != nil {
		return err
	} else if len(pair.Data) > maxValue {
		return fmt.Errorf("a value has at most %s", config.Size(maxValue))
	}
	cost := func(value []byte) int64 {
		if len(value) == 0 {
			return 0
		}
		return int64(keyOverhead + len(pair.Name) + len(value))
	}
	quota := s.plugin.Grant().KV
	return s.hub.Store.Update(func(tx *store.Tx) error {
		var old []byte
		var used int64
		tx.Get(key, &old)
		tx.Get(usedPrefix+s.plugin.Space, &used)
		growth := cost(pair.Data) - cost(old)
		if growth > 0 && used+growth > int64(quota) {
			return fmt.Errorf("%s: over the kv quota of %s; a person can raise it with `hubbub plugin grant %s --kv SIZE`", pair.Name, quota, s.plugin.Name)
		}
		if tx.Put(usedPrefix+s.plugin.Space, used+growth); len(pair.Data) == 0 {
			tx.Delete(key)
		} else {
			tx.Put(key, pair.Data)
		}
		return nil
	})
}

func (s *Session) keys(prefix string) ([]string, error) {
	start, err := s.key(prefix)
	if err != nil {
		return nil, err
	}
	keys, err := s.hub.Store.FirstNames(start, maxKeys+1)
	if len(keys) > maxKeys {
		return nil, fmt.Errorf("over %d keys start with %q; use a longer prefix", maxKeys, prefix)
	}
	for i, rest := range keys {
		keys[i] = prefix + rest
	}
	return keys, err
}

// Erase deletes the values and the event keys of a space that no plugin uses any more.
func (h *Hub) Erase(space string) error {
	var keys []string
	for _, prefix := range []string{valuePrefix + space + "/", seenPrefix + space + "/"} {
		names, err := h.Store.Names(prefix)
		if err != nil {
			return err
		}
		for _, name := range names {
			keys = append(keys, prefix+name)
		}
	}
	for chunk := range slices.Chunk(append(keys, usedPrefix+space, sentPrefix+space), 500) { // By the last two, Spaces finds what is left.
		err := h.Store.Update(func(tx *store.Tx) error {
			for _, key := range chunk {
				tx.Delete(key)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Spaces lists the spaces that have been written to.
func (h *Hub) Spaces() ([]string, error) {
	withValues, valuesErr := h.Store.Names(usedPrefix)
	withEvents, err := h.Store.Names(sentPrefix)
	return append(withValues, withEvents...), errors.Join(valuesErr, err)
}
