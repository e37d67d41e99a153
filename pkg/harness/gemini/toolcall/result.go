package toolcall

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"downshift/pkg/harness/gemini"
	"downshift/pkg/harness/internal/texts"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire/hosting"
)

const (
	untrustedStart = "<untrusted_context"
	untrustedEnd   = "</untrusted_context>"
	lineCutNote    = "... [truncated]"
)

// A response is what the model will read of a tool's result.
type response struct {
	text   string
	failed bool // the model gets only the error's message
	media  bool // an image or the like comes with the text

	// A command's output is text[start:end]. The client wraps it in tags that mark it as untrusted.
	// closed is the offset after the closing tag, or 0 for any other result.
	start, end, closed int
	exitCode           int
}

func readResponse(p rawjson.Object) response {
	var r response
	raw := p.Get("tool_response").Object()
	if failure := raw.Get("error"); !failure.Absent() {
		r.text, r.failed = failure.Object().Get("message").Text(), true
	} else {
		r.readParts(raw.Get("llmContent"))
	}
	r.end = len(r.text)
	if p.Get("tool_name").Text() == shellTool && !r.failed {
		r.findOutput()
	}
	return r
}

// readParts reads a string, a part, or a list of either.
func (r *response) readParts(content rawjson.Value) {
	parts := []rawjson.Value{content}
	if content.IsArray() {
		parts = slices.Collect(content.Elements())
	}
	var found []string
	for _, part := range parts {
		switch o := part.Object(); {
		case part.IsString():
			found = append(found, part.Text())
		case o.Get("text").IsString():
			found = append(found, o.Get("text").Text())
		case o.Get("functionResponse") != nil:
			found = append(found, string(o.Get("functionResponse").Object().Get("response")))
		case o != nil:
			r.media = true
		}
	}
	r.text = strings.Join(found, "\n")
}

// findOutput reads "<untrusted_context>\nOutput: TEXT\nExit Code: 3\nProcess Group PGID: 7\n</untrusted_context>".
// The client escapes any closing tag in TEXT.
func (r *response) findOutput() {
	const label = "Output: "
	opening, rest, _ := strings.Cut(r.text, "\n")
	length := strings.Index(rest, "\n"+untrustedEnd)
	if !strings.HasPrefix(opening, untrustedStart) || !strings.HasPrefix(rest, label) || length < 0 {
		return
	}
	r.start, r.end = len(opening)+1+len(label), len(opening)+1+length
	r.closed = r.end + 1 + len(untrustedEnd)
	for _, field := range []string{"Process Group PGID", "Background PIDs", "Signal", "Exit Code"} {
		at := strings.LastIndexByte(r.output(), '\n')
		value, ok := strings.CutPrefix(r.output()[max(at, 0):], "\n"+field+": ")
		isNumbers := strings.Trim(value, "0123456789-, ") == ""
		isSignal := strings.HasPrefix(value, "SIG") && len(value) <= len("SIGVTALRM")
		if !ok || !isNumbers && !isSignal {
			continue
		}
		r.end = r.start + at
		if field == "Exit Code" {
			r.exitCode, _ = strconv.Atoi(value)
		}
	}
}

func (r response) output() string { return r.text[r.start:r.end] }

// with returns the text with a new output. Our advice goes after the closing tag: the model is told not to follow what is
// inside, and the client refuses or asks about a command that takes a path or a flag from there.
func (r response) with(output, advice string) string {
	if r.closed == 0 {
		return output
	}
	output, advised := strings.CutSuffix(output, advice)
	if advised && advice != "" {
		output, advice = strings.TrimSuffix(output, "\n"), "\n"+strings.TrimSuffix(advice, "\n")
	} else {
		advice = ""
	}
	output = strings.ReplaceAll(output, untrustedEnd, "&lt;/untrusted_context&gt;")
	return r.text[:r.start] + output + r.text[r.end:r.closed] + advice + r.text[r.closed:]
}

// readResult adds to an event what the tool has returned.
func readResult(e *hook.Event) {
	if e.Tool.Name == "complete_task" { // its text is the client's own, and with another result the subagent would never end
		return
	}
	p, shell := e.Payload, e.Shell
	e.Texts = func() []hook.Text {
		output := readResponse(p).output()
		return []hook.Text{{Value: output, Cuts: texts.Places(output, lineCutNote)}}
	}
	// Nothing says which agent made a call, so only one that has just used the shell is known to have it.
	if shell == nil {
		return
	}
	e.CanRun = func(command string) bool { return canRun(p, shell.Command, command) }
	e.FailureSize = func() int { return len(readResponse(p).output()) }
	e.Result = func() *hook.Result {
		r := readResponse(p)
		if r.closed == 0 || standInDir(p) == "" {
			return nil
		}
		window := shellWindow(p.Get("cwd").Text())
		return &hook.Result{Text: r.output(), ExitCode: r.exitCode, Of: shell.Command, Window: window}
	}
}

// attachedNote is a note as the client attaches it.
func attachedNote(note string) string {
	if note == "" {
		return ""
	}
	return "\n\n<hook_context>" + note + "</hook_context>"
}

// replaceResult returns the top-level and the event's own part of a reply that changes a result.
func replaceResult(e hook.Event, r hook.Reply) (reply, output rawjson.Object) {
	shown := readResponse(e.Payload)
	var text string
	if r.Output != nil {
		text = shown.with(*r.Output, r.Advice)
	} else {
		text = shown.with(r.Texts[0], "")
	}
	if shown.media {
		text += "\n[The media that came with this result could not be kept.]"
	}
	text += attachedNote(r.Note)
	if shown.failed {
		return gemini.Refusal(shorten(text, errorLimit)), nil
	}
	if call := writeStandIn(e.Payload, text); call != nil {
		return nil, rawjson.Object{}.With(tailCallKey, call)
	}
	if r.Output != nil {
		return nil, nil // a shorter text is not worth an error
	}
	const preface = "The tool ran and did not fail. This is its result, with values hidden:\n"
	return gemini.Refusal(preface + shorten(text, errorLimit)), nil
}

// shellWindow is what the model gets of a command's output: past a limit, that many characters from both ends.
// The setting tools.truncateToolOutputThreshold is that limit, and savings count from it.
func shellWindow(project string) hook.Window {
	const usual, anyResult = 40_000, 64 << 10
	limit := int64(usual)
	if setting, _ := gemini.ReadSettings(project).Get("tools", "truncateToolOutputThreshold"); setting != nil {
		limit = setting.Int()
		if limit <= 0 || limit > anyResult {
			limit = anyResult
		}
	}
	return hook.Window{Whole: limit, Preview: limit, Failed: limit}
}

// Hosting reports whether this process runs in the client's shell tool.
func (c Client) Hosting() (hosting.Host, bool) {
	if os.Getenv("GEMINI_CLI") != "1" {
		return hosting.Host{}, false
	}
	return hosting.Host{Harness: c.Name(), Window: shellWindow(".")}, true
}
