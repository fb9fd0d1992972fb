package peer

import (
	"github.com/hubbub/hubbub/protocol/contract/shape"
	"github.com/hubbub/hubbub/protocol/wire"
)

// profile lists the public agents, as many as one frame holds.
func (n *Network) profile() *wire.Frame {
	profile := new(wire.Profile)
	room, fields := wire.MaxControlFrame-wire.MaxAgentCard, shape.MaxFields-1
	for _, agent := range n.config.Now().Agents {
		if card := agent.Card(); agent.Public != nil && room > card.SizeVT() && fields >= 3+len(card.Tags) {
			profile.Agents = append(profile.Agents, card)
			room, fields = room-card.SizeVT()-3, fields-3-len(card.Tags)
		}
	}
	return &wire.Frame{Body: &wire.Frame_Profile{Profile: profile}}
}

// readProfile waits for a peer's list of agents, and checks it.
func readProfile(control *channel) (agents []Agent, err error) {
	frame, err := expect[*wire.Frame_Profile](control)
	if err != nil {
		return nil, err
	}
	for _, card := range frame.Profile.Agents {
		if !wire.ValidName(card.Name) || card.SizeVT() > wire.MaxAgentCard {
			return nil, violation("the profile has a bad agent")
		}
		agents = append(agents, Agent{Name: card.Name, Description: card.Description, Tags: card.Tags})
	}
	return agents, nil
}
