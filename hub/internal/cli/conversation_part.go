package cli

import (
	"cmp"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/protocol/wire"
)

// partFlags are what start and accept have in common.
type partFlags struct {
	conversation.Part
	context, attach []string
}

func (p *partFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&p.Agent, "agent", "", "the public agent that speaks for this hub (default the one asked for, or the only one)")
	flags.BoolVar(&p.Approval, "approval", false, "the outcome needs your approval")
	flags.StringVar(&p.Brief, "brief", "", "what your agent alone is told")
	flags.StringArrayVar(&p.context, "context", nil, "a text `file` for your agent alone")
	flags.StringArrayVar(&p.attach, "attach", nil, "a text `file` for both sides")
}

func (p *partFlags) read() (conversation.Part, error) {
	var contextErr, attachErr error
	p.Context, contextErr = readFiles(p.context)
	p.Attach, attachErr = readFiles(p.attach)
	return p.Part, cmp.Or(contextErr, attachErr)
}

func readFiles(paths []string) (files []conversation.File, err error) {
	for _, path := range paths {
		text, err := readText(path, wire.MaxAttached)
		if err != nil {
			return nil, err
		}
		files = append(files, conversation.File{Name: filepath.Base(path), Text: text})
	}
	return files, nil
}
