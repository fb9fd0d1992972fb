package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/peer"
)

// demoOptions are the flags of demo.
type demoOptions struct {
	lists                map[string]*string // by the agent that reads it
	encoding, decimal    string
	modelURL, model, key string
	topic, goal          string
	rounds               int
	console              bool
}

func (a *app) demo() *cobra.Command {
	var o demoOptions
	cmd := command("demo", "Watch two throw-away hubs on this machine pair, and their agents negotiate", 0, 0,
		func(ctx context.Context, _ []string) error { return a.runDemo(ctx, o) })
	flags := cmd.Flags()
	o.lists = map[string]*string{
		"buyer":  flags.String("buyer", "", "your own price list for the buyer: a `file` with item, quantity and max price"),
		"seller": flags.String("seller", "", "your own price list for the seller: a `file` with item, list price and lowest price"),
	}
	flags.StringVar(&o.encoding, "encoding", "", "the encoding of your lists, such as gb18030 (default utf-8)")
	flags.StringVar(&o.decimal, "decimal", "", "the decimal mark of your lists, where they leave it in doubt")
	flags.StringVar(&o.modelURL, "model-url", "", "run model-backed agents on the OpenAI-compatible server at this `URL`")
	flags.StringVar(&o.model, "model", "", "the model's `name` on that server")
	flags.StringVar(&o.key, "key", "", "the environment `variable` that holds the server's key")
	flags.StringVar(&o.topic, "topic", "", "what the agents talk about")
	flags.StringVar(&o.goal, "goal", "", "what they should reach")
	flags.IntVar(&o.rounds, "rounds", 10, "the most rounds")
	flags.BoolVar(&o.console, "console", false, "keep both hubs up, at a pace that you can follow, and print a sign-in link for each")
	cmd.MarkFlagsRequiredTogether("model-url", "model")
	cmd.MarkFlagsMutuallyExclusive("model-url", "buyer")
	cmd.MarkFlagsMutuallyExclusive("model-url", "seller")
	return cmd
}

func (a *app) runDemo(ctx context.Context, o demoOptions) error {
	if o.modelURL != "" && o.topic == "" {
		return errors.New("model-backed agents need something to talk about: give --topic, and --goal")
	}
	if o.modelURL != "" && !strings.HasPrefix(o.modelURL, "http://") && !strings.HasPrefix(o.modelURL, "https://") {
		return errors.New("--model-url must start with http:// or https://")
	}
	signal.Ignore(syscall.SIGPIPE) // Dying of a closed pipe would leave the homes behind.
	dir, err := os.MkdirTemp("", "hubbub-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	var hubs [2]*demoHub
	for i, cast := range [2][2]string{{"ada", "buyer"}, {"bob", "seller"}} {
		if hubs[i], err = openDemoHub(ctx, dir, cast[0], cast[1], o); err != nil {
			return err
		}
		defer hubs[i].Close()
	}
	ada, bob := hubs[0], hubs[1]
	a.progress.printf("Started two hubs, ada and bob, on loopback only.\n")
	if err := a.pairDemoHubs(ctx, ada.api, bob.api); err != nil {
		return err
	}
	if o.modelURL == "" {
		a.progress.printf("Their agents are rule-based, with no model: each reads its own price list, and concedes by a fixed strategy.\n\n")
		o.topic, o.goal = cmp.Or(o.topic, "An order from the buyer's list"), cmp.Or(o.goal, "Agree on a price for each item")
	} else {
		a.progress.printf("Their agents are both the model %s.\n\n", o.model)
	}
	start := conversation.Start{Peer: "bob", Topic: o.topic, Goal: o.goal, Rounds: &o.rounds}
	if o.console {
		return a.showInConsole(ctx, start, ada.api, bob.api)
	}
	started, err := client.Post[conversation.Conversation](ctx, ada.api, "/conversations", start)
	if err != nil {
		return err
	}
	return a.followDemo(ctx, started.ID, ada.api, bob.api)
}

func (a *app) pairDemoHubs(ctx context.Context, ada, bob client.Client) error {
	invitation, err := client.Post[peer.Invitation](ctx, ada, "/peers/invite", nil)
	if err != nil {
		return err
	}
	status, err := client.Get[api.Status](ctx, ada, "/status")
	if err != nil {
		return err
	}
	join := peer.Join{Code: invitation.Code}
	if poll(ctx, time.Second, func() bool {
		nearby, _ := client.Get[[]peer.Nearby](ctx, bob, "/nearby")
		return slices.ContainsFunc(nearby, func(hub peer.Nearby) bool { return hub.ID == status.ID })
	}) {
		a.progress.printf("bob found ada by mDNS.\n")
	} else {
		a.progress.printf("Loopback carries no multicast here, so bob reaches ada by address instead of mDNS.\n")
		join.Address = status.QUIC
	}
	if _, err := client.Post[peer.Peer](ctx, bob, "/peers/join", join); err != nil {
		return err
	}
	a.progress.printf("They paired by a one-time code, and now talk over QUIC.\n")
	return nil
}

func poll(ctx context.Context, patience time.Duration, done func() bool) bool {
	for end := time.Now().Add(patience); ctx.Err() == nil && time.Now().Before(end); time.Sleep(5 * time.Millisecond) {
		if done() {
			return true
		}
	}
	return false
}

// followDemo shows the conversation from ada's side. Nobody is there to answer a pause, so that ends the demo.
func (a *app) followDemo(ctx context.Context, id string, ada, bob client.Client) error {
	s, path := stage{out: a.out}, client.Path("conversations", id)
	for event, err := range ada.Watch(ctx, id) {
		switch {
		case err != nil || a.out.err != nil:
			return cmp.Or(err, a.out.err)
		case event.Type == conversation.EventState && event.Conversation.State == conversation.Paused:
			s.endLine()
			return whyPaused(ctx, path, ada, bob)
		case a.json:
		case event.Type != conversation.EventState:
			s.play(event)
		case !s.opened:
			s.opening(*event.Conversation)
		}
	}
	transcript, err := client.Get[conversation.Transcript](ctx, ada, path)
	if err == nil && transcript.State != conversation.Completed {
		err = errors.New(standing(transcript.Conversation))
	}
	return cmp.Or(err, a.print(transcript, func() {}))
}

// asFlags rewords a tool's advice for the demo, which has flags in place of an agent's config.
var asFlags = strings.NewReplacer("set encoding to", "set --encoding to", "set decimal to", "set --decimal to")

// whyPaused asks both hubs, since only the one that holds a conversation knows the reason.
func whyPaused(ctx context.Context, path string, hubs ...client.Client) error {
	for _, hub := range hubs {
		if seen, err := client.Get[conversation.Transcript](ctx, hub, path); err != nil {
			return err
		} else if seen.Held {
			return fmt.Errorf("the %s stopped: %s", seen.Agent, asFlags.Replace(seen.Reason))
		}
	}
	return errors.New("the conversation paused")
}
