package capability

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/protocol/contract"
)

// Granting checks what a person wants to add, and gives it as it is kept. A
// secret takes what is left out of its slot from the plugin's own asks.
func (h *Hub) Granting(typed Grant, asks contract.Capabilities) (Grant, error) {
	grant, err := h.spell(typed)
	for _, folder := range slices.Concat(grant.Files, grant.Write) {
		err = cmp.Or(err, h.checkFolder(h.Home.Resolve(folder)))
	}
	for _, name := range slices.Concat(grant.Model, grant.Events, slices.Collect(maps.Keys(grant.Secrets))) {
		if !config.ValidWord(name) {
			err = cmp.Or(err, refusal.Invalid.Errorf("%.80q cannot name a model, a topic or a secret", name))
		}
	}
	for _, name := range grant.Model {
		if settings := h.Config.Refresh(); err == nil && len(settings.Models) > 0 {
			_, err = settings.Model(name)
		}
	}
	for name, slot := range grant.Secrets {
		asked, isAsked := asks.Secrets[name]
		if slot.Header+slot.Query+slot.Path == "" {
			if !isAsked {
				return grant, refusal.Invalid.Errorf("the plugin asks for no secret %.80q%s", name, refusal.Hint(name, maps.Keys(asks.Secrets)))
			}
			asked.Origin = cmp.Or(slot.Origin, asked.Origin)
			slot = asked
		}
		var slotErr error
		grant.Secrets[name], slotErr = config.ParseSlot(slot)
		err = cmp.Or(err, slotErr)
	}
	if err != nil {
		return grant, err
	}
	return grant.withOrigins(), nil
}

// Revoking gives what a person wants to take from a grant, as it is kept there.
func (h *Hub) Revoking(typed, from Grant) (Grant, error) {
	taken, err := h.spell(typed)
	if err != nil {
		return taken, err
	}
	// Whoever may no longer read a folder may not write there either.
	for _, folder := range slices.Clone(taken.Files) {
		if slices.Contains(from.Write, folder) {
			if taken.Write = append(taken.Write, folder); !slices.Contains(from.Files, folder) {
				taken.Files = slices.DeleteFunc(taken.Files, func(other string) bool { return other == folder })
			}
		}
	}
	for name := range taken.Secrets {
		if taken.Secrets[name] = from.Secrets[name]; taken.Secrets[name].Origin == "" {
			return taken, refusal.NotFound.Errorf("it has no secret %.80q%s", name, refusal.Hint(name, maps.Keys(from.Secrets)))
		}
	}
	if taken.KV != 0 {
		taken.KV = cmp.Or(from.KV, taken.KV)
	}
	if lacked := taken.Beyond(from).Words(); len(lacked) > 0 {
		return taken, refusal.NotFound.Errorf("it has no grant to %s; `hubbub plugin show` lists what it has", lacked[0])
	}
	return taken, nil
}

// spell gives folders and hosts their one spelling, in a copy.
func (h *Hub) spell(typed Grant) (grant Grant, err error) {
	grant = Grant{}.With(typed)
	for _, folders := range [][]string{grant.Files, grant.Write} {
		for i, folder := range folders {
			folders[i] = h.Home.Resolve(folder)
			if inside, err := filepath.Rel(string(h.Home), folders[i]); err == nil && filepath.IsLocal(inside) {
				folders[i] = inside
			}
		}
	}
	for i, host := range grant.HTTP {
		if grant.HTTP[i], err = config.ParseHost(host); err != nil {
			return Grant{}, err
		}
	}
	return grant, nil
}

func (h *Hub) checkFolder(folder string) error {
	real, err := filepath.EvalSymlinks(folder)
	info, statErr := os.Stat(folder)
	switch {
	case err != nil || statErr != nil || !info.IsDir():
		return refusal.Invalid.Errorf("%s is not a folder on the hub's machine", folder)
	case h.offLimits(real):
		return refusal.Forbidden.Errorf("%s holds the hub's own state; of its home, only %s can be granted", folder, h.Home.Path(config.FilesDir))
	}
	return nil
}
