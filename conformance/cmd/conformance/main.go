// Command conformance checks a hub, or plugin folders, against protocol/SPEC.md.
// It exits with 1 if a case has failed, and with 2 if it could check nothing.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/conformance"
	"github.com/hubbub/hubbub/protocol/contract"
)

var errBroken = errors.New("a rule is broken")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	status := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}

// checker is one run of the command.
type checker struct {
	only, junit string
	quiet       bool
	out         io.Writer
}

func run(ctx context.Context, arguments []string, out, progress io.Writer) int {
	// Stock Linux has smaller UDP buffers than quic-go wants, and it would say so.
	_ = os.Setenv("QUIC_GO_DISABLE_RECEIVE_BUFFER_WARNING", "true")
	c := &checker{out: out}
	root := &cobra.Command{Use: "conformance", Short: "Check a hub or a plugin against the rules of the Hubbub protocol", SilenceErrors: true, SilenceUsage: true}
	root.CompletionOptions.DisableDefaultCmd = true
	root.PersistentFlags().StringVar(&c.only, "only", "", "run only the cases whose rule and name match this `pattern`, such as '^V6 '")
	root.PersistentFlags().StringVar(&c.junit, "junit", "", "also write the results to this `file`, as JUnit's XML")
	root.PersistentFlags().BoolVarP(&c.quiet, "quiet", "q", false, "list only the cases that fail")
	root.AddCommand(c.hub(), c.plugin())
	root.SetArgs(arguments)
	root.SetOut(out)
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return 0
	case errors.Is(err, errBroken):
		return 1
	default:
		fmt.Fprintln(progress, "conformance:", err)
		return 2
	}
}

type opener = func(context.Context) (conformance.Suite, error)

func (c *checker) hub() *cobra.Command {
	var target conformance.Target
	var model string
	cmd := &cobra.Command{
		Use: "hub [HOST:PORT]", Short: "Check a hub, as its peer and as its plugins", Args: cobra.MaximumNArgs(1),
		Example: `  conformance hub --program hubbub
  HUBBUB_TOKEN=... conformance hub --url http://127.0.0.1:10086
  conformance hub 127.0.0.1:10086 --invite 'myhub invite'`,
	}
	cmd.RunE = func(cmd *cobra.Command, arguments []string) error {
		if target.Token, target.Memory = os.Getenv("HUBBUB_TOKEN"), target.Memory<<20; len(arguments) > 0 {
			target.QUIC = arguments[0]
		}
		switch {
		case target.Program != "" && target.URL+target.QUIC+target.Invite != "":
			return errors.New("give either a --program to start, or a hub that is running")
		case target.Program == "" && target.URL == "" && (target.QUIC == "" || target.Invite == ""):
			return errors.New("name a hub: by --program, by --url, or by its HOST:PORT and --invite")
		case target.URL != "" && !strings.HasPrefix(target.URL, "http"):
			return errors.New("--url must start with http:// or https://")
		case target.URL != "" && target.Token == "":
			return errors.New("set HUBBUB_TOKEN to the hub's admin token")
		case target.Program == "":
			listener, err := new(net.ListenConfig).Listen(cmd.Context(), "tcp", model)
			if err != nil {
				return fmt.Errorf("serving the hub's model: %w; see --model", err)
			}
			defer listener.Close()
			go func() { _ = http.Serve(listener, http.HandlerFunc(conformance.Model)) }()
		}
		hosting := func(runtime string) opener {
			return func(context.Context) (conformance.Suite, error) { return target.Probe(runtime) }
		}
		return c.check(cmd.Context(), target.Wire, hosting(contract.RuntimeWASM), hosting(contract.RuntimeProcess))
	}
	flags := cmd.Flags()
	flags.StringVar(&target.Program, "program", "", "start this `executable` as the hub, in scratch folders and on loopback")
	flags.StringVar(&target.URL, "url", "", "the `URL` of a running hub's API; its admin token is in HUBBUB_TOKEN")
	flags.StringVar(&target.Invite, "invite", "", "a `command` that prints a pairing code, for a hub with no API")
	flags.StringVar(&model, "model", "127.0.0.1:10087", "the `address` at which to serve the model of a running hub's public agent")
	flags.BoolVar(&target.Capped, "capped", false, "the running hub lets a peer have 2 conversations and 64 KiB; run the cases that need that")
	flags.BoolVar(&target.Uncapped, "uncapped", false, "the program has no caps on what a peer stores; skip the cases that need them")
	flags.BoolVar(&target.Slow, "slow", false, "also run the cases that wait for minutes")
	flags.IntVar(&target.PID, "pid", 0, "the running hub's process `id`, so that its memory is checked")
	flags.IntVar(&target.Memory, "memory", 400, "the most `MiB` that the hub may hold")
	return cmd
}

func (c *checker) plugin() *cobra.Command {
	return &cobra.Command{
		Use: "plugin FOLDER...", Short: "Check built plugins, as their host. A process runs unconfined", Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, folders []string) error {
			var suites []opener
			for _, folder := range folders {
				suite, err := conformance.Folder(cmd.Context(), folder)
				if err != nil {
					return err
				}
				suites = append(suites, func(context.Context) (conformance.Suite, error) { return suite, nil })
			}
			return c.check(cmd.Context(), suites...)
		},
	}
}

func (c *checker) check(ctx context.Context, suites ...opener) error {
	only, err := regexp.Compile(c.only)
	if err != nil {
		return fmt.Errorf("--only: %w", err)
	}
	if c.junit != "" { // Finding that out after the cases would lose their results.
		if err := os.WriteFile(c.junit, nil, 0o666); err != nil {
			return err
		}
	}
	var report conformance.Report
	for _, open := range suites {
		suite, err := open(ctx)
		if err != nil {
			return err
		}
		titled := false
		for result := range suite.Run(ctx, only) {
			if report = append(report, result); result.Skip != "" || c.quiet && result.Failure == nil {
				continue
			} else if !titled {
				fmt.Fprintf(c.out, "\n# %s\n", suite.Name)
			}
			fmt.Fprintln(c.out, result)
			titled = true
		}
		if ctx.Err() != nil {
			return errors.New("it was interrupted")
		}
	}
	fmt.Fprintf(c.out, "\n%s\n", report.Summary())
	return c.conclude(report)
}

func (c *checker) conclude(report conformance.Report) error {
	if c.junit != "" {
		file, err := os.Create(c.junit)
		if err == nil {
			err = errors.Join(report.WriteJUnit(file), file.Close())
		}
		if err != nil {
			return err
		}
	}
	switch {
	case report.Failures() > 0:
		return errBroken
	case report.Passes() == 0:
		return errors.New("no case was run")
	}
	return nil
}
