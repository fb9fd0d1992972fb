package console

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/lounge"
)

// room is the lounge as its page shows it.
type room struct {
	lounge.State
	messages []lounge.Message // oldest first
	paging   paging
	host     string
	hosted   bool
	guests   []string
}

func (v *visit) lounge() (page, error) {
	state, err := v.Lounge.State(v.who)
	messages, next, listErr := v.Lounge.Messages(v.who, v.listed(50))
	slices.Reverse(messages)
	files := v.Config.Now()
	r := room{State: state, messages: messages, paging: v.paging(next), host: files.Lounge.Host}
	for _, a := range files.Agents {
		if strings.EqualFold(a.Name, r.host) {
			r.hosted = true
		} else {
			r.guests = append(r.guests, a.Name)
		}
	}
	return page{body: loungePage(r)}, cmp.Or(err, listErr)
}

func (r room) spent() bool { return r.Tokens >= r.DailyTokens }

// rest says why no agent is about to speak.
func (r room) rest() string {
	switch {
	case r.spent():
		return "The agents have used today’s tokens (`lounge.daily_tokens`). A new day starts at midnight UTC."
	case !r.Enabled:
		return "Automatic replies are off, so an agent speaks only in a session, or when you name it."
	case r.Automatic >= lounge.MaxAutomatic:
		return "The agents rest after " + count(r.Automatic, "automatic message") + " in a row, until you speak or start a session."
	case r.NextCheck.IsZero():
		return "The agents rest until you speak or start a session."
	}
	return ""
}
