package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"

	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/words"
)

const maxArtifacts = 1000

// hearing puts together what an agent sends for one message.
type hearing struct {
	Request
	news func()

	task      a2a.TaskID
	status    a2a.TaskStatus
	artifacts []*artifact
	spoken    *artifact // the last that was previewed
	// earlier are the artifacts that the task had before this message.
	earlier map[a2a.ArtifactID]string
	// missed is what the last task has given since it asked.
	missed []string
	last   string // of the agent's messages in the task's history
	size   int
}

type artifact struct {
	id   a2a.ArtifactID
	text strings.Builder
}

func (h *hearing) settled() bool {
	state := h.status.State
	return state.Terminal() || state == a2a.TaskStateInputRequired || state == a2a.TaskStateAuthRequired
}

// follow streams if the agent can. If that ends or is cut before the task does, it polls.
func (h *hearing) follow(ctx context.Context, client *a2aclient.Client) error {
	h.resume(ctx, client)
	message := &a2a.Message{ID: a2a.NewMessageID(), ContextID: h.Context, TaskID: a2a.TaskID(h.Task), Role: a2a.MessageRoleUser, Parts: a2a.ContentParts{a2a.NewTextPart(h.Text)}}
	// A poll could not tell a task that still waits from one that waits again.
	polls := !client.Card().Capabilities.Streaming && h.Task == ""
	for event, err := range client.SendStreamingMessage(ctx, &a2a.SendMessageRequest{Message: message, Config: &a2a.SendMessageConfig{ReturnImmediately: polls}}) {
		if _, reset := errors.AsType[*net.OpError](err); h.task != "" && (reset || errors.Is(err, io.ErrUnexpectedEOF)) {
			break
		} else if errors.Is(err, a2a.ErrUnsupportedOperation) && h.status.State == "" {
			h.task = "" // One that takes no message now may yet go on by itself, and so is not cancelled.
		}
		if err != nil {
			return explain(err)
		}
		// A task that goes on may first be shown as it stood.
		_, shown := event.(*a2a.Task)
		if err := h.take(event); err != nil || h.settled() && (!shown || h.Task == "" || h.status.State.Terminal()) {
			return err
		}
	}
	for wait := 50 * time.Millisecond; !h.settled(); wait = min(2*wait, 2*time.Second) {
		if h.task == "" {
			return errors.New("it sent neither a message nor a task")
		}
		background.Sleep(ctx, wait) // If ctx has ended, the request says so.
		task, err := client.GetTask(ctx, &a2a.GetTaskRequest{ID: h.task})
		if err == nil {
			err = h.take(task)
		}
		if err != nil {
			return explain(err)
		}
	}
	return nil
}

// resume notes what a waiting task has so far. One that has gone on by itself leaves only
// its context to go on in and, if it has completed, a result with which the reply begins.
func (h *hearing) resume(ctx context.Context, client *a2aclient.Client) {
	if h.Task == "" {
		return
	}
	task, err := client.GetTask(ctx, &a2a.GetTaskRequest{ID: a2a.TaskID(h.Task)})
	if errors.Is(err, a2a.ErrTaskNotFound) {
		h.Task, h.Heard = "", nil
	}
	if err != nil {
		return
	}
	artifacts := slices.DeleteFunc(task.Artifacts, func(a *a2a.Artifact) bool { return a == nil })
	if task.Status.State == a2a.TaskStateInputRequired {
		h.task, h.earlier = task.ID, map[a2a.ArtifactID]string{}
		for _, a := range artifacts {
			h.earlier[a.ID] = textOf(a.Parts)
		}
		return
	}
	for _, a := range artifacts {
		if task.Status.State == a2a.TaskStateCompleted && !slices.Contains(h.Heard, a.ID) {
			h.missed = append(h.missed, textOf(a.Parts))
		}
	}
	if h.Task, h.Heard = "", nil; h.missed != nil {
		text := strings.Join(h.missed, "\n\n") + "\n\n"
		if h.size += len(text); config.Size(h.size) <= h.Limit {
			h.Say(text)
		}
	}
}

func (h *hearing) take(event a2a.Event) error {
	if event == nil {
		return errors.New("it sent an event of no known kind")
	}
	info := event.TaskInfo()
	h.task, h.Context = cmp.Or(info.TaskID, h.task), cmp.Or(info.ContextID, h.Context)
	switch event := event.(type) {
	case *a2a.Message:
		h.become(a2a.TaskStatus{State: a2a.TaskStateCompleted, Message: event})
	case *a2a.TaskStatusUpdateEvent:
		h.become(event.Status)
	case *a2a.TaskArtifactUpdateEvent:
		h.hear(event.Artifact, event.Append)
	case *a2a.Task:
		for _, a := range event.Artifacts {
			h.hear(a, false)
		}
		if last := len(event.History) - 1; last >= 0 && event.History[last] != nil && event.History[last].Role == a2a.MessageRoleAgent {
			h.last = said(event.History[last])
		}
		h.become(event.Status)
	}
	if config.Size(h.size+len(h.last)+len(h.task)+len(h.Context)) > h.Limit || len(h.artifacts) > maxArtifacts {
		return fmt.Errorf("its reply is over %s (limits.message), or in over %d pieces", h.Limit, maxArtifacts)
	}
	return nil
}

func (h *hearing) become(status a2a.TaskStatus) {
	text, before := said(status.Message), h.status
	if h.status = status; status.State == before.State && text == said(before.Message) {
		return
	}
	h.news()
	if h.size += len(text); !h.settled() && text != "" && config.Size(h.size) <= h.Limit {
		h.Think(text + "\n")
	}
}

// hear takes more of an artifact, or all of it anew.
func (h *hearing) hear(sent *a2a.Artifact, appended bool) {
	if sent == nil || len(h.artifacts) > maxArtifacts {
		return
	}
	text := textOf(sent.Parts)
	at := slices.IndexFunc(h.artifacts, func(a *artifact) bool { return a.id == sent.ID })
	if old, had := h.earlier[sent.ID]; text == "" || at < 0 && had && old == text {
		return
	} else if at < 0 {
		at, h.artifacts = len(h.artifacts), append(h.artifacts, &artifact{id: sent.ID})
		h.size += len(sent.ID)
	}
	a, continues := h.artifacts[at], true
	if !appended {
		if text, continues = strings.CutPrefix(text, a.text.String()); !continues {
			h.size -= a.text.Len()
			a.text.Reset()
		}
	}
	if a.text.WriteString(text); text == "" {
		return
	}
	h.news()
	if h.size += len(text); continues && config.Size(h.size) <= h.Limit {
		if h.spoken != nil && h.spoken != a {
			text = "\n\n" + text
		}
		h.spoken = a
		h.Say(text)
	}
}

func (h *hearing) outcome() (Reply, error) {
	var texts []string
	for _, a := range h.artifacts {
		texts = append(texts, a.text.String())
	}
	reply, status := Reply{Place: Place{Context: h.Context}}, said(h.status.Message)
	switch state := h.status.State; {
	case state == a2a.TaskStateCompleted:
		reply.Text = cmp.Or(strings.Join(texts, "\n\n"), status, h.last)
	case state == a2a.TaskStateInputRequired && h.Converses:
		reply.Text, reply.Task = strings.Join(append(texts, cmp.Or(status, "(It waits for more from you.)")), "\n\n"), string(h.task)
		reply.Heard = h.Heard
		for _, a := range h.artifacts {
			reply.Heard = append(reply.Heard, a.id)
		}
	case state == a2a.TaskStateInputRequired:
		return reply, fmt.Errorf("it needs more than it was told: %.2000q", status)
	default:
		return reply, fmt.Errorf("its task has the state %.40q: %.2000q", strings.ToLower(strings.TrimPrefix(string(state), "TASK_STATE_")), status)
	}
	reply.Text = strings.Join(append(h.missed, reply.Text), "\n\n")
	return reply, nil
}

func said(message *a2a.Message) string {
	if message == nil {
		return ""
	}
	return textOf(message.Parts)
}

// textOf gives data as JSON. It names a file, and never fetches one.
func textOf(parts a2a.ContentParts) string {
	var text strings.Builder
	for _, part := range slices.DeleteFunc(slices.Clone(parts), func(part *a2a.Part) bool { return part == nil }) {
		if plain, isText := part.Content.(a2a.Text); isText {
			text.WriteString(string(plain))
			continue
		} else if text.Len() > 0 {
			text.WriteString("\n")
		}
		if data, isData := part.Content.(a2a.Data); isData {
			_ = json.NewEncoder(&text).Encode(data.Value) // It came as JSON.
		} else {
			fmt.Fprintf(&text, "(A file, which was not read: %.300s)\n", words.OneLine(part.Filename+" "+part.MediaType+" "+string(part.URL())))
		}
	}
	return text.String()
}
