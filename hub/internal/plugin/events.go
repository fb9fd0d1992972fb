package plugin

import (
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Events gives a page of what plugins have published, newest first.
func (h *Host) Events(who auth.Caller, page store.Page) (events []capability.Event, next uint64, err error) {
	if err := who.May(auth.Read); err != nil {
		return nil, 0, err
	}
	return store.ReadNewest[capability.Event](h.hub.Store, capability.EventStream, page)
}
