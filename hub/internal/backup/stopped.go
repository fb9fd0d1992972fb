package backup

import (
	"cmp"
	"errors"
	"io"
	"log/slog"
	"os"
	"regexp"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/wire"
)

// WriteStopped backs up a home on which no hub runs, and checks the backup on the way.
// It opens only the store, so a hub that cannot start can still be saved.
func WriteStopped(home config.Home, to io.Writer, log *slog.Logger) (_ Summary, err error) {
	if err := store.RefuseUnknown(home.Path(config.DataDir)); err != nil {
		return Summary{}, err
	}
	claim, err := home.Claim()
	if err != nil {
		return Summary{}, err
	}
	defer func() { err = errors.Join(err, claim.Release()) }()
	o := original{home: home, freeze: func() (map[string]*os.File, func()) { return nil, func() {} }} // The claim holds off installs.
	o.name, o.fault = nameOf(home)
	if o.data, err = store.Open(home.Path(config.DataDir), log); err != nil {
		return Summary{}, err
	}
	from, into := io.Pipe()
	written := make(chan error)
	go func() {
		err := o.write(auth.Owner, into, log)
		into.CloseWithError(err)
		written <- err
	}()
	summary, err := Verify(io.TeeReader(from, to))
	from.CloseWithError(err)
	return summary, errors.Join(cmp.Or(<-written, err), o.data.Close())
}

var nameLine = regexp.MustCompile(`(?mi)^\{?name: *["']?([^\s"',}]+)`)

// nameOf gives a hub's name even if its settings have a fault, since a backup replaces only one of the same name.
func nameOf(home config.Home) (name string, fault error) {
	files := config.Load(home, config.Checks{
		Settings: func(*config.Settings) error { return nil },
		Agent:    func(*config.Agent, *config.Settings) error { return nil },
		Workflow: func(*config.Workflow, *config.Config) error { return nil },
	})
	if fault = files.Problems[config.SettingsFile]; fault != nil {
		text, _ := os.ReadFile(home.Path(config.SettingsFile)) // A file that cannot be read fails the backup later.
		if found := nameLine.FindSubmatch(text); found != nil {
			name = wire.Name(string(found[1]))
		}
	}
	return cmp.Or(name, files.Name), fault
}
