package capability

import (
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/hubbub/hubbub/protocol/contract"
)

const (
	maxHandles = 64
	maxRead    = 1 << 20
)

// permit is the part of a grant under which something was opened.
type permit struct {
	capability, subject string
	grant               Grant
}

// handle is something that a call holds open.
type handle struct {
	permit
	reading sync.Mutex
	// next gives nothing at the end.
	next func(most int) ([]byte, error)
	// send is nil, except for a WebSocket.
	send func(*contract.Send) error
	// release must not wait for next, and may be called again.
	release func()
}

func streamHandle(under permit, r io.Reader, release func()) *handle {
	return &handle{permit: under, release: release, next: func(most int) ([]byte, error) {
		data := make([]byte, most)
		n, err := io.ReadAtLeast(r, data, 1)
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return data[:n], err
	}}
}

// handles are those of one call, so no number means anything to another.
type handles struct {
	mu   sync.Mutex
	open map[uint32]*handle
	last uint32
}

func (h *handles) add(opened *handle) (uint32, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.open) >= maxHandles {
		opened.release()
		return 0, fmt.Errorf("a call can hold only %d things open; close some", maxHandles)
	}
	if h.open == nil {
		h.open = map[uint32]*handle{}
	}
	h.last++
	h.open[h.last] = opened
	return h.last, nil
}

func (h *handles) find(id uint32) (*handle, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if found := h.open[id]; found != nil {
		return found, nil
	}
	return nil, fmt.Errorf("handle %d is not open", id)
}

func (h *handles) close(id uint32) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if found := h.open[id]; found != nil {
		found.release()
		delete(h.open, id)
	}
}

func (h *handles) closeAll() {
	for id := range h.open {
		h.close(id)
	}
}

// held finds a handle that may still be used.
func (s *Session) held(id uint32) (*handle, error) {
	found, err := s.handles.find(id)
	if err != nil {
		return nil, err
	}
	return found, s.cutOffIfRevoked(found)
}

func (s *Session) cutOffIfRevoked(h *handle) error {
	if len(h.grant.Beyond(s.plugin.Grant()).Each()) == 0 {
		return nil
	}
	h.release()
	return s.refuse(h.capability, h.subject, fmt.Sprintf("it was opened under a part of the %s capability that %s no longer has", h.capability, s.plugin.Name))
}

func (s *Session) read(request *contract.Read) ([]byte, error) {
	found, err := s.held(request.Handle)
	if err != nil {
		return nil, err
	}
	found.reading.Lock()
	defer found.reading.Unlock()
	data, err := found.next(int(min(max(request.Max, 1), maxRead)))
	if revoked := s.cutOffIfRevoked(found); revoked != nil { // The read may have waited for long.
		return nil, revoked
	}
	return data, err
}
