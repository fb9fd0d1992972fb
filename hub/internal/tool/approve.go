package tool

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// needsPerson gives the question to put to a person, or "" if the call need not wait for one.
func (p passage) needsPerson(tool *entry) (title string, err error) {
	title = p.Agent + " wants to use " + tool.Name
	switch {
	case p.Agent == "" || tool.Unasked:
		return "", nil
	case (!tool.ReadOnly || tool.Network || p.call.Network) && p.Run.Tainted() && !slices.Contains(p.Named, tool.Name):
		if p.Step != "" {
			return title + ", after reading text from a peer or a webhook", nil
		}
		return title + ", after reading a peer's text", nil
	case tool.ReadOnly || p.Unattended.Allows(tool.Name):
		return "", nil
	}
	var standing Standing
	_, err = p.store.Get(standingKey(p.Agent, tool.Name), &standing)
	switch standing.Digest {
	case tool.Digest():
		return "", err
	case "":
		return title, err
	}
	return title + ", which has changed since you approved it", err
}

// approve gives the tool that may now run. Only Decide writes a verdict, so no text can.
func (p passage) approve(ctx context.Context, tool *entry) (*entry, error) {
	question, asked := p.past[TypeQuestion]
	if !asked {
		title, err := p.needsPerson(tool)
		if title == "" || err != nil {
			return tool, err
		}
		if question, err = p.ask(tool, title); err != nil {
			return nil, err
		}
	}
	verdict, err := p.await(ctx, question.Approval)
	if err != nil && !errors.Is(err, ErrSuspended) {
		return nil, errors.Join(err, p.Run.Commit(func(tx *store.Tx) error {
			approval.Withdraw(tx, question.Approval)
			return nil
		}))
	}
	switch tool = p.find(ctx, p.Caller, tool.Name); {
	case err != nil:
		return nil, err
	case verdict.Error != "":
		return nil, refusal.Forbidden.Errorf("%s", verdict.Error)
	case tool == nil || tool.Held != "" || tool.Digest() != question.Digest:
		return nil, refusal.Conflict.Errorf("%s changed while its call waited for approval, and was not run", p.call.Name)
	}
	return tool, nil
}

func (p passage) ask(tool *entry, title string) (Record, error) {
	question := p.stamp(Record{Type: TypeQuestion, Arguments: p.call.Arguments, Digest: tool.Digest()})
	err := p.Run.Commit(func(tx *store.Tx) error {
		question.Approval = approval.Ask(tx, approval.Approval{
			Kind: approval.ToolCall, Title: title, Detail: p.call.Arguments, Subject: question.Digest,
			Agent: p.Agent, Tool: tool.Name, Stream: p.Run.Stream(), Key: p.call.Key,
		})
		tx.AppendJSON(p.Run.Stream(), question)
		return nil
	})
	return question, err
}

// await reads the run's own stream for the verdict, which may have come while the hub was starting.
func (p passage) await(ctx context.Context, id string) (Record, error) {
	defer p.Run.Wait()()
	for update, err := range p.store.Updates(ctx, p.Run.Stream(), 0) {
		for _, entry := range update.Entries {
			var record Record
			if bytes.Contains(entry.Body, []byte(id)) && json.Unmarshal(entry.Body, &record) == nil && record.Type == TypeVerdict && record.Approval == id {
				return record, nil
			}
		}
		if err != nil {
			return Record{}, err
		}
	}
	return Record{}, context.Cause(ctx)
}

// Decide is the approval.Decider of tool calls.
func (g *Gate) Decide(_ context.Context, who auth.Caller, q approval.Approval, yes bool, answer approval.Answer) error {
	verdict := Record{Time: time.Now().UTC(), Type: TypeVerdict, Key: q.Key, Agent: q.Agent, Tool: q.Tool, Approval: q.ID}
	action := "approve tool"
	if !yes {
		action, verdict.Error = "reject tool", fmt.Sprintf("the person rejected this call: %.4000s", cmp.Or(answer.Comment, "no reason given"))
	}
	return g.store.Update(func(tx *store.Tx) error {
		if _, waits := approval.Find(&tx.Snapshot, q.ID); !waits {
			return approval.ErrAnswered
		}
		if approval.Withdraw(tx, q.ID); yes && answer.Always {
			action = "always approve tool"
			tx.Put(standingKey(q.Agent, q.Tool), Standing{q.Agent, q.Tool, verdict.Time, q.Subject})
		}
		tx.AppendJSON(q.Stream, verdict)
		who.Audit(tx, action, fmt.Sprintf("%s for %s, in %s", q.Tool, q.Agent, strings.Replace(q.Stream, "/", " ", 1)))
		return nil
	})
}
