package auth

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
)

const secretsKey = "secrets" // name → secret

// The sizes of a secret. A shorter one could not be told from ordinary text.
const (
	minSecret = 4
	MaxSecret = 16 << 10
)

// Secrets keeps the keys to other services. No operation gives one back.
type Secrets struct {
	store *store.Store
	all   atomic.Pointer[map[string]secret]
}

// Secret is all that people see of one.
type Secret struct {
	Name string    `json:"name"`
	Set  time.Time `json:"set"`
}

type secret struct {
	Secret
	Value string `json:"value"`
}

// OpenSecrets reads the secrets from the store.
func OpenSecrets(data *store.Store) (*Secrets, error) {
	s, all := &Secrets{store: data}, map[string]secret{}
	s.all.Store(&all)
	_, err := data.Get(secretsKey, &all)
	return s, err
}

// Value gives a secret, or "" if it is not set.
func (s *Secrets) Value(name string) string { return (*s.all.Load())[name].Value }

// Key gives a model's key: the secret of that name, or else the environment's variable.
func (s *Secrets) Key(name string) string { return cmp.Or(s.Value(name), os.Getenv(name)) }

// Known gives what a guard must look for: every secret, the keys that the files take from the environment, and the webhook's URL.
func (s *Secrets) Known(settings *config.Config) []string {
	var names []string
	for _, model := range settings.Models {
		names = append(names, model.Secrets()...)
	}
	for _, server := range settings.MCPServers {
		names = append(names, server.Secrets()...)
	}
	for _, agent := range settings.Agents {
		names = append(names, cmp.Or(agent.Outside, &config.Outside{}).Secret)
	}
	known := []string{settings.Notify.Webhook}
	for _, name := range slices.AppendSeq(names, maps.Keys(*s.all.Load())) {
		known = append(known, s.Key(name))
	}
	return slices.DeleteFunc(known, func(value string) bool { return len(value) < minSecret })
}

// List names the secrets.
func (s *Secrets) List(who Caller) ([]Secret, error) {
	if err := who.May(Read); err != nil {
		return nil, err
	}
	all, listed := *s.all.Load(), []Secret{}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		listed = append(listed, all[name].Secret)
	}
	return listed, nil
}

// Set stores a secret, without the white space around it.
func (s *Secrets) Set(who Caller, name, value string) (Secret, error) {
	value = strings.TrimSpace(value)
	set := secret{Secret{name, time.Now().UTC()}, value}
	return set.Secret, s.change(who, "set secret", name, func(all map[string]secret) error {
		switch {
		case !config.ValidWord(name): // It may be a pasted value, so it is not repeated.
			return refusal.Invalid.Errorf("a secret's name has %s", config.WordRule)
		case len(value) < minSecret || len(value) > MaxSecret || strings.ContainsFunc(value, unicode.IsControl):
			return refusal.Invalid.Errorf("a secret is one line, from %d characters to %s", minSecret, config.Size(MaxSecret))
		}
		all[name] = set
		return nil
	})
}

// Remove forgets a secret.
func (s *Secrets) Remove(who Caller, name string) (removed Secret, err error) {
	err = s.change(who, "remove secret", name, func(all map[string]secret) error {
		if removed = all[name].Secret; removed.Name == "" {
			return refusal.NotFound.Errorf("no secret is named %.80q%s", name, refusal.Hint(name, maps.Keys(all)))
		}
		delete(all, name)
		return nil
	})
	return removed, err
}

func (s *Secrets) change(who Caller, action, name string, apply func(map[string]secret) error) error {
	if err := who.May(Admin); err != nil {
		return err
	}
	return s.store.Update(func(tx *store.Tx) error {
		all := map[string]secret{}
		tx.Get(secretsKey, &all)
		err := apply(all)
		tx.Put(secretsKey, all)
		who.Audit(tx, action, name)
		tx.Then(func() { s.all.Store(&all) })
		return err
	})
}
