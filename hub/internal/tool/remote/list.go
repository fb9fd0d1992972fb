package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

const (
	maxTools = 1000
	maxPages = 1000
)

// listing is what a server last said of its tools.
type listing struct {
	tools map[string]definition // by the hub's names for them
	notes []string              // why others are left out
}

// offer is a tool as the gate was given it.
type offer struct {
	definition
	trusted bool
	held    string
}

// refresh reads every page of a server's tools, and hands them to the gate.
func (s *server) refresh(ctx context.Context, l *link) error {
	listed := &listing{tools: map[string]definition{}}
	for cursor, pages, count, size := "", 0, 0, 0; pages == 0 || cursor != ""; pages++ {
		page, err := unblocked(ctx, func() (*mcp.ListToolsResult, error) {
			return l.session.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
		})
		if err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		cursor, count, size = page.NextCursor, count+len(page.Tools), size+len(store.JSON(page))
		if count > maxTools || pages == maxPages || size > s.maxMessage() {
			return fmt.Errorf("its list of tools is over %d tools, %d pages or %s", maxTools, maxPages, config.Size(s.maxMessage()))
		}
		for _, sent := range page.Tools {
			name := fit(s.prefix + l.scrub.String(sent.Name))
			defined, err := define(sent, l.scrub)
			if _, taken := listed.tools[name]; taken {
				err = errors.New("another of its tools has that name")
			}
			if err != nil {
				listed.notes = append(listed.notes, s.note(name, "left out", l.explain(err)))
			} else {
				listed.tools[name] = defined
			}
		}
	}
	return s.publish(listed)
}

func (s *server) note(name, state, why string) string {
	return fmt.Sprintf("the tool %s of %s is %s: %s", name, s.source(), state, why)
}

// publish checks a listing against the pins and hands it to the gate. With nil, it takes the last one.
func (s *server) publish(listed *listing) error {
	s.publishing.Lock()
	defer s.publishing.Unlock()
	first := s.listed == nil
	if s.listed = cmp.Or(listed, s.listed); s.listed == nil {
		return nil
	}
	held, err := s.pin(s.listed.tools, first)
	if err != nil {
		return err
	}
	var tools []tool.Tool
	offers, notes := map[string]offer{}, slices.Clone(s.listed.notes)
	for name, defined := range s.listed.tools {
		offers[name] = offer{defined, s.Trusted, held[name]}
		if tools = append(tools, s.tool(name, offers[name])); held[name] != "" {
			notes = append(notes, s.note(name, "held", held[name]))
		}
	}
	s.all.with(func() {
		if s.ctx.Err() == nil {
			s.offers, s.notes = offers, notes
			s.all.gate.Supply(s.owner(), tools)
		}
	})
	return nil
}

func (s *server) tool(name string, o offer) tool.Tool {
	admitted := admission{s.all, s.name, name, o}
	return tool.Tool{
		Name: name, Description: o.description, Schema: []byte(o.schema), Source: s.source(), Held: o.held,
		ReadOnly: s.Trusted && o.readOnly,
		Network:  !s.Trusted || !o.closedWorld || s.URL != "",
		Prepare: func(ctx context.Context) error {
			_, err := admitted.reach(ctx)
			return err
		},
		Run: admitted.call,
	}
}
