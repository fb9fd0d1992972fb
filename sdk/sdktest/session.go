package sdktest

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/hubbub/hubbub/protocol/contract"
)

// session answers the host calls of one call.
type session struct {
	hub      Hub
	t        testing.TB
	ctx      context.Context
	readOnly bool

	mu      sync.Mutex
	said    []byte
	handles []any // each an io.Reader or a *socket
}

type socket struct{ toServer, toPlugin chan []byte }

func (s *session) dispatch(call *contract.HostCall, reply func(*contract.HostReply)) {
	answer := &contract.HostReply{Id: call.Id}
	err := s.permit(call)
	if err == nil {
		err = s.answer(call, answer)
	}
	if err != nil {
		answer = contract.Failure(call.Id, err)
	}
	if call.Id != 0 {
		reply(answer)
	}
}

func (s *session) permit(call *contract.HostCall) error {
	capability, granted, changes := "", true, false
	switch call.Request.(type) {
	case *contract.HostCall_Open, *contract.HostCall_List:
		capability, granted = "files", s.hub.Files != nil
	case *contract.HostCall_Write, *contract.HostCall_Create:
		_, writable := s.hub.Files.(fstest.MapFS)
		capability, granted, changes = "files", writable, true
	case *contract.HostCall_Fetch:
		capability, granted = "http", s.hub.HTTP != nil
	case *contract.HostCall_Dial:
		capability, granted = "http", s.hub.Socket != nil
	case *contract.HostCall_Get, *contract.HostCall_Put, *contract.HostCall_Keys:
		capability, granted = "kv", s.hub.KV != nil
	case *contract.HostCall_Ask:
		capability, granted = "model", s.hub.Model != nil
	case *contract.HostCall_Publish:
		capability, granted, changes = "events", s.hub.Events != nil, true
	}
	if !granted {
		return fmt.Errorf("the %s capability is not granted: %w", capability, fs.ErrPermission)
	} else if changes && s.readOnly {
		return fmt.Errorf("a read-only tool cannot write or publish: %w", fs.ErrPermission)
	}
	return nil
}

// answer leaves the session unlocked for whatever may wait.
func (s *session) answer(call *contract.HostCall, reply *contract.HostReply) error {
	switch request := call.Request.(type) {
	case *contract.HostCall_Tool:
		output, err := s.hub.Tool(s.t, request.Tool.Name, string(request.Tool.Arguments))
		reply.Data = []byte(output)
		return err
	case *contract.HostCall_Fetch:
		return s.fetch(request.Fetch, reply)
	case *contract.HostCall_Read:
		return s.read(request.Read, reply)
	case *contract.HostCall_Send:
		select {
		case s.handle(request.Send.Handle).(*socket).toServer <- request.Send.Data:
		case <-s.ctx.Done():
		}
		return s.ctx.Err()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.answerAtOnce(call, reply)
}

func (s *session) answerAtOnce(call *contract.HostCall, reply *contract.HostReply) error {
	switch request := call.Request.(type) {
	case *contract.HostCall_Say:
		s.said = append(s.said, request.Say...)
	case *contract.HostCall_Log:
		s.t.Log(request.Log)
	case *contract.HostCall_Open:
		content, err := fs.ReadFile(s.hub.Files, path.Clean(request.Open))
		reply.Handle = s.hold(bytes.NewReader(content))
		return err
	case *contract.HostCall_List:
		return s.list(request.List, reply)
	case *contract.HostCall_Write:
		s.hub.Files.(fstest.MapFS)[path.Clean(request.Write.Name)] = &fstest.MapFile{Data: request.Write.Data}
	case *contract.HostCall_Create:
		if _, err := fs.Stat(s.hub.Files, path.Clean(request.Create.Name)); err == nil {
			return fmt.Errorf("%s: %w", request.Create.Name, fs.ErrExist)
		}
		return s.answerAtOnce(&contract.HostCall{Request: &contract.HostCall_Write{Write: request.Create}}, reply)
	case *contract.HostCall_Dial:
		opened := &socket{make(chan []byte, 64), make(chan []byte, 64)}
		reply.Handle = s.hold(opened)
		go func() {
			defer close(opened.toPlugin)
			s.hub.Socket(request.Dial.Url, opened.toServer, opened.toPlugin)
		}()
	case *contract.HostCall_Get:
		reply.Data = s.hub.KV[request.Get]
	case *contract.HostCall_Put:
		if s.hub.KV[request.Put.Name] = request.Put.Data; len(request.Put.Data) == 0 {
			delete(s.hub.KV, request.Put.Name)
		}
	case *contract.HostCall_Keys:
		reply.Keys = slices.DeleteFunc(slices.Sorted(maps.Keys(s.hub.KV)), func(key string) bool { return !strings.HasPrefix(key, request.Keys) })
	case *contract.HostCall_Ask:
		reply.Data = []byte(s.hub.Model(request.Ask.Model, request.Ask.System, request.Ask.Text))
	case *contract.HostCall_Publish:
		s.hub.Events(request.Publish.Topic, request.Publish.Key, string(request.Publish.Data))
	}
	return nil
}

func (s *session) hold(handle any) uint32 {
	s.handles = append(s.handles, handle)
	return uint32(len(s.handles) - 1)
}

func (s *session) handle(id uint32) any {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.handles[id]
}

func (s *session) read(request *contract.Read, reply *contract.HostReply) (err error) {
	switch handle := s.handle(request.Handle).(type) {
	case io.Reader:
		reply.Data, err = io.ReadAll(io.LimitReader(handle, int64(request.Max)))
	case *socket:
		select {
		case reply.Data = <-handle.toPlugin:
		case <-s.ctx.Done():
			err = s.ctx.Err()
		}
	}
	return err
}

func (s *session) list(folder string, reply *contract.HostReply) error {
	entries, err := fs.ReadDir(s.hub.Files, path.Clean(folder))
	for _, entry := range entries {
		info, err := entry.Info()
		link := entry.Type()&fs.ModeSymlink != 0
		if link {
			info, err = fs.Stat(s.hub.Files, path.Join(folder, entry.Name()))
		}
		if err == nil {
			reply.Entries = append(reply.Entries,
				&contract.Entry{Name: entry.Name(), Folder: info.IsDir(), Size: uint64(info.Size()), Modified: info.ModTime().Unix(), Link: link})
		}
	}
	return err
}

func (s *session) fetch(asked *contract.Request, reply *contract.HostReply) error {
	ctx, cancel := context.WithTimeout(s.ctx, cmp.Or(time.Duration(asked.Timeout)*time.Millisecond, math.MaxInt64))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, asked.Method, asked.Url, bytes.NewReader(asked.Body))
	if err != nil {
		return err
	}
	for _, header := range asked.Headers {
		request.Header.Add(header.Name, header.Value)
	}
	recorded := httptest.NewRecorder()
	if s.hub.HTTP.ServeHTTP(recorded, request); ctx.Err() != nil {
		return ctx.Err()
	}
	reply.Response = &contract.Response{Status: uint32(recorded.Code), Url: asked.Url}
	for name, values := range recorded.Header() {
		for _, value := range values {
			reply.Response.Headers = append(reply.Response.Headers, &contract.Header{Name: name, Value: value})
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	reply.Handle = s.hold(recorded.Body)
	return nil
}
