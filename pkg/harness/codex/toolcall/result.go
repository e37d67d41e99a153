package toolcall

import (
	"cmp"
	"os"
	"strconv"
	"strings"

	"downshift/pkg/harness/codex"
	"downshift/pkg/harness/internal/texts"
	"downshift/pkg/hook"
	"downshift/pkg/wire"
	"downshift/pkg/wire/hosting"
)

// structure are the keys of an MCP result that say what kind of block it is, and so hold no text.
var structure = []string{"type", "mimeType"}

// preface keeps the model from repeating a call whose result the client presents as an error.
const preface = "[This call ran to its end, so do not repeat it. Its output follows with values hidden, and without an exit code. " +
	"If this stopped a script, the rest of that script did not run.]\n"

// hiddenResult returns what the model reads in place of a result.
func hiddenResult(e hook.Event, r hook.Reply) string {
	response := texts.In(e, structure).Replace(r.Texts)
	shown := string(response)
	if response.IsString() {
		shown = response.Text()
	}
	return wire.JoinLines(r.Note, preface+shown)
}

// cutsIn finds both ends of each note such as "…9 tokens truncated…".
func cutsIn(text hook.Text) (cuts []int) {
	const opening, closing = "…", " truncated…"
	from := 0
	for _, at := range texts.Places(text.Value, closing) {
		if start := strings.LastIndex(text.Value[from:at], opening); start >= 0 {
			cuts = append(cuts, from+start, at+len(closing))
		}
		from = at + len(closing)
	}
	return cuts
}

// shellWindow is what the client keeps of a command's output: 10,000 tokens at four bytes each. Which files a session
// has loaded is not known, so the lowest setting counts.
func shellWindow(dir string) hook.Window {
	tokens := int64(10_000)
	for _, l := range codex.ReadSettings(dir).Layers {
		if limit, err := strconv.ParseInt(l.Text("tool_output_token_limit"), 0, 64); err == nil && limit > 0 {
			tokens = min(tokens, limit)
		}
	}
	return hook.Window{Whole: 4 * tokens, Preview: 4 * tokens, Failed: 4 * tokens}
}

// Hosting reports whether this process runs in the client's shell tool.
func (c Client) Hosting() (hosting.Host, bool) {
	thread := os.Getenv("CODEX_THREAD_ID")
	if thread == "" {
		return hosting.Host{}, false
	}
	dir, _ := os.Getwd()
	return hosting.Host{Harness: c.Name(), Session: cmp.Or(os.Getenv("CODEX_SESSION_ID"), thread), Window: shellWindow(dir)}, true
}
