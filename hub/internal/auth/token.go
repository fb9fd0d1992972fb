package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
)

const tokensKey = "tokens" // hash → credential

var scopes = map[string]Scope{"limited": Limited, "read": Read, "admin": Admin}

// Tokens tells callers by their bearer tokens. Apart from the admin token, it keeps only their hashes.
type Tokens struct {
	store    *store.Store
	admin    string
	valid    sync.Map // hash → *credential
	onRevoke []func(Token) error

	mu    sync.Mutex
	links map[string]link // by the code's hash
}

// Token is what people see of a token, or of a browser's session.
type Token struct {
	ID    string `json:"id"`
	Name  string `json:"name" doc:"A session has that of the token that signed it in"`
	Scope string `json:"scope" enum:"limited,read,admin"`
	Reach
	Session bool      `json:"session,omitempty"`
	Created time.Time `json:"created"`
	Expires time.Time `json:"expires,omitzero"`
}

// Issued is a new token with its secret, which is never shown again.
type Issued struct {
	Token
	Secret string `json:"token"`
}

// credential is a Token as it is kept.
type credential struct {
	Token
	Parent string `json:"parent,omitempty"` // the hash of the token that signed a session in

	life context.Context
	end  context.CancelFunc
}

func hashOf(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

func newSecret() string { return "hubbub_" + rand.Text() }

// OpenTokens reads the admin token from its file, and first makes one if there is none.
func OpenTokens(path string, data *store.Store) (*Tokens, error) {
	admin, err := ReadToken(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && admin == "" {
		admin = newSecret()
		err = os.WriteFile(path, []byte(admin+"\n"), 0o600)
	}
	t, all := &Tokens{store: data, admin: admin, links: map[string]link{}}, map[string]credential{}
	_, readErr := data.Get(tokensKey, &all)
	err = cmp.Or(err, readErr)
	t.adopt(all)
	return t, err
}

// ReadToken reads a file that holds a token.
func ReadToken(path string) (string, error) {
	text, err := os.ReadFile(path)
	return strings.TrimSpace(string(text)), err
}

// Admin gives the admin token.
func (t *Tokens) Admin() string { return t.admin }

// Speaks reports whether a token names an agent. Its holder then takes that agent's turns, in place of any model.
func (t *Tokens) Speaks(agent string) bool {
	for _, c := range t.valid.Range {
		if named := c.(*credential).Agent; named != "" && strings.EqualFold(named, agent) {
			return true
		}
	}
	return false
}

// prune drops the sessions that have expired, and those of a token that is gone.
func (t *Tokens) prune(all map[string]credential) {
	for hash, c := range all {
		if _, kept := all[c.Parent]; c.Session && (time.Now().After(c.Expires) || !kept && c.Parent != hashOf(t.admin)) {
			delete(all, hash)
		}
	}
}

// adopt makes these, and the admin token, the only valid ones.
func (t *Tokens) adopt(all map[string]credential) {
	t.prune(all)
	all[hashOf(t.admin)] = credential{Token: Token{Name: Owner.Name, Scope: "admin"}}
	for hash, c := range t.valid.Range {
		if _, kept := all[hash.(string)]; !kept {
			t.valid.Delete(hash)
			c.(*credential).end()
		}
	}
	for hash, c := range all {
		if _, known := t.valid.Load(hash); !known {
			c.life, c.end = context.WithCancel(context.Background())
			t.valid.Store(hash, &c)
		}
	}
}

func (t *Tokens) find(hash string) (*credential, bool) {
	found, _ := t.valid.Load(hash)
	c, ok := found.(*credential)
	return c, ok && (!c.Session || time.Now().Before(c.Expires))
}

// Knows reports whether a token is valid.
func (t *Tokens) Knows(secret string) bool {
	_, known := t.find(hashOf(secret))
	return known
}

// Admit gives the holder of a token, and a context that also ends when the token does. The caller must call leave.
func (t *Tokens) Admit(ctx context.Context, secret string) (who Caller, admitted context.Context, leave func(), err error) {
	hash := hashOf(secret)
	c, ok := t.find(hash)
	if !ok {
		return who, nil, nil, refusal.Unauthorized.Errorf(
			"the token is missing or wrong; send `Authorization: Bearer TOKEN`, with the admin-token file from the hub's home")
	}
	var cancel context.CancelFunc
	if c.Session {
		admitted, cancel = context.WithDeadline(ctx, c.Expires)
	} else {
		admitted, cancel = context.WithCancel(ctx)
	}
	stop := context.AfterFunc(c.life, cancel)
	return Caller{Name: c.Name, Scope: scopes[c.Scope], Reach: c.Reach, hash: hash}, admitted, func() { stop(); cancel() }, nil
}

func (t *Tokens) change(edit func(*store.Tx, map[string]credential) error) error {
	return t.store.Update(func(tx *store.Tx) error {
		all := map[string]credential{}
		tx.Get(tokensKey, &all)
		err := edit(tx, all)
		t.prune(all)
		tx.Put(tokensKey, all)
		tx.Then(func() { t.adopt(all) })
		return err
	})
}
