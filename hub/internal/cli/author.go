package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/cli/author"
)

// authoring gives the commands for those who write plugins.
func (a *app) authoring() []*cobra.Command {
	return []*cobra.Command{
		a.newPlugin(),
		inFolder("build [DIR]", "Build a plugin from its source", a.buildPlugin),
		inFolder("test [DIR]", "Run a plugin's tests, and check that a hub can load it", a.testPlugin),
		a.developPlugin(),
	}
}

// inFolder makes a command that works on a plugin's folder, by default the current one.
func inFolder(use, summary string, run func(ctx context.Context, dir string) error) *cobra.Command {
	return command(use, summary, 0, 1, func(ctx context.Context, args []string) error { return run(ctx, append(args, ".")[0]) })
}

func (a *app) newPlugin() *cobra.Command {
	var template author.Template
	cmd := command("new DIR", "Write a working plugin, with a test", 1, 1, func(_ context.Context, args []string) error {
		started, err := author.New(args[0], template)
		if err != nil {
			return err
		}
		return a.print(started, func() {
			a.out.printf("Wrote %s in %s: %s\n", started.Name, args[0], commas(started.Written))
			a.progress.printf("\nNext, in that folder:\n  %s\n", indented(strings.Join(started.Steps(), "\n")))
		})
	})
	cmd.Flags().StringVar(&template.Kind, "kind", "tool", "tool, agent, summarizer, http (a tool over an API that needs a token) or watcher")
	cmd.Flags().StringVar(&template.Runtime, "runtime", "", "wasm or process (default wasm, but process for a watcher)")
	cmd.Flags().StringVar(&template.Lang, "lang", "go", "go or rust")
	return cmd
}

// built is the result of build and test.
type built struct {
	Name     string `json:"name"`
	Runtime  string `json:"runtime"`
	Artifact string `json:"artifact"`
}

func builtFrom(project *author.Project) built {
	return built{project.Manifest.Name, project.Manifest.Runtime, project.Artifact()}
}

func (a *app) buildPlugin(ctx context.Context, dir string) error {
	project, err := author.Open(dir)
	if err != nil {
		return err
	}
	a.explainWait("Building", project)
	if err := project.Build(ctx); err != nil {
		return err
	}
	return a.print(builtFrom(project), func() { a.out.printf("Built %s\n", project.Artifact()) })
}

func (a *app) testPlugin(ctx context.Context, dir string) error {
	project, err := author.Open(dir)
	if err != nil {
		return err
	}
	a.explainWait("Testing", project)
	if err := project.Build(ctx); err != nil {
		return err
	}
	printed, err := project.Test(ctx)
	if err != nil {
		return err
	}
	a.progress.printf("%s", printed)
	if err := tryInstall(ctx, dir); err != nil {
		return fmt.Errorf("%s passes its tests, but a hub cannot load it: %w", project.Manifest.Name, err)
	}
	return a.print(builtFrom(project), func() {
		a.out.printf("%s passes its tests, and a hub loads %s\n", project.Manifest.Name, project.Artifact())
	})
}

// explainWait tells a person that the first build compiles the toolchain's libraries too.
func (a *app) explainWait(doing string, project *author.Project) {
	if a.progress.screen {
		a.progress.stylef(dim, "%s %s. The first time can take a minute.\n", doing, project.Manifest.Name)
	}
}

// tryInstall installs a plugin in a throw-away home. It asks nothing, since the code has just run in its tests.
func tryInstall(ctx context.Context, dir string) error {
	home, err := os.MkdirTemp("", "hubbub-test")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	quiet := &app{homeFlag: home, here: true, out: &terminal{w: io.Discard}, progress: &terminal{w: io.Discard}}
	return quiet.install(ctx, dir, true, true)
}
