package a2a

import (
	"fmt"
	"strings"

	sdk "github.com/a2aproject/a2a-go/v2/a2a"

	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/task"
	"github.com/hubbub/hubbub/protocol/contract"
)

var states = map[string]sdk.TaskState{
	task.Working: sdk.TaskStateWorking, task.Asking: sdk.TaskStateInputRequired,
	task.Completed: sdk.TaskStateCompleted, task.Failed: sdk.TaskStateFailed, task.Cancelled: sdk.TaskStateCanceled,
}

// stateOf gives "" for any state, and for one of A2A's that the hub lacks, a state that no task is in.
func stateOf(wanted sdk.TaskState) string {
	for state, named := range states {
		if named == wanted {
			return state
		}
	}
	if wanted == "" {
		return ""
	}
	return "other"
}

// messageOf joins the texts. Several parts of data become a list.
func messageOf(request *sdk.SendMessageRequest) (m task.Message, err error) {
	sent := request.Message
	if sent == nil {
		return m, sdk.NewError(sdk.ErrInvalidParams, "there is no message")
	} else if request.Config != nil && request.Config.PushConfig != nil {
		return m, sdk.ErrPushNotificationNotSupported
	}
	var texts []string
	var data []any
	for _, part := range sent.Parts {
		if part == nil {
			continue
		}
		switch content := part.Content.(type) {
		case sdk.Text:
			texts = append(texts, string(content))
		case sdk.Data:
			data = append(data, content.Value)
		default:
			return m, sdk.NewError(sdk.ErrUnsupportedContentType, "this agent takes text and data, and no files")
		}
	}
	m = task.Message{ID: sent.ID, Task: string(sent.TaskID), Context: sent.ContextID, Text: strings.Join(texts, "\n")}
	if len(data) == 1 {
		m.Data = store.JSON(data[0])
	} else if data != nil {
		m.Data = store.JSON(data)
	}
	return m, nil
}

func partsOf(e task.Entry) (parts sdk.ContentParts) {
	if e.Text != "" {
		parts = append(parts, sdk.NewTextPart(e.Text))
	}
	if e.Data != nil {
		parts = append(parts, sdk.NewDataPart(e.Data))
	}
	return parts
}

// Each turn's reply is an artifact.
func replyOf(turn int, parts sdk.ContentParts) *sdk.Artifact {
	return &sdk.Artifact{ID: sdk.ArtifactID(fmt.Sprint("reply-", turn)), Parts: parts}
}

func statusOf(t task.Task) sdk.TaskStatus {
	status := sdk.TaskStatus{State: states[t.State], Timestamp: &t.Updated}
	if t.Why != "" {
		status.Message = &sdk.Message{
			ID: fmt.Sprint(t.ID, "-", t.Turns, "-", t.State), TaskID: sdk.TaskID(t.ID), ContextID: t.Context, Role: sdk.MessageRoleAgent, Parts: sdk.ContentParts{sdk.NewTextPart(t.Why)},
		}
	}
	return status
}

func taskOf(t task.Task, history *int) *sdk.Task {
	shown := &sdk.Task{ID: sdk.TaskID(t.ID), ContextID: t.Context, Status: statusOf(t)}
	for _, e := range t.Entries {
		if parts := partsOf(e); e.Origin == contract.OriginPeer {
			shown.History = append(shown.History, &sdk.Message{ID: e.MessageID, TaskID: shown.ID, ContextID: t.Context, Role: sdk.MessageRoleUser, Parts: parts})
		} else if parts != nil {
			shown.Artifacts = append(shown.Artifacts, replyOf(e.Turns, parts))
		}
	}
	if history != nil {
		shown.History = shown.History[len(shown.History)-min(max(*history, 0), len(shown.History)):]
	}
	return shown
}

// teller makes events of a task's news. A stream has one turn.
type teller struct {
	task task.Task
	told int // bytes of the reply
}

func (t *teller) tell(news task.News) (events []sdk.Event) {
	if news.Entry == nil {
		return []sdk.Event{t.chunk(news.Turn, task.Entry{Text: news.Text}, false)}
	}
	if rest := *news.Entry; rest.Origin == contract.OriginSelf && (rest.Text != "" || rest.Data != nil) {
		rest.Text = rest.Text[min(t.told, len(rest.Text)):] // The preview may have been cut short.
		events = append(events, t.chunk(rest.Turns, rest, true))
	}
	return append(events, &sdk.TaskStatusUpdateEvent{TaskID: sdk.TaskID(t.task.ID), ContextID: t.task.Context, Status: statusOf(news.Task)})
}

func (t *teller) chunk(turn int, more task.Entry, last bool) sdk.Event {
	parts := partsOf(more)
	if parts == nil { // An artifact must have one.
		parts = sdk.ContentParts{sdk.NewTextPart("")}
	}
	event := &sdk.TaskArtifactUpdateEvent{TaskID: sdk.TaskID(t.task.ID), ContextID: t.task.Context, Artifact: replyOf(turn, parts), Append: t.told > 0, LastChunk: last}
	t.told += len(more.Text)
	return event
}
