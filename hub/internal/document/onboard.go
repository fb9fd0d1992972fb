package document

import (
	"cmp"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/document/onboarding"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Onboard gives a client's instructions and push script, for a project that need not be registered yet.
func (d *Documents) Onboard(who auth.Caller, url, space, name, client string) (onboarding.Files, error) {
	w, err := inSpace(d, who, space, func(s *store.Snapshot, in Space) (onboarding.Workspace, error) {
		known, _ := memberOf(s, in, name)
		name = cmp.Or(known.Name, name)
		return onboarding.Workspace{URL: url, SpaceID: in.ID, ProjectName: name, ProjectID: known.ID}, checkName("a project's name", name)
	})
	if err != nil {
		return onboarding.Files{}, err
	}
	return onboarding.Generate(client, w)
}
