package main

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"

	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/document"
)

// auditDocuments checks a hub's project, and each reader's copy of it.
func (s *soak) auditDocuments(h *hub) error {
	own, err := s.download(h, h.project)
	if err != nil {
		return err
	}
	for v, sum := range h.ledger.versions {
		if own[v] != sum {
			return fmt.Errorf("it acknowledged version %d of %s, which is lost or changed", v.number, v.doc)
		}
	}
	for _, reader := range h.readers {
		copied, err := s.download(reader, h.project)
		if err != nil || !maps.Equal(copied, own) {
			return cmp.Or(err, fmt.Errorf("its %d versions are not the %d that %s has", len(own), len(copied), reader.name))
		}
		s.held.add(copies, len(copied))
	}
	s.held.add(versions, len(own))
	return nil
}

// download hashes each version here, so as not to take the hub's word.
func (s *soak) download(h *hub, project string) (digests, error) {
	sums := digests{}
	for _, kind := range []string{"api", "design"} {
		all, err := s.history(h, project, kind)
		if err != nil {
			return nil, err
		}
		for _, v := range all {
			text, err := h.Download(s.ctx, fmt.Sprint(client.Path("documents", project, kind), "?raw=true&version=", v.Number))
			if err != nil {
				return nil, err
			}
			sums[version{v.DocID, v.Number}] = sha256.Sum256(text)
		}
	}
	return sums, nil
}

// history may be empty, as a kill can fall into each push of a short lap.
func (s *soak) history(h *hub, project, kind string) ([]document.Version, error) {
	all, err := client.Get[[]document.Version](s.ctx, h.Client, client.Path("documents", project, kind, "versions"))
	return all, forgive(err, document.DocNotFound)
}
