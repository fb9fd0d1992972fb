package console

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/chat"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/document"
	"github.com/hubbub/hubbub/hub/internal/memory"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// threads is the list beside a chat.
type threads struct {
	list    []chat.Thread
	current string
	paging  paging
}

func (v *visit) threads(wanted store.Page, current string) (threads, error) {
	list, next, err := v.Chats.List(v.who, wanted)
	return threads{list, current, paging{"/chat", wanted.Cursor, next}}, err
}

const threadsListed = 30

// opening is a chat before its first message.
type opening struct {
	threads   threads
	agents    []agent.Agent
	chosen    agent.Agent
	space     document.Space // to which it is confined, if any
	modelless bool
	limit     config.Size
}

func (v *visit) newChat() (page, error) {
	list, listErr := v.threads(v.listed(threadsListed), "")
	agents, err := v.Agents.Agents(v.who)
	files := v.Config.Now()
	o := opening{threads: list, agents: agents, limit: files.Limits.Message}
	if wanted := cmp.Or(v.url.Query().Get("agent"), "main"); len(agents) > 0 {
		o.chosen = agents[max(slices.IndexFunc(agents, func(a agent.Agent) bool { return strings.EqualFold(a.Name, wanted) }), 0)]
	}
	if space := v.url.Query().Get("space"); space != "" && err == nil {
		o.space, err = v.Documents.Space(v.who, space)
		planner, plannerErr := agent.Find(files, agent.Planner)
		if err = cmp.Or(err, plannerErr); err == nil {
			o.chosen = agent.Describe(planner)
			o.agents = []agent.Agent{o.chosen}
		}
	}
	o.modelless = o.chosen.Model != "" && len(files.Models) == 0
	return page{body: newChatPage(o)}, cmp.Or(listErr, err)
}

// exchange is a thread as its page shows it. Only its last turn is told in full.
type exchange struct {
	chat.Thread
	threads threads
	earlier []chat.Turn
	paging  paging
	last    *turn
	limit   config.Size
	// forgotten is that of the last turn, and losses is how much of the whole thread has been.
	forgotten string
	losses    int
}

func (v *visit) thread() (page, error) {
	thread, err := v.Chats.Show(v.who, v.item)
	if err != nil {
		return page{}, err
	}
	list, listErr := v.threads(store.Page{Limit: threadsListed}, thread.ID)
	losses, lossesErr := v.losses(thread.ID)
	turns, next, turnsErr := v.Chats.Turns(v.who, thread.ID, v.listed(50))
	x := exchange{Thread: thread, threads: list, paging: v.paging(next), limit: v.Config.Now().Limits.Message, losses: losses}
	last := thread.Running
	if last == "" && len(turns) > 0 {
		last, x.forgotten = turns[0].Run, turns[0].Forgotten
	}
	if x.paging.at == 0 {
		if x.last, err = v.turn(last); err == nil && thread.Running == "" {
			err = x.last.hear(nil)
		}
		if refusal.CodeOf(err) == refusal.NotFound { // Its run is past retention, so it is shown like those before it.
			x.last, err = nil, nil
		} else {
			turns = slices.DeleteFunc(turns, func(t chat.Turn) bool { return t.Run == last })
		}
	}
	slices.Reverse(turns)
	x.earlier = turns
	return page{title: thread.Title, body: threadPage(x), follow: func() error { return v.followThread(x) }}, cmp.Or(listErr, lossesErr, turnsErr, err)
}

func (v *visit) losses(thread string) (int, error) {
	return store.Read(v.store, func(s *store.Snapshot) (int, error) { return memory.LossesOf(s, thread).Count, nil })
}

// followThread returns when a run has begun or ended, or a turn has been forgotten.
func (v *visit) followThread(x exchange) error {
	s := v.screen()
	if x.Running != "" && x.last != nil {
		return x.last.hear(s)
	}
	return v.onChange(v.ctx, func() (bool, error) {
		now, err := v.Chats.Show(v.who, x.ID)
		list, listErr := v.threads(store.Page{Limit: threadsListed}, x.ID)
		losses, lossesErr := v.losses(x.ID)
		s.refresh("threads", threadList(list))
		return now != x.Thread || losses != x.losses, cmp.Or(err, listErr, lossesErr, s.flush())
	})
}
