package main

import (
	"cmp"
	"fmt"
	"log"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/document"
	"github.com/hubbub/hubbub/hub/internal/peer"
)

const space = "soak"

// introduce pairs every two hubs, and shares each one's project.
func (s *soak) introduce() error {
	if err := s.until(func() error { return s.each(s.register) }); err != nil {
		return err
	}
	for i, h := range s.hubs {
		for _, joiner := range s.hubs[:i] {
			if err := s.until(func() error { return s.pair(h, joiner) }); err != nil {
				return fmt.Errorf("%s cannot join %s: %w", joiner.name, h.name, err)
			}
		}
	}
	log.Printf("%d hubs have found each other, and paired", len(s.hubs))
	for _, h := range s.hubs {
		for _, reader := range h.readers {
			if _, err := client.Post[any](s.ctx, h.Client, client.Path("projects", h.project, "shares"), api.NewShare{Peer: reader.name}); err != nil {
				return err
			}
		}
	}
	// A peer gets no version from before it has accepted.
	return s.until(func() error { return cmp.Or(s.each(s.approve), s.each(s.sharing)) })
}

func (s *soak) register(h *hub) error {
	err := h.signIn()
	_, spaceErr := client.Post[any](s.ctx, h.Client, "/spaces", api.NewSpace{Name: space})
	project, projectErr := client.Post[document.Project](s.ctx, h.Client, client.Path("spaces", space, "projects"), document.NewProject{Name: h.name, Type: "development"})
	h.project = project.ID
	return cmp.Or(err, spaceErr, projectErr)
}

// pair gives no address, so the joiner must have heard of the inviter by mDNS.
func (s *soak) pair(inviter, joiner *hub) error {
	made, err := client.Post[peer.Invitation](s.ctx, inviter.Client, "/peers/invite", nil)
	if err == nil {
		_, err = client.Post[any](s.ctx, joiner.Client, "/peers/join", peer.Join{Code: made.Code})
	}
	return err
}

func (s *soak) sharing(h *hub) error {
	shares, err := client.Get[[]document.Share](s.ctx, h.Client, "/shares")
	if len(shares) != 2*len(h.readers) || slices.ContainsFunc(shares, func(sh document.Share) bool { return sh.State != document.Active }) {
		return cmp.Or(err, fmt.Errorf("not all of its shares are active: %+v", shares))
	}
	return nil
}
