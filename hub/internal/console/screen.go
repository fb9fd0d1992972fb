package console

import (
	"cmp"
	"hash/maphash"
	"html"
	"strings"
	"time"

	"github.com/a-h/templ"

	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/console/markdown"
)

// frameTime is the least time between two sends of a stream. Tokens gather meanwhile.
const frameTime = 30 * time.Millisecond

// patch changes the element with an id.
type patch struct {
	// Op is set (become this element), fill (hold this), add (hold this too), or extend (add it to your last block).
	Op   string `json:"op"`
	ID   string `json:"id"`
	HTML string `json:"html"`
}

// screen gathers patches for a visit's tab. One goroutine uses it.
type screen struct {
	*visit
	patches []patch
	shown   map[string]uint64 // the hash of what refresh last sent
	seed    maphash.Seed
	err     error
}

func (v *visit) screen() *screen {
	return &screen{visit: v, shown: map[string]uint64{}, seed: maphash.MakeSeed()}
}

func (s *screen) render(c templ.Component) string {
	var text strings.Builder
	s.err = cmp.Or(s.err, c.Render(s.ctx, &text))
	return text.String()
}

func (s *screen) set(id string, c templ.Component) {
	s.patches = append(s.patches, patch{"set", id, s.render(c)})
}

func (s *screen) add(id string, c templ.Component) {
	s.patches = append(s.patches, patch{"add", id, s.render(c)})
}

// refresh is set for an element that has most likely not changed.
func (s *screen) refresh(id string, c templ.Component) {
	text := s.render(c)
	if hash := maphash.String(s.seed, text); hash != s.shown[id] {
		s.shown[id], s.patches = hash, append(s.patches, patch{"set", id, text})
	}
}

func (s *screen) flush() error {
	if s.err == nil && len(s.patches) > 0 {
		s.err, s.patches = s.send(frame{Patches: s.patches}), nil
	}
	return s.err
}

// pace sends what has gathered, and lets more gather.
func (s *screen) pace() error {
	defer background.Sleep(s.ctx, frameTime)
	return s.flush()
}

// draft is a reply that is being written, in the elements that draftBody makes.
type draft struct {
	id     string
	stream markdown.Stream
}

func (d *draft) say(s *screen, text string) {
	update := d.stream.Write(text)
	if update.Whole != "" {
		s.patches = append(s.patches, patch{"add", d.id + "-whole", update.Whole})
	}
	s.patches = append(s.patches, patch{map[bool]string{true: "fill", false: "extend"}[update.Replace], d.id + "-open", update.Open})
}

func (d *draft) think(s *screen, text string) {
	s.patches = append(s.patches, patch{"add", d.id + "-thinking", html.EscapeString(text)})
}
