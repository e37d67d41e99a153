// Package transcript reads the records that Codex keeps of each agent: its usage, and the settings of its turns.
package transcript

import (
	"bytes"
	"cmp"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"syscall"

	"downshift/pkg/catalog"
	"downshift/pkg/config/routing"
	"downshift/pkg/harness/internal/usage"
	"downshift/pkg/hook"
	"downshift/pkg/lines"
	"downshift/pkg/rawjson"
	"downshift/pkg/smallfile"
)

// recordIn returns the payload of a transcript's line if that has the given type, and nil otherwise.
func recordIn(line []byte, kind string) rawjson.Object {
	// The type comes early, and most bytes of a transcript are in lines that need no parsing.
	if !bytes.Contains(line[:min(len(line), 256)], []byte(`"`+kind+`"`)) {
		return nil
	}
	value, _ := rawjson.Parse(line)
	if o := value.Object(); o.Get("type").Text() == kind {
		return o.Get("payload").Object()
	}
	return nil
}

// Meta returns the first line of a transcript, which says whose it is.
func Meta(transcript string) rawjson.Object {
	head, _ := smallfile.Head(transcript, 256<<10)
	line, _, _ := bytes.Cut(head, []byte("\n"))
	return recordIn(line, "session_meta")
}

// Last returns the latest record of a type. It reads ever more of the file's end, up to a limit.
func Last(transcript, kind string) rawjson.Object {
	f, err := os.OpenFile(transcript, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	for size := int64(64 << 10); size <= 64<<20; size *= 4 {
		tail := make([]byte, min(size, info.Size()))
		if _, err := f.ReadAt(tail, info.Size()-int64(len(tail))); err != nil {
			return nil
		}
		var last rawjson.Object
		for line := range bytes.Lines(tail) {
			if record := recordIn(line, kind); record != nil {
				last = record
			}
		}
		if last != nil || size >= info.Size() {
			return last
		}
	}
	return nil
}

// ChildID returns an id for a subagent that both its spawn's result and its transcript can give. In the second protocol
// of the agent tools that is its task's path, which a session gives out only once. In the first it is its thread.
func ChildID(session, taskPath, thread string) string {
	if taskPath != "" {
		return session + taskPath
	}
	return thread
}

// OfChild reads what a subagent has used.
func OfChild(transcript string) iter.Seq[hook.Spending] {
	return func(yield func(hook.Spending) bool) {
		child, _ := readSpending(transcript, Meta(transcript))
		yield(child)
	}
}

// OfSession reads the subagents that were stopped or failed, for which there is no SubagentStop, and then the main
// agent. Their transcripts are among the later ones in sessions/YEAR/MONTH/DAY.
func OfSession(main, session string) iter.Seq[hook.Spending] {
	return func(yield func(hook.Spending) bool) {
		for _, path := range laterTranscripts(main) {
			if meta := Meta(path); meta != nil && meta.Get("session_id").Text() == session && meta.Get("id").Text() != session {
				if child, finished := readSpending(path, meta); !finished && !yield(child) {
					return
				}
			}
		}
		own, _ := readSpending(main, Meta(main))
		yield(hook.Spending{Main: true, Models: own.Models})
	}
}

func laterTranscripts(main string) (paths []string) {
	root := filepath.Join(main, "..", "..", "..", "..")
	if filepath.Base(root) != "sessions" {
		return nil
	}
	_ = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() && path < main[:min(len(main), len(path))] {
			return fs.SkipDir
		}
		if path > main && filepath.Ext(path) == ".jsonl" {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// readSpending adds up one agent's requests. A fork's transcript starts with a copy of its parent's.
func readSpending(transcript string, meta rawjson.Object) (spent hook.Spending, finished bool) {
	thread := meta.Get("id").Text()
	prices := routing.UserCatalog()
	var tally usage.Tally
	var fast bool
	_ = lines.Each(transcript, usage.LineLimit, func(line []byte) {
		if record := recordIn(line, "token_usage_record"); record != nil && record.Get("thread_id").Text() == thread {
			tally.Add("", prices.MarkLong(usageOf(record, fast)))
			finished = false
		} else if bytes.Contains(line[:min(len(line), 256)], []byte(`"task_complete"`)) {
			finished = recordIn(line, "event_msg").Get("last_agent_message").IsString()
		} else if bytes.Contains(line[:min(len(line), 256)], []byte(`"thread_settings_applied"`)) {
			// The client calls fast mode "priority" here. The setting holds for later turns, which do not repeat it.
			applied := recordIn(line, "event_msg").Get("thread_settings").Object()
			fast = applied.Get("service_tier").Text() == "priority"
		}
	})
	session := cmp.Or(meta.Get("session_id").Text(), thread)
	return hook.Spending{Child: ChildID(session, meta.Get("agent_path").Text(), thread), Models: tally.Sum()}, finished
}

// usageOf splits the input, which the client counts with its cached parts.
func usageOf(record rawjson.Object, fast bool) catalog.Usage {
	count := func(key string) int64 { return usage.Count(record.Get("usage").Object(), key) }
	u := catalog.Usage{
		Model: record.Get("model").Text(), Fast: fast, Requests: 1,
		Output: count("output_tokens"), CacheRead: count("cached_input_tokens"), CacheWrite5m: count("cache_write_input_tokens"),
	}
	u.Input = max(0, count("input_tokens")-u.CacheRead-u.CacheWrite5m)
	return u
}
