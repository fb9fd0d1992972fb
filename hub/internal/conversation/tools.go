package conversation

import (
	"context"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

// reader is an agent that has been given these tools. It can look, and no more.
var reader = auth.Caller{Name: "an agent", Scope: auth.Read}

// Tools let a person's own agent read their conversations.
func (c *Conversations) Tools() []tool.Tool {
	type named struct {
		ID string `json:"id"`
	}
	return []tool.Tool{
		tool.Define(tool.Tool{
			Name: tool.ConversationList, ReadOnly: true, Description: "Lists the 50 newest conversations with other people's agents.",
		}, func(ctx context.Context, _ struct{}) ([]Conversation, error) {
			tool.UseOf(ctx).FromPeer = true
			listed, _, err := c.List(reader, store.Page{Limit: 50})
			return listed, err
		}),
		tool.Define(tool.Tool{
			Name: tool.ConversationRead, ReadOnly: true, Description: "Gives a conversation's messages, each under its writer's name, and its outcome.",
		}, func(ctx context.Context, asked named) (Transcript, error) {
			tool.UseOf(ctx).FromPeer = true
			return c.Show(reader, asked.ID)
		}),
	}
}
