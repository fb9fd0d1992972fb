package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/memory"
)

func (a *app) memory() *cobra.Command {
	return group("memory", "Read, add to, correct and delete what the local agents remember",
		a.memoryAdd(), a.memorySearch(), a.memoryList(),
		recalling(a, "show ID", "Print a memory in full, and where it came from", 1, 1, get[memory.Memory]("/memories"), a.showMemory),
		a.memoryEdit(), a.memoryForget(),
		remote(a, "reflect AGENT", "Have an agent turn its new messages into notes now", 1,
			func(ctx context.Context, hub client.Client, args []string) (memory.Reflected, error) {
				return client.Post[memory.Reflected](ctx, hub, client.Path("agents", args[0], "reflect"), nil)
			}, a.showReflected),
		a.memoryGraph())
}

func memoriesOf(agent string) string { return client.Path("agents", agent, "memories") }

func (a *app) memorySearch() *cobra.Command {
	var limit int
	cmd := recalling(a, "search AGENT QUERY", "Find what an agent remembers of something, best first", 2, 2,
		func(ctx context.Context, hub client.Client, args []string) ([]memory.Found, error) {
			if limit < 1 || limit > 100 {
				return nil, fmt.Errorf("--limit is from 1 to 100, and not %d", limit)
			}
			query := url.Values{"query": {cmp.Or(args[1], " ")}, "limit": {strconv.Itoa(limit)}}
			return client.Get[[]memory.Found](ctx, hub, memoriesOf(args[0])+"/search?"+query.Encode())
		}, a.showFound)
	cmd.Flags().IntVar(&limit, "limit", 10, "give only the best `N`")
	return cmd
}

func (a *app) memoryList() *cobra.Command {
	var messages bool
	cmd := listingAt(a, a.withMemories, "list AGENT", "List an agent's notes, newest first. "+memory.Team+" has those that are published", 1,
		func(args []string) string {
			if messages {
				return memoriesOf(args[0]) + "?type=" + memory.Message
			}
			return memoriesOf(args[0])
		}, func(listed []memory.Memory) {
			if messages {
				a.showMemories(listed, "No messages yet. An agent remembers what you say in `hubbub chat`.")
			} else {
				a.showMemories(listed, "No notes yet. Write one with `hubbub memory add AGENT TEXT`; --messages lists what was said in chats.")
			}
		})
	cmd.Flags().BoolVar(&messages, "messages", false, "list the messages that it remembers from chats instead")
	return cmd
}

func (a *app) memoryGraph() *cobra.Command {
	var depth int
	cmd := recalling(a, "graph AGENT [ENTITY [OTHER]]", "Print the newest relations, those around an entity, or a shortest path between two", 1, 3,
		func(ctx context.Context, hub client.Client, args []string) (memory.Graph, error) {
			if depth < 1 || depth > 3 {
				return memory.Graph{}, fmt.Errorf("--depth is from 1 to 3, and not %d", depth)
			}
			args = append(args, "", "")
			query := url.Values{"entity": {args[1]}, "to": {args[2]}, "depth": {strconv.Itoa(depth)}}
			return client.Get[memory.Graph](ctx, hub, memoriesOf(args[0])+"/graph?"+query.Encode())
		}, a.showGraph)
	cmd.Flags().IntVar(&depth, "depth", 1, "go `N` steps around the entity")
	return cmd
}
