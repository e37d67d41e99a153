package transcript

import (
	"bytes"
	"cmp"
	"io/fs"
	"path/filepath"
	"strings"

	"downshift/pkg/catalog"
	"downshift/pkg/harness/internal/usage"
	"downshift/pkg/hook"
	"downshift/pkg/lines"
	"downshift/pkg/rawjson"
)

// History is what a folder of Claude Code's transcripts says about subagents.
type History struct {
	// Spent is what the child of each call used, by the call's id.
	Spent map[string][]catalog.Usage
	// Files counts the transcripts. Damaged counts their lines that could not be read, and Closed those that
	// could not be opened.
	Files, Damaged, Closed int
}

// ReadHistory calls visit with each spawn under dir, as the payload that a hook would have got, and progress
// after each file. A spawn that a resumed session repeats is visited once. One that visit rejects counts as damaged.
func ReadHistory(dir string, visit func(rawjson.Object) error, progress func(done, total int)) (History, error) {
	var paths []string
	h := historyReader{visit: visit, seen: map[string]bool{}, calls: map[string]string{}}
	h.Spent = map[string][]catalog.Usage{}
	root, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return h.History, err
	}
	_ = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			h.Closed++
		} else if !d.IsDir() && strings.HasSuffix(path, ".jsonl") {
			paths = append(paths, path)
		}
		return nil
	})
	children := map[string]hook.Spending{}
	for i, path := range paths {
		if lines.Each(path, usage.LineLimit, h.line) != nil {
			h.Closed++
		} else if strings.HasPrefix(filepath.Base(path), "agent-") {
			child, _ := readChild(path)
			children[child.Child] = child
		}
		progress(i+1, len(paths))
	}
	for id, child := range children {
		if call := cmp.Or(child.Call, h.calls[id]); call != "" && child.Models != nil {
			h.Spent[call] = child.Models
		}
	}
	h.Files = len(paths)
	return h.History, nil
}

type historyReader struct {
	History
	visit func(rawjson.Object) error
	// seen has the ids of the calls that have been visited.
	seen map[string]bool
	// calls has the id of the call that started each child, from the call's result. Older clients write no .meta.json.
	calls map[string]string
}

func (h *historyReader) line(text []byte) {
	has := func(part string) bool { return bytes.Contains(text, []byte(part)) }
	if text == nil || text[0] != '{' || text[len(text)-1] != '}' {
		h.Damaged++
		return
	}
	mayStartChild := has(`"Agent"`) || has(`"Task"`)
	mayNameChild := has(`"toolUseResult"`) && has(`"agentId"`)
	if !mayStartChild && !mayNameChild {
		return
	}
	value, err := rawjson.Parse(text)
	if err != nil {
		h.Damaged++
	}
	line := value.Object()
	message := line.Get("message").Object()
	for value := range message.Get("content").Elements() {
		block := value.Object()
		id, name := block.Get("id").Text(), block.Get("name").Text()
		if child := line.Get("toolUseResult").Object().Get("agentId").Text(); child != "" && h.calls[child] == "" {
			h.calls[child] = block.Get("tool_use_id").Text()
		}
		if line.Get("type").Text() != "assistant" || name != "Agent" && name != "Task" || h.seen[id] {
			continue
		}
		h.seen[id] = id != ""
		err := h.visit(rawjson.Object{}.With("hook_event_name", rawjson.String("PreToolUse")).
			With("session_id", line.Get("sessionId")).With("cwd", line.Get("cwd")).With("model", message.Get("model")).
			With("tool_name", block.Get("name")).With("tool_use_id", block.Get("id")).With("tool_input", block.Get("input")))
		if err != nil {
			h.Damaged++
		}
	}
}
