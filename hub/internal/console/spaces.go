package console

import (
	"cmp"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/document"
	"github.com/hubbub/hubbub/hub/internal/peer"
)

func (v *visit) spaces() (page, error) {
	spaces, err := v.Documents.Spaces(v.who)
	return page{title: "Docs", body: spacesPage(spaces)}, err
}

func (v *visit) space() (page, error) {
	if query := v.url.Query().Get("q"); query != "" {
		space, err := v.Documents.Space(v.who, v.item)
		hits, searchErr := v.Documents.Search(v.ctx, v.who, document.Query{Space: v.item, Text: query, Limit: 50})
		return page{title: query, body: searchPage(space, query, hits, searchErr)}, err
	}
	overview, err := v.Documents.Glance(v.who, v.item, 12)
	return page{title: overview.Name, body: spacePage(overview)}, err
}

// holding is a project as its page shows it.
type holding struct {
	document.Project
	space         document.Space
	names         map[string]string // of the space's projects, by id
	documents     []document.Listed
	checklist     document.Checklist
	subscriptions []document.Subscription
	unread        int
	tasks         []document.Task
	shares        []document.Share
	peers         []peer.Peer // with whom it is not shared
}

func (v *visit) project() (_ page, err error) {
	h, d := holding{names: map[string]string{}}, v.Documents
	if h.Project, err = d.Project(v.who, v.item); err != nil {
		return page{}, document.ProjectNotFound.Errorf("there is no such project")
	}
	var errs [9]error
	var projects []document.Project
	h.space, errs[0] = d.Space(v.who, h.Space)
	projects, errs[1] = d.Projects(v.who, h.Space)
	h.documents, errs[2] = d.List(v.who, h.ID)
	h.checklist, errs[3] = d.Checklist(v.who, h.ID)
	h.subscriptions, errs[4] = d.Subscriptions(v.who, h.ID)
	h.unread, errs[5] = d.Unread(v.who, h.ID)
	h.tasks, errs[6] = d.Tasks(v.who, h.ID)
	h.shares, errs[7] = d.Shares(v.who)
	h.peers, errs[8] = v.Peers.List(v.who)
	for _, p := range projects {
		h.names[p.ID] = p.Name
	}
	seen := map[string]bool{} // Only the newest share with each peer says anything.
	h.shares = slices.DeleteFunc(h.shares, func(s document.Share) bool {
		stale := s.Project != h.ID || seen[s.Peer]
		seen[s.Peer] = seen[s.Peer] || !stale
		return stale
	})
	h.peers = slices.DeleteFunc(h.peers, func(p peer.Peer) bool {
		return slices.ContainsFunc(h.shares, func(s document.Share) bool { return s.Peer == p.Name && s.State != document.Ended })
	})
	return page{title: h.Name, body: projectPage(h)}, cmp.Or(errs[:]...)
}
