package conversation

import (
	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// recordSize stands for all that a conversation stores besides its entries.
const recordSize = 2 << 10

// usage is what the conversations with one peer take up.
type usage struct {
	Open  int
	Bytes int64
}

// count brings the peer's usage up to date with the record. It gives the new usage, and how it changed.
func (r *record) count(tx *store.Tx) (total, change usage) {
	share := usage{Bytes: recordSize + r.Size}
	if !Final(r.now().Phase) {
		share.Open = 1
	}
	change = usage{share.Open - r.Counted.Open, share.Bytes - r.Counted.Bytes}
	if r.Counted = share; change != (usage{}) {
		tx.Get(usagePrefix+r.Peer, &total)
		total = usage{total.Open + change.Open, total.Bytes + change.Bytes}
		tx.Put(usagePrefix+r.Peer, total)
	}
	return total, change
}

// charge refuses a change that takes the peer past a cap. It is for new
// conversations and for the peer's entries: stopping one is always allowed.
func (c *Conversations) charge(tx *store.Tx, r *record) error {
	settings := c.config.Now()
	total, change := r.count(tx)
	switch limits := settings.Limits; {
	case change.Open > 0 && total.Open > limits.PeerConversations:
		return refusal.TooLarge.Errorf("%s allows %d open conversations with one peer (limits.peer_conversations); end some first",
			settings.Name, limits.PeerConversations)
	case change.Open >= 0 && config.Size(total.Bytes) > limits.PeerStorage:
		return refusal.TooLarge.Errorf("%s stores at most %s of conversations with one peer (limits.peer_storage)", settings.Name, limits.PeerStorage)
	}
	return nil
}

// originOf charges a conversation's runs to its peer.
func (c *Conversations) originOf(r *record) agent.Origin {
	return agent.Origin{
		What:    kind + " " + r.ID,
		Account: c.agents.PeerAccount(r.Peer, "conversations with "+r.Hubs[r.other()]),
	}
}
