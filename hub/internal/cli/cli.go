// Package cli is the hubbub command. It is a client of the API: of the running
// hub, or of one that it opens for a moment.
package cli

import (
	"errors"
	"os"

	"github.com/hubbub/hubbub/hub/internal/api"
)

// app is one run of the command.
type app struct {
	homeFlag string
	json     bool
	// here says that the command is about the home's own files, whatever it has logged in to and whatever token it is given.
	here bool
	// Results go to out, and progress to progress.
	out, progress *terminal
}

// errReported is a failure that the command's result already explains.
var errReported = errors.New("reported")

// Main runs the command, and gives its exit code.
func Main(args []string) int {
	ctx, stop := untilSignalled()
	defer stop()

	a := &app{out: newTerminal(os.Stdout), progress: newTerminal(os.Stderr)}
	root := group("hubbub", "Let your agents work with your colleagues' agents, under your control",
		a.demo(), a.initHome(), a.serve(), a.open(), a.login(), a.logout(), a.status(), a.check(), a.doctor(), a.backup(), a.restore(), a.model(),
		a.chat(), a.thread(), a.peer(), a.conversation(), a.approval(), a.agent(), a.run(), a.tool(), a.plugin(), a.secret(), a.token(), a.audit(),
		a.memory(), a.lounge(), a.workflow(), a.space(), a.doc(), a.onboard(), a.schema())
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentFlags().StringVar(&a.homeFlag, "home", "", "the hub's `folder` (default $HUBBUB_HOME, else hubbub in your config directory)")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print results as JSON")
	a.offerVersion(root)
	a.offerCompletions(root)
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		return 130
	case errors.Is(err, errReported):
	case a.json:
		_ = a.progress.json(api.ErrorOf(err))
	default:
		a.progress.printf("hubbub: %v%s\n", err, a.tokenHint(err))
	}
	return 1
}

func (a *app) print(result any, show func()) error {
	if a.json {
		return a.out.json(result)
	}
	show()
	return a.out.err
}
