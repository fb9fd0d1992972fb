package console

import (
	"cmp"
	"context"
	"net/url"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// page is what an address shows.
type page struct {
	title string
	body  templ.Component
	// follow keeps the page up to date until it must be opened anew. Without it, it is opened anew at each change in the hub.
	follow func() error

	section  string
	readOnly bool
}

type loader func(*visit) (page, error)

// section is the pages at /NAME and /NAME/ITEM. One with an icon has a place in the menu.
type section struct {
	name, title, icon string
	index, item       loader
	under             string // the section that the menu marks, if it is another
	// minor is a part of Agents. A narrow menu has no room for it, and leaves it to the tabs of siblings.
	minor bool
}

// sections is all of the console. An icon is a path in a square of 24.
func sections() []section {
	return []section{
		{name: "network", title: "Network", index: (*visit).network, icon: "M12 3a2.5 2.5 0 100 5 2.5 2.5 0 000-5zM5 16a2.5 2.5 0 100 5 2.5 2.5 0 000-5zM19 16a2.5 2.5 0 100 5 2.5 2.5 0 000-5zM10.8 7.8L6.2 16.2M13.2 7.8l4.6 8.4M7.5 18.5h9"},
		{name: "chat", title: "Chat", index: (*visit).newChat, item: (*visit).thread, icon: "M6 4h12a3 3 0 013 3v7a3 3 0 01-3 3h-7l-5 4v-4a3 3 0 01-3-3V7a3 3 0 013-3z"},
		{name: "inbox", title: "Inbox", index: (*visit).inbox, icon: "M3 13l3-8h12l3 8v5a2 2 0 01-2 2H5a2 2 0 01-2-2zM3 13h5l1.5 3h5l1.5-3h5"},
		{name: "spaces", title: "Docs", index: (*visit).spaces, item: (*visit).space, icon: "M7 3h7l5 5v11a2 2 0 01-2 2H7a2 2 0 01-2-2V5a2 2 0 012-2zM14 3v5h5M9 13h6M9 17h4"},
		{name: "workflows", title: "Workflows", index: (*visit).workflows, item: (*visit).workflow, icon: "M9 3h6v5H9zM3 16h6v5H3zM15 16h6v5h-6zM12 8v4M6 16v-4h12v4"},
		{name: "agents", title: "Agents", index: (*visit).agents, item: (*visit).agent, icon: "M7 8h10a3 3 0 013 3v6a3 3 0 01-3 3H7a3 3 0 01-3-3v-6a3 3 0 013-3zM12 8V4M9 13v2M15 13v2"},
		{name: "memory", title: "Memory", index: (*visit).shelves, item: (*visit).shelf, minor: true, icon: "M7 3h10a1 1 0 011 1v17l-6-4-6 4V4a1 1 0 011-1z"},
		{name: "lounge", title: "Lounge", index: (*visit).lounge, minor: true, icon: "M4 9h13v6a5 5 0 01-5 5H9a5 5 0 01-5-5zM17 11h1a3 3 0 010 6h-1.5M8 3v3M13 3v3"},
		{name: "plugins", title: "Plugins", index: (*visit).plugins, item: (*visit).plugin, icon: "M9 3v5M15 3v5M6 8h12v4a6 6 0 01-12 0zM12 18v3"},
		{name: "runs", title: "Runs", index: (*visit).runs, item: (*visit).run, icon: "M3 12h4l3-7 4 14 3-7h4"},
		{name: "settings", title: "Settings", index: (*visit).settings, icon: "M4 7h9M19 7h1M4 17h1M11 17h9M16 4a3 3 0 100 6 3 3 0 000-6zM8 14a3 3 0 100 6 3 3 0 000-6z"},
		{name: "conversations", index: (*visit).network, item: (*visit).conversation, under: "network"},
		{name: "projects", index: (*visit).spaces, item: (*visit).project, under: "spaces"},
		{name: "documents", index: (*visit).spaces, item: (*visit).document, under: "spaces"},
		{name: "executions", index: (*visit).workflows, item: (*visit).execution, under: "workflows"},
		{name: "memories", title: "Memory", index: (*visit).memories, item: (*visit).memory, under: "memory"},
		{name: "start", index: (*visit).start},
	}
}

// visit is a caller's stay on one page.
type visit struct {
	*console
	ctx  context.Context
	who  auth.Caller
	url  *url.URL
	item string
	// send writes to the visit's tab.
	send func(frame) error
}

// open loads the page. With an error, it gives the page that explains it.
func (v *visit) open() (shown page, err error) {
	if v.url.Path == "/" {
		v.url = &url.URL{Path: v.home()}
	}
	name, item, _ := strings.Cut(strings.TrimPrefix(v.url.Path, "/"), "/")
	load, in := loader(nil), section{}
	for _, s := range sections() {
		if s.name == name {
			if load, in = s.index, s; item != "" {
				load = s.item
			}
		}
	}
	if v.item, err = item, refusal.NotFound.Errorf("the console has no such page"); load != nil {
		shown, err = load(v)
	}
	marked := cmp.Or(in.under, in.name)
	if err != nil {
		shown = page{title: "Cannot show this", body: failure(err, marked)}
	}
	shown.title, shown.section, shown.readOnly = cmp.Or(shown.title, in.title), marked, !v.admin()
	return shown, err
}

func (v *visit) admin() bool { return v.who.May(auth.Admin) == nil }

// listed is the part of a list that the address asks for.
func (v *visit) listed(limit int) store.Page {
	cursor, _ := strconv.ParseUint(v.url.Query().Get("cursor"), 10, 64)
	return store.Page{Cursor: cursor, Limit: limit}
}

// paging is where a list stands, and where it goes on.
type paging struct {
	path     string
	at, next uint64
}

func (v *visit) paging(next uint64) paging {
	return paging{v.url.EscapedPath(), v.listed(0).Cursor, next}
}

// at gives the path of a page or an operation.
func at(segments ...string) (path string) {
	for _, segment := range segments {
		path += "/" + url.PathEscape(segment)
	}
	return path
}

// post and remove give a form's operation in the API.
func post(segments ...string) string   { return "POST " + at(segments...) }
func remove(segments ...string) string { return "DELETE " + at(segments...) }
