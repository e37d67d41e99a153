// Package transcript reads what Gemini CLI's agents have used, from the log that the client keeps of each.
package transcript

import (
	"bytes"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"time"

	"downshift/pkg/catalog"
	"downshift/pkg/config/routing"
	"downshift/pkg/harness/internal/usage"
	"downshift/pkg/hook"
	"downshift/pkg/lines"
	"downshift/pkg/rawjson"
)

// Agent is what we need of an agent's log.
type Agent struct {
	ID string
	// Opening is its first message.
	Opening string
	Models  []catalog.Usage
	started string // in ISO 8601, so that texts compare as times do
}

// OfSession reads what the main agent has used.
func OfSession(path string) iter.Seq[hook.Spending] {
	return func(yield func(hook.Spending) bool) {
		yield(hook.Spending{Main: true, Models: read(path).Models})
	}
}

// StartedSince reads those of the logs whose agents began at or after a time in ISO 8601.
func StartedSince(paths []string, since string) iter.Seq[Agent] {
	return func(yield func(Agent) bool) {
		for _, path := range paths {
			// The logs of earlier agents need no reading. The margin is for a file system with a coarse clock.
			if info, err := os.Stat(path); err != nil || info.ModTime().UTC().Add(2*time.Second).Format(time.RFC3339) < since {
				continue
			}
			if agent := read(path); agent.started >= since && !yield(agent) {
				return
			}
		}
	}
}

func read(path string) Agent {
	agent := Agent{ID: strings.TrimSuffix(filepath.Base(path), ".jsonl")}
	prices := routing.UserCatalog()
	var tally usage.Tally
	_ = lines.Each(path, usage.LineLimit, func(line []byte) {
		if agent.Opening != "" && !bytes.Contains(line, []byte(`"tokens"`)) {
			return
		}
		value, _ := rawjson.Parse(line)
		switch o := value.Object(); {
		case agent.started == "" && o.Get("startTime") != nil:
			agent.started = o.Get("startTime").Text()
		case agent.Opening == "" && o.Get("type").Text() == "user":
			for part := range o.Get("content").Elements() {
				agent.Opening += part.Object().Get("text").Text()
			}
		case o.Get("type").Text() == "gemini" && o.Get("tokens").IsObject():
			// The client writes a message again whenever one of its tool calls moves on.
			tally.Add(o.Get("id").Text(), prices.MarkLong(usageOf(o)))
		}
	})
	agent.Models = tally.Sum()
	return agent
}

func usageOf(message rawjson.Object) catalog.Usage {
	tokens := func(key string) int64 { return usage.Count(message.Get("tokens").Object(), key) }
	prompt := tokens("input") // which includes the cached part
	u := catalog.Usage{
		Model: message.Get("model").Text(), Requests: 1,
		CacheRead: min(prompt, tokens("cached")), Output: tokens("output") + tokens("thoughts"),
	}
	u.Input = prompt - u.CacheRead + tokens("tool")
	return u
}
