package toolcall

import (
	"cmp"
	"path/filepath"
	"strings"

	"downshift/pkg/harness/internal/mcp"
	"downshift/pkg/harness/opencode"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
)

// Past either limit the model gets that much of a result, and the path of a file with all of it. The setting
// "tool_output" changes them.
const (
	maxBytes = 50 << 10
	maxLines = 2000
)

func readResult(e hook.Event, args rawjson.Object) *hook.Result {
	if e.Kind != hook.AfterTool {
		return nil
	}
	output := e.Payload.Get("output").Object()
	var r hook.Result
	switch e.Tool.Name {
	case "bash":
		r.Of = e.Shell.Command
	case "read":
		r.Of, r.File = args.Get("filePath").Text(), args.Get("filePath").Text()
		r.Ranged = !args.Get("offset").Absent() || !args.Get("limit").Absent()
	case "grep":
		r.Of = "grep " + args.Get("pattern").Text() + " " + args.Get("path").Text()
	case "webfetch":
		r.Of = "webfetch " + args.Get("url").Text()
	default:
		r.Of = mcp.CallName(e.Tool.Name, args.Value())
		path := cmp.Or(args.Get("path").Text(), args.Get("file_path").Text(), args.Get("filePath").Text())
		if filepath.Ext(path) != "" {
			r.File = path
		}
	}
	if content := output.Get("content"); content.IsArray() {
		// An MCP server's own answer, whose other keys are not the client's. It is cut only after the hook.
		r.Text = mcp.Text(content)
		shown := shownSize(r.Text, e.Payload.Get(opencode.FactsKey).Object().Get("limits").Object())
		r.Window = hook.Window{Whole: shown, Preview: shown, Failed: shown}
		return &r
	}

	text, metadata := output.Get("output").Text(), output.Get("metadata").Object()
	if path := metadata.Get("outputPath").Text(); filepath.IsAbs(path) && filepath.Base(filepath.Dir(path)) == "tool-output" {
		r.Overflow, r.Window.Preview = path, int64(len(text))
	}
	head, body, tail := splitFrame(e.Tool.Name, text)
	r.Text, r.ExitCode = body, int(metadata.Get("exit").Int())
	switch {
	case e.Tool.Name == "read" && head != "":
		r.Text = unnumbered(body)
	case e.Tool.Name == "bash" || e.Tool.Name == "grep" || e.Tool.Name == "webfetch" || e.Tool.Reach == hook.Servers:
		r.Window.Preview = max(0, r.Window.Preview-int64(len(tail)))
	case r.Overflow != "": // the file must still be cleaned, but a subagent's report or a skill is needed as it is
		r.File, r.Ranged = r.Overflow, true
	default:
		return nil
	}
	return &r
}

// splitFrame splits a result's text from the client's words around it, which a replacement keeps: that a command
// was stopped, where a read can go on, and the instructions that a file's folder has.
func splitFrame(tool, text string) (head, body, tail string) {
	switch tool {
	case "bash":
		if at := strings.LastIndex(text, "\n\n<shell_metadata>\n"); at >= 0 && strings.HasSuffix(text, "</shell_metadata>") {
			return "", text[:at], text[at:]
		}
	case "read": // each line of the file has a number, so none is empty
		const opening = "</path>\n<type>file</type>\n<content>\n"
		if path, rest, ok := strings.Cut(text, opening); ok {
			body, _, _ = strings.Cut(rest, "\n\n")
			return path + opening, body, rest[len(body):]
		}
	}
	return "", text, ""
}

func unnumbered(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(strings.TrimPrefix(strings.TrimLeft(line, "0123456789"), ": "))
	}
	return out.String()
}

// shownSize returns how much of a text the client lets through.
func shownSize(text string, limits rawjson.Object) (size int64) {
	lines := cmp.Or(limits.Get("max_lines").Int(), maxLines)
	for line := range strings.Lines(text) {
		lines--
		if lines < 0 {
			break
		}
		size += int64(len(line))
	}
	return min(size, cmp.Or(limits.Get("max_bytes").Int(), maxBytes))
}

// withOutput returns the hook's second argument with a new text as the result.
func withOutput(e hook.Event, text string) rawjson.Object {
	output := e.Payload.Get("output").Object()
	content := output.Get("content")
	if !content.IsArray() {
		head, _, tail := splitFrame(e.Tool.Name, output.Get("output").Text())
		return withoutOverflow(output.With("output", rawjson.String(head+text+tail)))
	}
	return output.With("content", mcp.WithText(content, text))
}

func withoutOverflow(output rawjson.Object) rawjson.Object {
	if metadata := output.Get("metadata").Object(); metadata.Get("outputPath") != nil {
		return output.With("metadata", metadata.Without("outputPath").With("truncated", rawjson.Value("false")).Value())
	}
	return output
}
