package toolcall

import (
	"os"
	"regexp"
	"strconv"
	"strings"

	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/harness/internal/texts"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire/hosting"
)

// textKey is where a result has what the model reads.
const textKey = "textResultForLlm"

// A result is what the model will read of a tool. Its text is pointer + output + status.
type result struct {
	// pointer comes before a preview, and names the file in which the client has saved the whole of a big output.
	pointer, saved string
	output         string
	// status is the line that the client adds to a command's output.
	status   string
	exitCode int
	running  bool
}

func parseResult(e hook.Event) result {
	r := result{output: e.Payload.Get("toolResult").Object().Get(textKey).Text()}
	if strings.HasSuffix(e.Tool.Name, "bash") || strings.HasSuffix(e.Tool.Name, "powershell") {
		r.findStatus()
	}
	r.findPointer()
	return r
}

// findStatus reads a last line such as "<shellId: 3 completed with exit code 1>".
func (r *result) findStatus() {
	start := strings.LastIndexByte(r.output, '\n') + 1
	line := r.output[start:]
	if !strings.HasPrefix(line, "<") || !strings.HasSuffix(line, ">") || !strings.Contains(line, "shellId: ") {
		return
	}
	r.output, r.status = r.output[:start], line
	_, code, ended := strings.Cut(line, " completed with exit code ")
	r.exitCode, _ = strconv.Atoi(strings.TrimSuffix(code, ">"))
	r.running = !ended
}

// findPointer reads the lines before a preview. Any command can print such lines, and our hooks read and rewrite the
// file. So it must be a plain file, and have a name of the kind that the client gives.
func (r *result) findPointer() {
	if !strings.HasPrefix(r.output, "Output too large to read at once (") {
		return
	}
	const pattern = `^Output too large to read at once \([\d.]+ \w+\)\. Saved to: (.+[/\\]\d+-copilot-tool-output-[\w-]+\.txt)\n` +
		`Consider using .*\n\nPreview \(first \d+ chars\):\n`
	found := regexp.MustCompile(pattern).FindStringSubmatch(r.output)
	if found == nil {
		return
	}
	if info, err := os.Lstat(found[1]); err != nil || !info.Mode().IsRegular() {
		return
	}
	r.pointer, r.saved = found[0], found[1]
	r.output = strings.TrimPrefix(r.output, r.pointer)
	if r.status != "" { // This newline is the client's, and may be in the middle of a word.
		r.output = strings.TrimSuffix(r.output, "\n")
	}
}

// cuts returns the places at which the client has cut the output: where a preview ends, or a long view of a file.
func (r result) cuts() []int {
	if r.pointer != "" {
		return []int{len(r.output)}
	}
	return texts.Places(r.output, "\n\n[Output truncated. ")
}

func (r result) text() string {
	if r.status != "" && !strings.HasSuffix(r.output, "\n") {
		return r.pointer + r.output + "\n" + r.status
	}
	return r.pointer + r.output + r.status
}

// readResult adds to an event what the tool has returned. When a command ends in the background, the client reads the rest
// of its output for the model, and runs no hook for that.
func readResult(e *hook.Event) {
	client, r := findProcess(), parseResult(*e)
	e.Owner = client.pid
	e.Texts = func() []hook.Text { return []hook.Text{{Value: r.output, Cuts: r.cuts()}} }

	found := &hook.Result{Text: r.output, ExitCode: r.exitCode, Of: e.Tool.Name}
	// The client goes on writing to the file of a command that still runs, so ds-redact must not replace that.
	if r.saved != "" && !r.running {
		found.Overflow = r.saved
		found.Window.Preview = int64(len(r.pointer) + len(r.output))
	}
	args := e.Payload.Get("toolArgs").Object()
	if e.Tool.Name == "view" || e.Tool.Name == "str_replace_editor" && args.Get("command").Text() == "view" {
		found.File, found.Ranged = paths.InDir(e.Dir, args.Get("path").Text()), args.Get("view_range").IsArray()
		found.Of = found.File
	}
	if e.Shell != nil {
		found.Of = e.Shell.Command
		e.Shell.Background = e.Shell.Background || r.running
	}
	e.Result = func() *hook.Result { return found }

	// No event lists an agent's tools, so only one that has just used the shell is known to have it.
	if e.Tool.Name == shellTool || e.Tool.Name == "read_bash" {
		e.CanRun = func(command string) bool { return client.canRun(e.Dir, command) }
	}
}

// Hosting reports whether this process runs in the client's shell tool. Of an output over 20 KiB the model gets a
// preview. The window takes every failure for such a one, so that no saving is counted that may not be there.
func (c Client) Hosting() (hosting.Host, bool) {
	const whole, preview = 20 << 10, 900
	session := os.Getenv("COPILOT_AGENT_SESSION_ID")
	if session == "" {
		return hosting.Host{}, false
	}
	return hosting.Host{Harness: c.Name(), Session: session, Window: hook.Window{Whole: whole, Preview: preview, Failed: preview}}, true
}

// withText returns an event's result with another text. The client keeps any image that came with it.
func withText(e hook.Event, text string) rawjson.Value {
	return e.Payload.Get("toolResult").Object().With(textKey, rawjson.String(text)).Value()
}
