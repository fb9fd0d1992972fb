package console

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/a-h/templ"
	"github.com/dustin/go-humanize"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/console/markdown"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/document"
	"github.com/hubbub/hubbub/hub/internal/words"
)

// toneOf gives the colour of a state, a verdict or a status.
func toneOf(state string) string {
	switch state {
	case conversation.Completed, conversation.Approved, agent.Satisfied, "done", "online", "present", document.Published:
		return "good"
	case conversation.Active, agent.Running:
		return "live"
	case conversation.Invited, conversation.Paused, conversation.PendingApproval, agent.Waiting, agent.NeedsRevision, agent.OutOfTries, document.Draft, document.Offered, "missing":
		return "wait"
	case conversation.Rejected, agent.Failed, agent.GraderError:
		return "bad"
	}
	return "quiet"
}

func wordsOf(state string) string {
	return cmp.Or(map[string]string{agent.OutOfTries: "out of tries"}[state], strings.ReplaceAll(state, "_", " "))
}

// sentence ends an error's text as a sentence. Its start stays, since that may be a name.
func sentence(text string) string {
	if last, _ := utf8.DecodeLastRuneInString(text); unicode.In(last, unicode.Latin, unicode.Digit) || last == '`' {
		return text + "."
	}
	return text
}

func number(n int) string { return humanize.Comma(int64(n)) }

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return number(n) + " " + noun + "s"
}

func duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return d.Round(time.Second).String()
}

// prose and code are the only two places where HTML comes from anything but a template.
func prose(text string) templ.Component { return templ.Raw(markdown.Render(text)) }

// code shows text exactly, with JSON indented.
func code(text string) templ.Component {
	const most = 1 << 21 // Indenting can add a byte for each bracket to each byte.
	var indented bytes.Buffer
	if len(text)*(strings.Count(text, "[")+strings.Count(text, "{")) < most && json.Indent(&indented, []byte(text), "", "  ") == nil {
		return templ.Raw(markdown.Code("json", indented.String()))
	}
	return templ.Raw(markdown.Code("", text))
}

// excerpt is code for a result, of which a page needs only the start. A JSON string is shown as its text.
func excerpt(text string) templ.Component {
	const most = 8 << 10
	if text = words.OfJSON(text); len(text) > most {
		text = words.Cut(text, most) + "\n… `hubbub run show` has the rest."
	}
	return code(text)
}

// jsonOf gives the fixed part of a form's request.
func jsonOf(v any) string {
	text, _ := json.Marshal(v) // It is plain data.
	return string(text)
}
