package auth

import (
	"crypto/rand"
	"maps"
	"time"

	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
)

const (
	linkLife    = 15 * time.Minute
	sessionLife = 30 * 24 * time.Hour
	maxSessions = 100 // of one token, and as many of its unused links
)

// link is a code that signs one browser in.
type link struct {
	parent  string
	expires time.Time
}

// Code makes the code of a sign-in link. Its session can do what the caller's token can, and ends with it.
func (t *Tokens) Code(who Caller) (code string, expires time.Time, err error) {
	holder, ok := t.find(who.hash)
	if !ok || who.Scope == Limited || holder.Session { // A session could otherwise outlive its own end.
		return "", expires, refusal.Forbidden.Errorf("only a token of the scope read or admin can sign a browser in")
	}
	code, made := rand.Text(), link{who.hash, time.Now().Add(linkLife).UTC()}
	t.mu.Lock()
	defer t.mu.Unlock()
	makeRoom(t.links, func(other link) (time.Time, bool) { return other.expires, other.parent == made.parent })
	t.links[hashOf(code)] = made
	return code, made.expires, nil
}

// makeRoom drops the entry that is first to expire, of those that count, once there are maxSessions of them.
func makeRoom[T any](all map[string]T, expiry func(T) (expires time.Time, counts bool)) {
	count, first := 0, time.Time{}
	for _, entry := range all {
		if expires, counts := expiry(entry); counts {
			if count++; first.IsZero() || expires.Before(first) {
				first = expires
			}
		}
	}
	maps.DeleteFunc(all, func(_ string, entry T) bool {
		expires, counts := expiry(entry)
		return count >= maxSessions && counts && expires.Equal(first)
	})
}

// Awaits reports whether a code is that of a link which has not been used.
func (t *Tokens) Awaits(code string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return time.Now().Before(t.links[hashOf(code)].expires)
}

// SignIn spends a link's code on a session.
func (t *Tokens) SignIn(code string) (issued Issued, err error) {
	t.mu.Lock()
	made := t.links[hashOf(code)]
	delete(t.links, hashOf(code))
	t.mu.Unlock()
	parent, ok := t.find(made.parent)
	if !ok || time.Now().After(made.expires) {
		return issued, refusal.Unauthorized.Errorf("this sign-in link has been used, or has expired; `hubbub open` makes another")
	}
	err = t.change(func(tx *store.Tx, all map[string]credential) error {
		makeRoom(all, func(other credential) (time.Time, bool) { return other.Expires, other.Parent == made.parent })
		session := Token{Name: parent.Name, Scope: parent.Scope, Session: true, Expires: time.Now().Add(sessionLife).UTC()}
		issued = issue(all, credential{Token: session, Parent: made.parent})
		Caller{Name: parent.Name}.Audit(tx, "sign in", issued.ID)
		return nil
	})
	return issued, err
}

// Current gives the token or session that the caller holds.
func (t *Tokens) Current(who Caller) Token {
	if c, ok := t.find(who.hash); ok {
		return c.Token
	}
	return Token{}
}

// SignOut ends the caller's own session.
func (t *Tokens) SignOut(who Caller) (Token, error) {
	session := t.Current(who)
	if !session.Session {
		return session, refusal.Conflict.Errorf("this is a token, and not a browser's session; `hubbub token revoke` ends one")
	}
	return session, t.change(func(_ *store.Tx, all map[string]credential) error {
		delete(all, who.hash)
		return nil
	})
}
