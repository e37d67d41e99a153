package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
)

// typicalTask has the median length of real tasks, about 170 words.
const typicalTask = `I am working on the report exporter in this repository and need a few facts before I change it.

Please find the following and report back with file paths and line numbers:

1. Where the ExportOptions struct is defined, and the list of its fields.
2. Every place that calls RenderTable, in the application and in the tests.
3. Which file registers the export command, and the names of its flags.
4. Where the default page size is set, and its current value.
5. The names of the test files under internal/export, with the number of tests in each.
6. Whether there is a constant for the date format, and where it is used.

Start with internal/export and cmd/report, and then search the rest of the tree. Skip the vendor folder and
generated files. Do not change anything: this is only a search. For each item give the path, the line number and
the line itself, as a short list. If you cannot find one of them, say so and list the folders that you searched.`

func quoted(text string) []byte { return must(json.Marshal(text)) }

// event writes a Claude Code event with the given further fields, and returns its path.
func (b *bench) event(name, fields string, args ...any) string {
	project := filepath.Dir(b.write("src/project/README", ""))
	return b.write(name, fmt.Sprintf(`{"session_id":"0b0cf953-75cd-45cf-a9c6-8904f5a5b2ae","transcript_path":%s,"cwd":%s,`+
		`"permission_mode":"default","effort":{"level":"medium"},"model":"claude-opus-5-6","tool_use_id":"toolu_0034",%s}`,
		quoted(filepath.Join(b.home, "session.jsonl")), quoted(project), fmt.Sprintf(fields, args...)))
}

func (b *bench) spawn(prompt, want string) job {
	event := b.event("spawn.json", `"hook_event_name":"PreToolUse","tool_name":"Agent",`+
		`"tool_input":{"description":"Find exporter code","prompt":%s,"subagent_type":"Explore"}`, quoted(prompt))
	return job{argv: b.tool("ds-route", "hook"), stdin: event, want: want}
}

func (b *bench) route() {
	b.verify(job{argv: b.tool("ds-setup", "--harness", "claude-code"), want: "ds-route"})
	b.startUp("ds-route: a typical spawn, logged", b.spawn(typicalTask, "updatedInput"))

	// ds-route refuses an event of more than 1 MiB without reading it, so these tasks are just below that size.
	const size = 1<<20 - 1000
	for _, c := range []struct{ name, unit string }{
		{"prose", typicalTask + "\n"},
		{"risk words", "delete the production password token then rotate the key, "},
		{"one word", "a"},
		{"escapes", "\"\n"},
	} {
		j := b.spawn(strings.Repeat(c.unit, size/(len(quoted(c.unit))-2)), "{")
		b.cost("ds-route: a 1 MiB task of "+c.name, j, 50, 30)
	}
	b.cost("ds-route: an 8 MiB task, refused", b.spawn(strings.Repeat("word ", 8<<20/5), "larger than the limit"), 50, 30)
}
