package backup

import (
	"archive/tar"
	"cmp"
	"fmt"
	"io"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/plugin"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Write backs up a running hub. It holds up no other work, however slow to is.
// What it has written by a failure is no backup: only the last bytes make it one.
func Write(who auth.Caller, files *config.Live, data *store.Store, plugins *plugin.Host, to io.Writer, log *slog.Logger) error {
	if err := who.May(auth.Admin); err != nil {
		return err
	}
	return original{home: files.Home(), name: files.Now().Name, data: data, freeze: plugins.Freeze}.write(who, to, log)
}

// original is a hub, as far as a backup needs it.
type original struct {
	home config.Home
	name string
	data *store.Store
	// freeze opens the installed plugins' files, and holds off installs until thaw.
	freeze func() (pinned map[string]*os.File, thaw func())
	// fault is that of its settings.
	fault error
}

func (o original) write(who auth.Caller, to io.Writer, log *slog.Logger) error {
	err := o.data.Update(func(tx *store.Tx) error { who.Audit(tx, "back up", ""); return nil })
	if refusal.CodeOf(err) == refusal.DiskFull { // That is when a backup is needed most.
		log.Warn("a backup is taken, which the full disk keeps out of the audit trail", "by", who.Name)
	} else if err != nil {
		return err
	}
	// With one goroutine, nothing is written after a failure, and the hub keeps its other cores. Only an option can fail.
	packed, _ := zstd.NewWriter(to, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	w := &writer{members: tar.NewWriter(packed), home: o.home, taken: time.Now().UTC()}
	pinned, thaw := o.freeze()
	thaw = sync.OnceFunc(thaw)
	defer thaw()
	defer closeAll(pinned)
	err = o.data.Export(func() error {
		thaw()
		defer func() { w.Contents = Contents{} }()
		return w.add(labelName, store.JSON(Label{Format, store.Format, o.name, w.taken}))
	}, func(piece []byte) error { return w.add(fmt.Sprint(storePrefix, w.Members), piece) })
	if err == nil {
		err = w.addHome(pinned)
	}
	if err != nil {
		return err
	} else if o.fault != nil {
		w.warn(config.SettingsFile, fmt.Sprintf("is kept with a fault, so no hub starts until that is mended: %.1000v", o.fault))
	}
	if err := cmp.Or(w.add(endName, store.JSON(w.Contents)), w.members.Close()); err != nil {
		return err
	}
	return packed.Close()
}

func closeAll(files map[string]*os.File) {
	for _, file := range files {
		_ = file.Close() // It was only read.
	}
}

// writer is a backup that is being written.
type writer struct {
	Contents
	members *tar.Writer
	home    config.Home
	taken   time.Time
}

func (w *writer) begin(member *tar.Header) error {
	w.Members++
	w.Bytes += member.Size
	return w.members.WriteHeader(member)
}

func (w *writer) add(name string, content []byte) error {
	err := w.begin(&tar.Header{Name: name, Size: int64(len(content)), Mode: 0o600, ModTime: w.taken})
	if err == nil {
		_, err = w.members.Write(content)
	}
	return err
}

func (w *writer) warn(name, what string) {
	const most = 100
	if len(w.Warnings) < most {
		w.Warnings = append(w.Warnings, fmt.Sprintf("%.1000s %s", name, what))
	}
}
