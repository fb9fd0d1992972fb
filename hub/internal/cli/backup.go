package cli

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/backup"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// backedUp is the result of the backup command.
type backedUp struct {
	File string `json:"file"`
	Size int64  `json:"size"`
	backup.Summary
}

func (a *app) backup() *cobra.Command {
	return command("backup FILE", "Write the whole hub, secrets included, to a file or with - to stdout", 1, 1, func(ctx context.Context, args []string) error {
		result := backedUp{File: args[0]}
		fill := func(to io.Writer) error { return a.backUp(ctx, to, &result) }
		err := a.checkBackup(result.File)
		if err == nil && result.File == "-" {
			err, a.out = fill(os.Stdout), a.progress
		} else if err == nil {
			err = backup.Save(result.File, fill)
		}
		if err != nil {
			return fmt.Errorf("no backup was made: %w", err)
		}
		a.progress.list("Warnings", result.Warnings, "")
		return a.print(result, func() {
			a.out.printf("Backed up %s: %s. It holds the hub's keys and secrets, so keep it safe.\n", result.Hub, config.Size(result.Size))
		})
	})
}

func (a *app) backUp(ctx context.Context, to io.Writer, result *backedUp) error {
	m := a.meter(ctx, "Backing up")
	defer m.clear()
	to = io.MultiWriter(to, m)
	err := a.runningOr(ctx, func(hub client.Client) (err error) {
		result.Summary, err = hub.Backup(ctx, to)
		return err
	}, func() (begun bool, err error) {
		home, err := config.FindHome(a.homeFlag)
		if err == nil {
			result.Summary, err = backup.WriteStopped(home, to, slog.New(pluginLines{a.progress}))
		}
		return m.done > 0, err
	})
	if result.Size = m.done; err == nil {
		m.end()
	}
	return err
}

// checkBackup refuses what would put secrets in the wrong place, or an empty hub in place of a good backup.
func (a *app) checkBackup(file string) error {
	home, err := config.FindHome(a.homeFlag)
	if err != nil {
		return nil // The hub may be a remote one. If not, finding it fails the same way.
	}
	if _, err := a.connect(); refusal.CodeOf(err) == refusal.Unreachable {
		if _, err := os.Stat(home.Path(config.DataDir)); err != nil {
			return refusal.NotFound.Errorf("no hub has ever run on %s; name its --home", home)
		}
	}
	if file == "-" && a.out.screen {
		return refusal.Invalid.Errorf("stdout is a terminal; name a file, or pipe it")
	} else if file != "-" && within(string(home), filepath.Dir(file)) {
		return refusal.Invalid.Errorf("%s is in the home, where plugins or the next backup could pick it up; name a file elsewhere", file)
	}
	return nil
}

func within(top, folder string) bool {
	top, _ = filepath.EvalSymlinks(top)
	folder, _ = filepath.Abs(folder)
	folder, _ = filepath.EvalSymlinks(folder)
	inside, err := filepath.Rel(top, folder)
	return top != "" && err == nil && filepath.IsLocal(inside)
}
