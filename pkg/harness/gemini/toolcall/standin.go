package toolcall

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"downshift/pkg/harness/gemini"
	"downshift/pkg/harness/internal/memo"
	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/rawjson"
)

// The client replaces a result only with an error, or with the result of another tool. So the new text goes into a
// file, a stand-in, and the reply has the client read that. If the client is then not allowed to read
// it, the result is lost.
//
// A stand-in is a private file in ~/.gemini/tmp/PROJECT/downshift, which our hook removes after the read. Its name ends
// in .svg if it has long lines or control characters, since read_file passes only that type on unchanged. Of calls that
// run together, a replaced one reaches the model last, under its own id.

const (
	standInFolder = "downshift"
	// standInLife is how long one is kept that the client never read, as after a cancel.
	standInLife = time.Hour

	// What read_file takes as text, and as an SVG file.
	textLimit = 20 << 20
	lineLimit = 2000
	svgLimit  = 1 << 20
	// errorLimit is ours: the client never shortens an error.
	errorLimit = 40_000
)

// standInDir returns the folder for a call's stand-in, or "" unless the client is sure to read it unasked.
func standInDir(p rawjson.Object) string {
	temp := gemini.TempDir(p)
	dir := filepath.Join(temp, standInFolder)
	if temp == "" || obstacle(dir, p.Get("cwd").Text(), p.Get("tool_name").Text()) != "" {
		return ""
	}
	return dir
}

// CannotReplace says why a client that starts in a folder might not read a stand-in for a command's result, or is "".
func CannotReplace(project string) string {
	return obstacle(filepath.Join(gemini.Dir(), "tmp", "project", standInFolder), project, shellTool)
}

// obstacle says why the client might not read a stand-in in dir for the result of a tool, or is "".
func obstacle(dir, project, tool string) string {
	settings := gemini.ReadSettings(project)
	hooks, actual := settings.WithExtensions(), followLinks(dir)
	switch {
	case paths.Within(project, dir) == dir || paths.Within(followLinks(project), actual) == actual:
		return "the client's temporary folder is inside the project, whose ignore files could hide it"
	case strings.Contains(dir, "...") || strings.ContainsAny(dir, "\"\t\r\n"):
		return "read_file takes the path of the client's temporary folder for a mistake"
	case summarisesResults(settings):
		return "the client's experimental context management has a model summarise the original"
	case agentLacksRead(project, settings, tool):
		return "a subagent has the tool but not read_file, through which the new text arrives"
	case hooks.OthersSee("BeforeTool", readTool):
		return "another BeforeTool hook may stop read_file, through which the new text arrives"
	case hooks.OthersSee("AfterTool", tool, readTool):
		return "another AfterTool hook sees the result, and what it adds or changes would be lost"
	}
	rules := readRules(settings, findProcess())
	for _, name := range []string{"result-1.txt", "result-1.svg"} {
		args := fmt.Sprintf("{\x00\"end_line\":1\x00,\x00\"file_path\":%s\x00}", rawjson.String(filepath.Join(dir, name)))
		if rules.mayStop(toolUse{tool: readTool, args: args}) {
			return "a rule may deny or ask about read_file, through which the new text arrives"
		}
	}
	return ""
}

// followLinks follows the links in a path whose end need not exist yet.
func followLinks(path string) string {
	if actual, err := filepath.EvalSymlinks(path); err == nil {
		return actual
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(followLinks(parent), filepath.Base(path))
	}
	return path
}

// writeStandIn returns the call that reads the text, or nil.
func writeStandIn(p rawjson.Object, text string) rawjson.Value {
	dir := standInDir(p)
	if dir == "" || os.MkdirAll(dir, 0o700) != nil {
		return nil
	}
	memo.RemoveOld(dir, standInLife)
	pattern := "result-*.txt"
	if !readsIntact(text) {
		pattern, text = "result-*.svg", shorten(text, svgLimit) // the one type that read_file passes on as it is
	}
	file, err := os.CreateTemp(dir, pattern)
	if err != nil {
		return nil
	}
	_, err = file.WriteString(text)
	if closeErr := file.Close(); err != nil || closeErr != nil {
		_ = os.Remove(file.Name())
		return nil
	}
	// Without an end, read_file stops after 2,000 lines.
	lines := fmt.Append(nil, strings.Count(text, "\n")+1)
	args := rawjson.Object{}.With("file_path", rawjson.String(file.Name())).With("end_line", lines)
	return rawjson.Object{}.With("name", rawjson.String(readTool)).With("args", args.Value()).Value()
}

// readsIntact reports whether read_file leaves a text file as it is. It cuts long lines, drops carriage returns,
// and takes a file for binary by the control characters in its first 512 bytes.
func readsIntact(text string) bool {
	odd := func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' }
	if len(text) > textLimit || strings.Contains(text, "\r") || strings.HasPrefix(text, "%PDF-") ||
		strings.ContainsFunc(text[:min(len(text), 512)], odd) {
		return false
	}
	for line := range strings.Lines(text) {
		if len(line) > lineLimit {
			return false
		}
	}
	return true
}

// shorten keeps both ends of a text, in the client's own proportion.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	kept := limit - 100
	head, tail := text[:kept/5], text[len(text)-(kept-kept/5):]
	note := fmt.Sprintf("\n\n... [%d bytes omitted] ...\n\n", len(text)-kept)
	return strings.ToValidUTF8(head, "") + note + strings.ToValidUTF8(tail, "")
}

// standInRead returns the stand-in that the client reads in an event, or "". When the model itself reads such a file,
// the event has no original_request_name.
func standInRead(p rawjson.Object) string {
	path, temp := p.Get("tool_input").Object().Get("file_path").Text(), gemini.TempDir(p)
	if p.Get("tool_name").Text() != readTool || p.Get("original_request_name").Text() == "" ||
		temp == "" || filepath.Dir(path) != filepath.Join(temp, standInFolder) {
		return ""
	}
	return path
}

// summarisesResults reports whether a model summarises a big result, which it does before the client reads a stand-in.
func summarisesResults(s gemini.Settings) bool {
	return s.On("experimental", "contextManagement") || s.On("experimental", "generalistProfile") ||
		s.On("experimental", "powerUserProfile") || s.On("experimental", "stressTestProfile")
}
