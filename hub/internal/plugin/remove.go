package plugin

import (
	"os"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Remove deletes a plugin, with its grant, its settings and its key-value space. Its calls in flight finish.
func (h *Host) Remove(who auth.Caller, name string) (removed Plugin, err error) {
	err = h.change(who, name, func(l *loaded, r record) error {
		if removed = r.Plugin; r.Bundled() {
			return refusal.Conflict.Errorf("%s is bundled, and cannot be removed; it has only what `hubbub plugin grant` gives it", name)
		}
		stage, err := h.stage()
		if err != nil {
			return err
		}
		defer os.RemoveAll(stage)
		err = h.hub.Store.Update(func(tx *store.Tx) error {
			tx.Delete(recordPrefix + name)
			who.Audit(tx, "remove plugin", name)
			return nil
		})
		if err != nil {
			return err
		}
		h.swap(name, nil)
		h.forgetEndpoints(who, r)
		h.retire(l, func() { _ = h.hub.Erase(r.Space) }) // If that fails, the next start tries again.
		err = l.folder.moveTo(stage)
		_ = os.Remove(l.folder.dir) // It stays if a person keeps other files there.
		return err
	})
	return removed, err
}
