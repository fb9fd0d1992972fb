package console

import (
	"cmp"

	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/setup"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

type settings struct {
	status    api.Status
	session   auth.Token
	admin     bool
	models    []setup.Model
	secrets   []auth.Secret
	tokens    []auth.Token
	standings []tool.Standing
}

func (v *visit) settings() (page, error) {
	s := settings{session: v.Tokens.Current(v.who), admin: v.admin()}
	var errs [5]error
	s.status, errs[0] = v.Status(v.who)
	s.secrets, errs[1] = v.Secrets.List(v.who)
	s.standings, errs[2] = v.Tools.Standings(v.who)
	if s.admin {
		s.models, errs[3] = v.Setup.ListModels(v.who)
		s.tokens, errs[4] = v.Tokens.List(v.who)
	}
	return page{body: settingsPage(s)}, cmp.Or(errs[:]...)
}
