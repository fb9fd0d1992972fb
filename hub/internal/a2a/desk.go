package a2a

import (
	"cmp"
	"context"
	"iter"
	"log/slog"
	"time"

	sdk "github.com/a2aproject/a2a-go/v2/a2a"

	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/task"
)

// desk is one agent's a2asrv.RequestHandler. The SDK's own keeps a copy of the whole task for each token.
type desk struct {
	tasks *task.Tasks
	agent string
	log   *slog.Logger
}

// fault gives an error A2A's code. conflict is the one for a task in the wrong state.
func (d *desk) fault(ctx context.Context, err, conflict error) error {
	switch refusal.CodeOf(err) {
	case refusal.NotFound:
		return sdk.NewError(sdk.ErrTaskNotFound, err.Error())
	case refusal.Conflict:
		return sdk.NewError(conflict, err.Error())
	case refusal.Invalid, refusal.TooLarge:
		return sdk.NewError(sdk.ErrInvalidParams, err.Error())
	case refusal.TooMany, refusal.Forbidden:
		return sdk.NewError(sdk.ErrServerError, err.Error())
	}
	_ = api.Failed(ctx, d.log, "A2A", err)
	return sdk.NewError(sdk.ErrInternalError, "the hub cannot do that now")
}

func (d *desk) show(ctx context.Context, t task.Task, history *int, err error) (*sdk.Task, error) {
	if err != nil {
		return nil, d.fault(ctx, err, sdk.ErrTaskNotCancelable)
	}
	return taskOf(t, history), nil
}

func (d *desk) GetTask(ctx context.Context, request *sdk.GetTaskRequest) (*sdk.Task, error) {
	t, err := d.tasks.Get(api.CallerOf(ctx), d.agent, string(request.ID))
	return d.show(ctx, t, request.HistoryLength, err)
}

func (d *desk) CancelTask(ctx context.Context, request *sdk.CancelTaskRequest) (*sdk.Task, error) {
	t, err := d.tasks.Cancel(api.CallerOf(ctx), d.agent, string(request.ID))
	return d.show(ctx, t, nil, err)
}

func (d *desk) ListTasks(ctx context.Context, request *sdk.ListTasksRequest) (*sdk.ListTasksResponse, error) {
	limit := cmp.Or(request.PageSize, 50)
	if limit < 1 || limit > 100 {
		return nil, sdk.NewError(sdk.ErrInvalidParams, "pageSize is from 1 to 100")
	}
	wanted := task.Filter{Context: request.ContextID, State: stateOf(request.Status), Since: *cmp.Or(request.StatusTimestampAfter, new(time.Time))}
	found, err := d.tasks.List(api.CallerOf(ctx), d.agent, wanted, request.PageToken, limit)
	if err != nil {
		return nil, d.fault(ctx, err, sdk.ErrServerError)
	}
	listed := &sdk.ListTasksResponse{Tasks: []*sdk.Task{}, TotalSize: found.Total, PageSize: limit, NextPageToken: found.Next}
	for _, t := range found.Tasks {
		shown := taskOf(t, request.HistoryLength)
		if listed.Tasks = append(listed.Tasks, shown); !request.IncludeArtifacts {
			shown.Artifacts = nil
		}
	}
	return listed, nil
}

func (d *desk) send(ctx context.Context, request *sdk.SendMessageRequest) (task.Task, error) {
	message, err := messageOf(request)
	if err != nil {
		return task.Task{}, err
	}
	t, err := d.tasks.Send(api.CallerOf(ctx), d.agent, message)
	if err != nil {
		return t, d.fault(ctx, err, sdk.ErrUnsupportedOperation)
	}
	return t, nil
}

func (d *desk) SendMessage(ctx context.Context, request *sdk.SendMessageRequest) (sdk.SendMessageResult, error) {
	t, err := d.send(ctx, request)
	options := cmp.Or(request.Config, new(sdk.SendMessageConfig))
	if err != nil {
		return nil, err
	} else if options.ReturnImmediately || t.State != task.Working {
		return taskOf(t, options.HistoryLength), nil
	}
	for news, err := range d.tasks.Follow(ctx, t) {
		if err != nil {
			return nil, d.fault(ctx, err, sdk.ErrServerError)
		} else if news.Entry != nil {
			t.Entries = append(t.Entries, *news.Entry)
			t.State, t.Why, t.Updated = news.State, news.Why, news.Updated
		}
	}
	return taskOf(t, options.HistoryLength), nil
}

func (d *desk) SendStreamingMessage(ctx context.Context, request *sdk.SendMessageRequest) iter.Seq2[sdk.Event, error] {
	t, err := d.send(ctx, request)
	history := cmp.Or(request.Config, new(sdk.SendMessageConfig)).HistoryLength
	if err == nil && t.State != task.Working { // The message has come before, and its turn is over.
		return func(yield func(sdk.Event, error) bool) { yield(taskOf(t, history), nil) }
	}
	return d.stream(ctx, t, history, err)
}

func (d *desk) SubscribeToTask(ctx context.Context, request *sdk.SubscribeToTaskRequest) iter.Seq2[sdk.Event, error] {
	t, err := d.tasks.Get(api.CallerOf(ctx), d.agent, string(request.ID))
	if err != nil {
		err = d.fault(ctx, err, sdk.ErrServerError)
	} else if task.Final(t.State) {
		err = sdk.NewError(sdk.ErrUnsupportedOperation, "that task has ended; get it")
	}
	return d.stream(ctx, t, nil, err)
}

func (d *desk) stream(ctx context.Context, t task.Task, history *int, err error) iter.Seq2[sdk.Event, error] {
	return func(yield func(sdk.Event, error) bool) {
		if err != nil {
			yield(nil, err)
			return
		} else if !yield(taskOf(t, history), nil) {
			return
		}
		told := teller{task: t}
		for news, err := range d.tasks.Follow(ctx, t) {
			if err != nil {
				yield(nil, d.fault(ctx, err, sdk.ErrServerError))
				return
			}
			for _, event := range told.tell(news) {
				if !yield(event, nil) {
					return
				}
			}
		}
	}
}

// The hub calls no address that an outsider names, and has no other card.

func (*desk) GetTaskPushConfig(context.Context, *sdk.GetTaskPushConfigRequest) (*sdk.PushConfig, error) {
	return nil, sdk.ErrPushNotificationNotSupported
}

func (*desk) ListTaskPushConfigs(context.Context, *sdk.ListTaskPushConfigRequest) (*sdk.ListTaskPushConfigResponse, error) {
	return nil, sdk.ErrPushNotificationNotSupported
}

func (*desk) CreateTaskPushConfig(context.Context, *sdk.PushConfig) (*sdk.PushConfig, error) {
	return nil, sdk.ErrPushNotificationNotSupported
}

func (*desk) DeleteTaskPushConfig(context.Context, *sdk.DeleteTaskPushConfigRequest) error {
	return sdk.ErrPushNotificationNotSupported
}

func (*desk) GetExtendedAgentCard(context.Context, *sdk.GetExtendedAgentCardRequest) (*sdk.AgentCard, error) {
	return nil, sdk.ErrUnsupportedOperation
}
