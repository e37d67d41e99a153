package opencode

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/harness/internal/usage"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
)

// fileHeaders start the lines of a patch that name a file.
var fileHeaders = []string{"*** Add File", "*** Update File", "*** Delete File", "*** Move to"}

// The plugin sends a subagent up by adding a one-line message that names the stronger model, with that model's variant.
// What becomes of the present call depends on the cause:
//
//   - For a floor, a risky path, a destructive command or a lookup that edits, the call is refused with a note that the
//     stronger model reads. So are the later calls of that response, but the earlier ones have run.
//   - After failed calls in a row or a long run, the call still runs.
//   - After a prompt that was too long, the client compacts the session, and the next call is refused.
//
// No hook can repeat a failed request. The parent gets the error with the task's id, and may resume the task.

// readStep reads what the plugin reports of a subagent's call. The step has no Usage, because the client cannot drop a
// response: one whose call is refused stays in the session, and is counted with the subagent's other replies.
func readStep(facts rawjson.Object, dir string) *hook.Step {
	report := facts.Get("step").Object()
	step := &hook.Step{
		Requests: report.Get("requests").Int(), FailedCalls: report.Get("failedCalls").Int(), Failed: report.Get("requestFailed").True(),
	}
	_ = json.Unmarshal(report.Get("watch"), &step.Watch) // an empty watch sends nothing up

	// Many providers report no cache writes, so the whole of the last known prompt is taken to be cached.
	for reply := range facts.Get("replies").Elements() {
		tokens := reply.Object().Get("tokens").Object()
		cache := tokens.Get("cache").Object()
		step.Cached = cmp.Or(usage.Count(tokens, "input")+usage.Count(cache, "read")+usage.Count(cache, "write"), step.Cached)
	}

	switch call := report.Get("call").Object(); call.Get("tool").Text() {
	case "bash":
		step.Commands = []string{call.Get("command").Text()}
	case "write", "edit":
		step.Files = []string{paths.InDir(dir, call.Get("filePath").Text())}
	case "apply_patch":
		for line := range strings.Lines(call.Get("patchText").Text()) {
			if header, name, _ := strings.Cut(line, ":"); slices.Contains(fileHeaders, header) {
				step.Files = append(step.Files, paths.InDir(dir, strings.TrimSpace(name)))
			}
		}
	}
	return step
}
