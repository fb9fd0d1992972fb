package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

// verdicts says, for each kind of question, what a yes and a no do, and how to answer it.
var verdicts = map[approval.Kind]struct{ approve, reject, how string }{
	approval.Invitation: {"Accepted.", "Declined.", "approve [--agent A] accepts it; reject declines it"},
	approval.Handoff:    {"Resumed.", "Terminated.", "approve [--note TEXT] resumes; reject terminates the conversation"},
	approval.Outcome:    {"Approved.", "Rejected.", "read it with `conversation show`; approve signs it; reject [--comment TEXT] sends it back"},
	approval.Rejection:  {"Reopened.", "Terminated.", "`conversation edit` resubmits; approve reopens the conversation; reject terminates it"},
	approval.Pairing:    {"Paired.", "Dropped.", "approve --code CODE pairs; reject drops it"},
	approval.Share:      {"Accepted.", "Declined.", "approve --space SPACE takes it into that space; reject declines it"},
	approval.Step:       {"Approved.", "Rejected.", "approve [--note TEXT] lets the workflow go on; reject [--comment TEXT] says no"},
	approval.CutOff:     {"It goes on.", "The step has failed.", "approve runs it again; approve --done goes on without; reject fails the step"},
	approval.ToolCall:   {"Approved.", "Rejected.", "approve [--always] runs it; reject [--comment TEXT] tells the model no"},
	approval.HeldBack:   {"It can start conversations again.", "Its tokens are revoked.", "approve lets it start conversations again; reject revokes its tokens"},
	approval.Reminder:   {"Done.", "Dismissed.", "approve or reject takes it out of the inbox"},
	approval.Task:       {"It goes on.", "The task has ended.", "approve [--note TEXT] has the agent go on; reject ends the task"},
	approval.Fork:       {"Done.", "Dismissed.", "approve or reject takes it out of the inbox"},
	approval.ToolChange: {"Released.", "It stays held.", "approve lets agents use it as it is now; reject keeps it held"},
}

func (a *app) approval() *cobra.Command {
	var answer approval.Answer
	decide := func(verb, summary string, done func(approval.Kind) string) *cobra.Command {
		return remote(a, verb+" ID", summary, 1,
			func(ctx context.Context, hub client.Client, args []string) (approval.Approval, error) {
				return client.Post[approval.Approval](ctx, hub, client.Path("approvals", args[0], verb), answer)
			},
			func(answered approval.Approval) { a.out.printf("%s\n", done(answered.Kind)) })
	}
	approve := decide("approve", "Say yes", func(kind approval.Kind) string { return verdicts[kind].approve })
	withText(approve, &answer.Agent, "agent", "for an invitation: the agent that speaks")
	withText(approve, &answer.Note, "note", "for a handoff: a private note for the agent; for a workflow's step: your comment")
	withText(approve, &answer.Code, "code", "for a pairing: the code on the other person's screen")
	withText(approve, &answer.Space, "space", "for a shared project: the space that it goes into")
	approve.Flags().BoolVar(&answer.Done, "done", false, "for a step that was cut off: it did take effect, so do not run it again")
	approve.Flags().BoolVar(&answer.Always, "always", false, "for a tool call: approve this tool for this agent from now on")
	reject := decide("reject", "Say no", func(kind approval.Kind) string { return verdicts[kind].reject })
	return group("approval", "Answer what waits for you: tool calls, workflows' steps, invitations, handoffs, outcomes, reminders, shared projects and pairing requests",
		listing(a, a.withRunning, "list", "List the inbox, newest first", "/approvals", a.showApprovals),
		approve,
		withText(reject, &answer.Comment, "comment", "what the peer or the model is told"),
		remote(a, "standing", "List the tools that you have approved for an agent from now on", 0, get[[]tool.Standing]("/standing-approvals"),
			func(all []tool.Standing) {
				table(a, all, "No standing approvals.", "AGENT TOOL SINCE", func(s tool.Standing) []string { return []string{s.Agent, s.Tool, when(s.Since)} })
			}),
		remote(a, "revoke AGENT TOOL", "Have an agent ask about a tool again", 2, remove[tool.Standing]("/standing-approvals"),
			func(s tool.Standing) { a.out.printf("%s asks about %s again.\n", s.Agent, s.Tool) }))
}

func (a *app) showApprovals(questions []approval.Approval) {
	if len(questions) == 0 {
		a.progress.printf("Nothing waits for you.\n")
	}
	for _, q := range questions {
		a.out.stylef(bold, "%s  %s\n", q.ID, q.Title)
		a.out.printf("  %s\n", indented(visible(q.Detail)))
		a.out.stylef(dim, "%s%s: %s\n\n", when(q.Created), whereAsked(q), verdicts[q.Kind].how)
	}
}

func whereAsked(q approval.Approval) string {
	switch {
	case q.Conversation != "":
		return ", conversation " + q.Conversation
	case q.Execution != "":
		return ", execution " + q.Execution
	case q.Run() != "":
		return ", run " + q.Run()
	}
	return ""
}
