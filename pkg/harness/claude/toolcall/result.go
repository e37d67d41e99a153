package toolcall

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"downshift/pkg/harness/internal/mcp"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire/hosting"
)

// shellWindow is what the model gets of a command's output. Past 30,000 characters a success becomes a 2 KB preview
// and a path, and a failure is cut to 5,000 characters from each end.
var shellWindow = hook.Window{Whole: 30_000, Preview: 2_250, Failed: 10_040}

// Other results become such a preview too, past these sizes.
var (
	grepWindow = hook.Window{Whole: 20_000, Preview: 2_250}
	toolWindow = hook.Window{Whole: 50_000, Preview: 2_250}
)

// Hosting reports whether this process runs in the client's shell tool.
func (c Client) Hosting() (hosting.Host, bool) {
	host := hosting.Host{Harness: c.Name(), Session: os.Getenv("CLAUDE_CODE_SESSION_ID"), Window: shellWindow}
	return host, os.Getenv("CLAUDECODE") != ""
}

func readResult(e hook.Event) *hook.Result {
	if e.Kind == hook.Context && e.Shell != nil { // ds-redact's mod names the command of a failure
		for block := range e.Payload.Get("tool_response").Elements() {
			return failedResult(block.Object().Get("content").Text())
		}
	}
	if e.Kind != hook.AfterTool {
		return nil
	}
	if failure := e.Payload.Get("error"); failure != nil {
		if !e.Bridged || e.Shell == nil {
			return nil // no command hook can replace a failure
		}
		return failedResult(failure.Text())
	}
	if e.Tool.Reach == hook.Servers {
		return serverResult(e)
	}
	input, response := e.Payload.Get("tool_input").Object(), e.Payload.Get("tool_response").Object()
	var r hook.Result
	var text rawjson.Value
	switch e.Tool.Name {
	case "Bash": // The command's stderr arrives inside stdout. The field of that name has only the client's own remarks.
		text = response.Get("stdout")
		r = hook.Result{Of: e.Shell.Command, Window: shellWindow, Overflow: response.Get("persistedOutputPath").Text()}
	case "Read":
		file, path := response.Get("file").Object(), input.Get("file_path").Text()
		text = file.Get("content")
		r = hook.Result{Of: path, File: path}
		r.Unread = max(0, file.Get("totalLines").Int()-file.Get("numLines").Int())
		r.Ranged = !input.Get("offset").Absent() || !input.Get("limit").Absent()
	case "Grep":
		text = response.Get("content")
		r = hook.Result{Of: "Grep " + input.Get("pattern").Text() + " " + input.Get("path").Text(), Window: grepWindow}
	case "WebFetch":
		text = response.Get("result")
		r = hook.Result{Of: "WebFetch " + input.Get("url").Text(), Window: toolWindow}
	}
	if !text.IsString() || response.Get("isImage").True() {
		return nil
	}
	r.Text = text.Text()
	return &r
}

// serverResult reads an MCP result: a string, a list of blocks, or the client's notice that it was too large.
func serverResult(e hook.Event) *hook.Result {
	response := e.Payload.Get("tool_response")
	r := &hook.Result{Text: mcp.Text(response), Of: mcp.CallName(e.Tool.Name, e.Payload.Get("tool_input")), Window: toolWindow}

	input := e.Payload.Get("tool_input").Object()
	if path := cmp.Or(input.Get("path").Text(), input.Get("file_path").Text()); filepath.Ext(path) != "" {
		r.File = path
	}

	notice, format, _ := strings.Cut(r.Text, ".\nFormat: ")
	_, path, saved := strings.Cut(notice, "Output has been saved to ")
	if saved && response.IsString() && strings.HasPrefix(notice, "Error: result (") {
		// A server could word its result like that, so only a file in this session's own folder counts.
		folder := filepath.Join(strings.TrimSuffix(e.Payload.Get("transcript_path").Text(), ".jsonl"), "tool-results")
		if filepath.Dir(path) == folder && filepath.IsAbs(folder) {
			r.Overflow, r.Window.Preview = path, int64(len(r.Text))
		}
		if strings.HasPrefix(format, "JSON array with schema: [{type: string, text: string}]") { // several blocks
			r.Unpack = unpackBlocks
		}
	}
	return r
}

func unpackBlocks(data []byte) []byte {
	if value, _ := rawjson.Parse(data); value.IsArray() {
		return []byte(mcp.Text(value))
	}
	return data
}

// failedResult reads "Exit code N\nOUTPUT". Any other failure is the client's own message.
func failedResult(text string) *hook.Result {
	first, output, _ := strings.Cut(text, "\n")
	digits, ok := strings.CutPrefix(first, "Exit code ")
	code, err := strconv.Atoi(digits)
	if !ok || err != nil {
		return nil
	}
	r := &hook.Result{Text: output, ExitCode: code, Window: shellWindow}
	const opening, closing = "\n\n... [", " characters truncated] ...\n\n"
	if end := strings.Index(output, closing); end >= 0 {
		r.Cut = [2]int{max(0, strings.LastIndex(output[:end], opening)), end + len(closing)}
	}
	return r
}

// withOutput puts new text into the result's own shape. With any other shape the model gets the original.
func withOutput(e hook.Event, text string) rawjson.Value {
	if failure := e.Payload.Get("error"); failure != nil {
		first, _, _ := strings.Cut(failure.Text(), "\n")
		return rawjson.String(first + "\n" + text)
	}
	value, lines := rawjson.String(text), rawjson.Value(strconv.Itoa(strings.Count(text, "\n")+1))
	raw := e.Payload.Get("tool_response")
	response := raw.Object()
	switch e.Tool.Name {
	case "Bash":
		return withoutOverflow(response.With("stdout", value)).Value()
	case "Read":
		return response.With("file", response.Get("file").Object().With("content", value).With("numLines", lines).Value()).Value()
	case "Grep":
		return response.With("content", value).With("numLines", lines).Value()
	case "WebFetch":
		return response.With("result", value).Value()
	}
	if !raw.IsArray() {
		return value
	}
	return mcp.WithText(raw, text)
}

// withoutOverflow drops the keys with which the model would get a preview and be pointed at the file.
func withoutOverflow(response rawjson.Object) rawjson.Object {
	return response.Without("persistedOutputPath").Without("persistedOutputSize")
}
