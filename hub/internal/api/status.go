package api

import (
	"context"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/doctor"
)

// Status describes a hub.
type Status struct {
	Name      string   `json:"name"`
	ID        string   `json:"id"`
	QUIC      string   `json:"quic" doc:"Where it takes peers"`
	Discovery string   `json:"discovery" enum:"visible,hidden,off"`
	Peers     int      `json:"peers"`
	Online    int      `json:"online" doc:"How many of its peers are"`
	Problems  []string `json:"problems" doc:"Faults in its files, its MCP servers and its agents' memory, and why discovery is not working"`
}

// Status describes the hub.
func (p Parts) Status(who auth.Caller) (Status, error) {
	peers, err := p.Peers.List(who)
	if err != nil {
		return Status{}, err
	}
	files := p.Config.Refresh()
	status := Status{
		Name: files.Name, ID: p.Peers.ID(), QUIC: p.Peers.Addr().String(), Discovery: files.Discovery, Peers: len(peers),
		Problems: p.faults(files),
	}
	for _, listed := range peers {
		if listed.Online {
			status.Online++
		}
	}
	if err := p.Peers.DiscoveryFault(); err != nil {
		status.Problems = append(status.Problems, err.Error())
	}
	return status, nil
}

func (p Parts) faults(files *config.Config) []string {
	faults := append(files.Faults(), slices.Concat(p.Tools.Clashes(), p.Servers.Problems())...)
	if p.Memories != nil {
		return append(faults, p.Memories.Problems()...)
	}
	return faults
}

func (p Parts) examine(ctx context.Context, who auth.Caller, _ *struct{}) ([]doctor.Finding, error) {
	patient := doctor.Patient{Config: p.Config, Store: p.Store, Plugins: p.Plugins.Catalog(), Setup: p.Setup, Peers: p.Peers, Faults: p.faults(p.Config.Refresh())}
	if p.Peers == nil && who.May(auth.Admin) == nil {
		if err := tryPorts(p.Config.Home(), p.Config); err != nil {
			patient.Faults = append(patient.Faults, err.Error())
		}
	}
	return patient.Examine(ctx, who)
}
