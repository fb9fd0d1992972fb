package auth

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// List gives the tokens and sessions, oldest first. The admin token is not among them.
func (t *Tokens) List(who Caller) ([]Token, error) {
	if err := who.May(Admin); err != nil {
		return nil, err
	}
	listed := []Token{}
	for hash := range t.valid.Range {
		if c, ok := t.find(hash.(string)); ok && c.ID != "" {
			listed = append(listed, c.Token)
		}
	}
	slices.SortFunc(listed, func(a, b Token) int { return a.Created.Compare(b.Created) })
	return listed, nil
}

// NewToken asks for a token.
type NewToken struct {
	Name  string `json:"name" doc:"The audit trail records its acts under this"`
	Scope string `json:"scope,omitempty" doc:"read or admin. By default read or, with any of the fields below, limited to those"`
	Reach
}

// Create makes a token, whose Reach the caller has checked.
func (t *Tokens) Create(who Caller, request NewToken) (issued Issued, err error) {
	wanted := Token{Name: request.Name, Scope: cmp.Or(strings.ToLower(request.Scope), "read"), Reach: request.Reach}
	limited := request.Metrics || request.Space != "" || request.Agent != "" || len(request.Projects)+len(request.Tools)+len(request.Workflows)+len(request.A2A) > 0
	if limited {
		wanted.Scope = "limited"
	}
	switch err := who.May(Admin); {
	case err != nil:
		return issued, err
	case !config.ValidWord(wanted.Name):
		return issued, refusal.Invalid.Errorf("a token's name has %s", config.WordRule)
	case limited && request.Scope != "" && request.Scope != wanted.Scope:
		return issued, refusal.Invalid.Errorf("a token has a scope of read or admin, or else a space, agents, tools, workflows or the metrics, and not both")
	case !limited && scopes[wanted.Scope] == Limited:
		return issued, refusal.Invalid.Errorf("a token's scope is read or admin, and not %.40q", wanted.Scope)
	}
	err = t.change(func(tx *store.Tx, all map[string]credential) error {
		if named(all, wanted.Name) != "" || strings.EqualFold(wanted.Name, Owner.Name) {
			return refusal.Conflict.Errorf("there is already a token named %s", wanted.Name)
		}
		issued = issue(all, credential{Token: wanted})
		who.Audit(tx, "create token", wanted.Name+" "+wanted.Scope)
		return nil
	})
	return issued, err
}

func issue(all map[string]credential, c credential) Issued {
	secret := newSecret()
	c.ID, c.Created = store.NewID(), time.Now().UTC()
	all[hashOf(secret)] = c
	return Issued{c.Token, secret}
}

// named gives the hash of the token with a name, or "".
func named(all map[string]credential, name string) string {
	for hash, c := range all {
		if !c.Session && strings.EqualFold(c.Name, name) {
			return hash
		}
	}
	return ""
}

// Revoke ends a token, by its name or the start of its id, with its sessions and its open streams.
func (t *Tokens) Revoke(who Caller, typed string) (revoked Token, err error) {
	if err := who.May(Admin); err != nil {
		return revoked, err
	}
	err = t.change(func(tx *store.Tx, all map[string]credential) error {
		var found []string
		for hash, c := range all {
			if typed != "" && strings.HasPrefix(c.ID, strings.ToLower(typed)) {
				found = append(found, hash)
			}
		}
		if hash := named(all, typed); hash != "" {
			found = []string{hash}
		} else if len(found) == 0 {
			return refusal.NotFound.Errorf("no token has that name or id; see `hubbub token list`") // It may be a pasted secret.
		} else if len(found) > 1 {
			return refusal.Invalid.Errorf("more than one token has an id that starts with %q; give more of it", typed)
		}
		revoked = all[found[0]].Token
		delete(all, found[0])
		who.Audit(tx, "revoke token", revoked.Name+" "+revoked.ID)
		return nil
	})
	if err != nil {
		return revoked, err
	}
	for _, do := range t.onRevoke {
		err = cmp.Or(err, do(revoked))
	}
	return revoked, err
}

// OnRevoke has a function called after each revocation. It is called before the hub starts.
func (t *Tokens) OnRevoke(do func(Token) error) { t.onRevoke = append(t.onRevoke, do) }
