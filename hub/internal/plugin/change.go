package plugin

import (
	"cmp"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/plugin/process"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/contract"
)

// List gives every plugin.
func (h *Host) List(who auth.Caller) (Catalog, error) {
	if err := who.May(auth.Read); err != nil {
		return nil, err
	}
	listed := Catalog{}
	for _, p := range h.Catalog() {
		if l, err := h.named(p.Name); err == nil {
			listed = append(listed, h.view(l))
		}
	}
	return listed, nil
}

// Show gives one plugin.
func (h *Host) Show(who auth.Caller, name string) (Plugin, error) {
	l, err := h.named(name)
	if err = cmp.Or(who.May(auth.Read), err); err != nil {
		return Plugin{}, err
	}
	return h.view(l), nil
}

func (h *Host) view(l *loaded) Plugin {
	p := l.now().Plugin
	p.Confinement = p.confinement()
	if err := l.problem(); err != nil {
		p.Problem = err.Error()
	}
	return p
}

func (p *Plugin) confinement() string {
	if p.Runtime == contract.RuntimeWASM {
		return contract.RuntimeWASM
	}
	return process.Confinement()
}

// Grant adds to a plugin's grant.
func (h *Host) Grant(who auth.Caller, name string, more capability.Grant) (Plugin, error) {
	return h.adjust(who, name, "grant", func(r *record) ([]string, error) {
		more, err := h.hub.Granting(more, r.Capabilities)
		r.Grant = r.Grant.With(more)
		return more.Words(), err
	})
}

// Revoke takes from a plugin's grant, at once for calls in flight too.
func (h *Host) Revoke(who auth.Caller, name string, less capability.Grant) (Plugin, error) {
	return h.adjust(who, name, "revoke", func(r *record) ([]string, error) {
		less, err := h.hub.Revoking(less, r.Grant)
		r.Grant = r.Grant.Without(less)
		for key := range h.leaving.Range {
			if old := key.(*loaded).now().record; err == nil && old.Space == r.Space {
				old.Grant = old.Grant.Without(less)
				key.(*loaded).adopt(old)
			}
		}
		return less.Words(), err
	})
}

// adjust applies an edit of a plugin's record, which says in words what it did.
func (h *Host) adjust(who auth.Caller, name, action string, edit func(*record) ([]string, error)) (adjusted Plugin, err error) {
	err = h.change(who, name, func(l *loaded, r record) error {
		did, err := edit(&r)
		if err != nil {
			return err
		} else if len(did) == 0 {
			return refusal.Invalid.Errorf("name something to %s; `hubbub plugin %[1]s --help` says how", action)
		}
		if err := h.save(who, r, action, did...); err != nil {
			return err
		}
		l.stopWatchers()                                                                  // They got their settings, and opened their sockets, when they started.
		if l.adopt(r); l.trusted() != nil && l.now().Runtime == contract.RuntimeProcess { // A child that may no longer run must go.
			defer h.retire(l, func() {})
			l = h.load(r, l.folder.dir, l.log)
		}
		h.swap(name, l)
		h.startWatchers(l)
		adjusted = h.view(l)
		return nil
	})
	return adjusted, err
}

func (h *Host) change(who auth.Caller, name string, apply func(*loaded, record) error) error {
	if err := who.May(auth.Admin); err != nil {
		return err
	}
	h.changing.Lock()
	defer h.changing.Unlock()
	l, err := h.named(name)
	if err != nil {
		return err
	}
	return apply(l, l.now().record)
}

func (h *Host) save(who auth.Caller, r record, action string, did ...string) error {
	return h.hub.Store.Update(func(tx *store.Tx) error {
		tx.Put(recordPrefix+r.Name, r)
		who.Audit(tx, action, "plugin "+r.Name+": "+strings.Join(did, "; "))
		return nil
	})
}
