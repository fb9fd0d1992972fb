package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"
)

// interactive reports whether there is a person to ask.
func interactive() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

// answers asks a question, and reports a yes. An empty answer is the usual one.
func (a *app) answers(ctx context.Context, usual bool, format string, args ...any) bool {
	answer, err := a.ask(ctx, fmt.Sprintf(format, args...)+map[bool]string{true: " [Y/n] ", false: " [y/N] "}[usual])
	answer = strings.ToLower(strings.TrimSpace(answer))
	return err == nil && (answer == "y" || answer == "yes" || answer == "" && usual)
}

// ask gives the line that a person types after a prompt. What they typed before they could see it is no answer, and is dropped.
func (a *app) ask(ctx context.Context, prompt string) (string, error) {
	if err := flushInput(os.Stdin.Fd()); err != nil {
		return "", err
	}
	if typed == nil || len(typed) > 0 { // Otherwise a read still waits for a line.
		typed = nil
		keyboard.Reset(os.Stdin)
	}
	a.progress.printf("%s", prompt)
	return readLine(ctx)
}

// typed is the line that is being read. If a question is interrupted, the next one gets it.
var (
	keyboard = bufio.NewReader(os.Stdin)
	typed    chan typedLine
)

type typedLine struct {
	text string
	err  error
}

func readLine(ctx context.Context) (string, error) {
	return await(ctx, func() (string, error) {
		line, err := keyboard.ReadString('\n')
		return strings.TrimRight(line, "\r\n"), err
	})
}

// await reads from a person, unless they interrupt the command.
func await(ctx context.Context, read func() (string, error)) (string, error) {
	if typed == nil {
		typed = make(chan typedLine, 1)
		go func(to chan<- typedLine) {
			text, err := read()
			to <- typedLine{text, err}
		}(typed)
	}
	select {
	case line := <-typed:
		typed = nil
		return line.text, line.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
