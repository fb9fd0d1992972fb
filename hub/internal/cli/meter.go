package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/config"
)

// meter shows how many bytes have been written to it: on a screen in one line, and otherwise in a line now and then.
// It fails once the command is interrupted.
type meter struct {
	ctx         context.Context
	to          *terminal
	doing       string
	done, total int64 // total is 0 if it is not known
	shown       time.Time
	width       int // of the line on the screen
}

func (a *app) meter(ctx context.Context, doing string) *meter {
	return &meter{ctx: ctx, to: a.progress, doing: doing, shown: time.Now()}
}

func (m *meter) Write(p []byte) (int, error) {
	m.done += int64(len(p))
	if rest := time.Since(m.shown); rest > 2*time.Second || m.to.screen && rest > 100*time.Millisecond {
		m.show()
	}
	return len(p), m.ctx.Err()
}

func (m *meter) show() {
	line := fmt.Sprintf("%s: %s", m.doing, config.Size(m.done))
	if m.total > 0 {
		line += fmt.Sprintf(" of %s", config.Size(m.total))
	}
	m.clear()
	if m.shown = time.Now(); m.to.screen {
		m.width = len(line)
	} else {
		line += "\n"
	}
	m.to.write(line)
}

// end leaves the total in a log, where a line stays in any case.
func (m *meter) end() {
	m.show()
	m.clear()
}

func (m *meter) clear() {
	if m.width > 0 {
		m.to.write("\r" + strings.Repeat(" ", m.width) + "\r")
	}
	m.width = 0
}
