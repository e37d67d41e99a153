// Package transcript reads what Claude Code's agents have used, from the files that the client keeps of each session.
package transcript

import (
	"bytes"
	"io/fs"
	"iter"
	"path/filepath"
	"strings"

	"downshift/pkg/catalog"
	"downshift/pkg/harness/internal/usage"
	"downshift/pkg/hook"
	"downshift/pkg/jsonfile"
	"downshift/pkg/lines"
	"downshift/pkg/rawjson"
)

// OfChild reads the transcript of the subagent with the given id.
func OfChild(path, id string) iter.Seq[hook.Spending] {
	return func(yield func(hook.Spending) bool) {
		child, _ := readChild(path)
		child.Child = id
		yield(child)
	}
}

// OfSession reads the subagents that did not finish, and then the main agent. A subagent that is stopped, runs out of
// turns or meets an API error raises no SubagentStop, so it has not been counted yet.
func OfSession(transcript string) iter.Seq[hook.Spending] {
	return func(yield func(hook.Spending) bool) {
		for _, path := range childTranscripts(transcript) {
			if child, finished := readChild(path); !finished && !yield(child) {
				return
			}
		}
		var main messageTally
		_ = lines.Each(transcript, usage.LineLimit, func(line []byte) { main.add(assistantLine(line)) })
		yield(hook.Spending{Main: true, Models: main.Sum()})
	}
}

func childTranscripts(transcript string) []string {
	var paths []string
	folder := filepath.Join(strings.TrimSuffix(transcript, ".jsonl"), "subagents")
	_ = filepath.WalkDir(folder, func(path string, d fs.DirEntry, err error) error {
		if err == nil && strings.HasPrefix(d.Name(), "agent-") && strings.HasSuffix(path, ".jsonl") {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// readChild reads a subagent's transcript, agent-ID.jsonl, and the .meta.json beside it.
func readChild(path string) (child hook.Spending, finished bool) {
	var tally messageTally
	forked := false
	_ = lines.Each(path, usage.LineLimit, func(line []byte) {
		switch {
		case bytes.Contains(line, []byte(`"fork-context-ref"`)) && lineType(line) == "fork-context-ref":
			forked = true
		case forked: // a fork starts with a copy of its parent's last message, up to its own prompt
			forked = lineType(line) != "user"
		default:
			tally.add(assistantLine(line))
		}
	})
	base := strings.TrimSuffix(path, ".jsonl")
	return hook.Spending{
		Child:  strings.TrimPrefix(filepath.Base(base), "agent-"),
		Call:   jsonfile.Read(base + ".meta.json").Get("toolUseId").Text(),
		Models: tally.Sum(),
	}, tally.finished
}

func lineType(line []byte) string {
	value, _ := rawjson.Parse(line)
	return value.Object().Get("type").Text()
}

// assistantLine returns a transcript line if it is one of the model's, and nil otherwise.
func assistantLine(line []byte) rawjson.Object {
	if !bytes.Contains(line, []byte(`"assistant"`)) || !bytes.Contains(line, []byte(`"usage"`)) {
		return nil // most bytes of a transcript are in other lines, which need no parsing
	}
	value, _ := rawjson.Parse(line)
	if o := value.Object(); o.Get("type").Text() == "assistant" {
		return o
	}
	return nil
}

// A messageTally counts each message once. The client writes a line for each block of a message, each with the usage
// so far, so the last line of a message counts.
type messageTally struct {
	usage.Tally
	finished bool // the last message ended the agent's turn
}

func (t *messageTally) add(line rawjson.Object) {
	message := line.Get("message").Object()
	if message == nil {
		return
	}
	t.finished = message.Get("stop_reason").Text() == "end_turn"
	model, id := message.Get("model").Text(), message.Get("id").Text()
	if model == "<synthetic>" { // the client's own note of an error
		return
	}
	t.Add(id, usageOf(model, message.Get("usage").Object()))
}

func usageOf(model string, o rawjson.Object) catalog.Usage {
	written := usage.Count(o, "cache_creation_input_tokens")
	u := catalog.Usage{
		Model: model, Fast: o.Get("speed").Text() == "fast", US: o.Get("inference_geo").Text() == "us", Requests: 1,
		Input: usage.Count(o, "input_tokens"), Output: usage.Count(o, "output_tokens"), CacheRead: usage.Count(o, "cache_read_input_tokens"),
		CacheWrite1h: min(written, usage.Count(o.Get("cache_creation").Object(), "ephemeral_1h_input_tokens")),
		Searches:     usage.Count(o.Get("server_tool_use").Object(), "web_search_requests"),
	}
	u.CacheWrite5m = written - u.CacheWrite1h
	u.Long = u.Input+u.CacheRead+written > catalog.LongPrompt
	return u
}
