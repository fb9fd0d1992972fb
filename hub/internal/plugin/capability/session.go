package capability

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/hubbub/hubbub/protocol/contract"
)

// Session answers the host calls of one call into a plugin.
type Session struct {
	hub    *Hub
	plugin *Holder
	// Scope is nil unless an agent is speaking.
	Scope *Scope
	// ReadOnly holds a tool to its claim.
	ReadOnly bool

	ctx     context.Context
	cancel  context.CancelFunc // nil until a host call needs a reply, which most calls never make
	room    *semaphore.Weighted
	busy    sync.WaitGroup
	handles handles
	unsent  contract.Backlog
}

// Session starts one. It must be closed.
func (h *Hub) Session(ctx context.Context, plugin *Holder) *Session {
	return &Session{hub: h, plugin: plugin, ctx: ctx}
}

// Close ends the host calls in flight, and releases what the call left open.
func (s *Session) Close() {
	if s.cancel != nil {
		s.cancel()
		s.busy.Wait()
		s.handles.closeAll()
	}
}

// Dispatch is a contract.Dispatch, for one goroutine at a time.
func (s *Session) Dispatch(call *contract.HostCall, reply func(*contract.HostReply)) {
	if call.Id == 0 {
		s.tell(call)
		return
	}
	if s.cancel == nil {
		s.ctx, s.cancel = context.WithCancel(s.ctx)
		s.room = semaphore.NewWeighted(contract.MaxFrame)
	}
	// A large request takes the room of many, so that bytes are bounded as well as goroutines.
	weight := min(max(int64(call.SizeVT()), contract.MaxFrame/contract.MaxOverlap), contract.MaxFrame)
	if s.room.Acquire(s.ctx, weight) != nil {
		return
	}
	s.busy.Go(func() {
		defer s.room.Release(weight)
		answer := &contract.HostReply{Id: call.Id}
		if err := s.answer(call, answer); err != nil {
			answer = contract.Failure(call.Id, err)
		}
		answer = s.unsent.Add(answer)
		defer s.unsent.Remove(answer)
		reply(answer)
	})
}

// tell handles a host call that has no reply.
func (s *Session) tell(call *contract.HostCall) {
	switch request := call.Request.(type) {
	case *contract.HostCall_Say:
		if s.Scope != nil {
			s.Scope.Say(request.Say)
		}
	case *contract.HostCall_Think:
		if s.Scope != nil {
			s.Scope.Think(request.Think)
		}
	case *contract.HostCall_Log:
		s.plugin.Log(request.Log)
	case *contract.HostCall_Close:
		s.handles.close(request.Close)
	}
}

func (s *Session) answer(call *contract.HostCall, reply *contract.HostReply) (err error) {
	switch request := call.Request.(type) {
	case *contract.HostCall_Tool:
		reply.Data, err = s.callTool(request.Tool)
	case *contract.HostCall_Read:
		reply.Data, err = s.read(request.Read)
	case *contract.HostCall_Open:
		reply.Handle, err = s.open(request.Open)
	case *contract.HostCall_List:
		reply.Entries, err = s.list(request.List)
	case *contract.HostCall_Write:
		err = s.write(request.Write, (*os.Root).Rename)
	case *contract.HostCall_Create:
		err = s.write(request.Create, (*os.Root).Link) // A link never replaces anything.
	case *contract.HostCall_Fetch:
		reply.Response, reply.Handle, err = s.fetch(request.Fetch)
	case *contract.HostCall_Dial:
		reply.Handle, err = s.dial(request.Dial)
	case *contract.HostCall_Send:
		err = s.send(request.Send)
	case *contract.HostCall_Get:
		reply.Data, err = s.get(request.Get)
	case *contract.HostCall_Put:
		err = s.put(request.Put)
	case *contract.HostCall_Keys:
		reply.Keys, err = s.keys(request.Keys)
	case *contract.HostCall_Ask:
		reply.Data, err = s.ask(request.Ask)
	case *contract.HostCall_Publish:
		err = s.publish(request.Publish)
	default:
		err = errors.New("this hub does not know that host call")
	}
	return err
}

func (s *Session) callTool(call *contract.ToolCall) ([]byte, error) {
	if s.Scope == nil {
		return nil, errors.New("only an agent can call tools")
	}
	return s.Scope.Tool(s.ctx, call.Name, string(call.Arguments))
}

func (s *Session) ask(prompt *contract.Prompt) ([]byte, error) {
	if !slices.Contains(s.plugin.Grant().Model, prompt.Model) {
		return nil, s.deny("model", prompt.Model, "--model NAME")
	}
	ask, ok := s.ctx.Value(askerKey{}).(Asker)
	if !ok {
		return nil, errors.New("this call has no run that a model could be charged to")
	}
	text, err := ask(s.ctx, prompt)
	return []byte(text), err
}
