package doctor

import (
	"crypto/rand"
	"fmt"
	"path/filepath"

	"downshift/pkg/install/checkup"
	"downshift/pkg/rawjson"
	"downshift/pkg/tools"
)

// logBeforeSpawn is a session's log in which a frontier model has asked for a subagent, by a call with some id and
// arguments. Each trial needs its own id, because ds-route remembers the calls that it has moved.
const logBeforeSpawn = `{"type":"session.usage_record","data":{"usage":{"model":"claude-opus-4.6"}}}
{"type":"assistant.message","data":{"toolRequests":[{"toolCallId":%q,"name":"task","arguments":%s}]}}
`

// trialOf returns the sample for a tool whose binary is at the path program.
func trialOf(tool tools.Tool, program, scratch string) checkup.Trial {
	trial := func(event, want string) checkup.Trial { return checkup.Trial{Events: []string{event}, Want: want} }
	switch tool {
	case tools.Route:
		arguments := fmt.Sprintf(`{"name":"find","description":"Find it","agent_type":"general-purpose","prompt":%q}`, checkup.Lookup)
		return checkup.Trial{
			Files: map[string]string{
				".downshift/config.json":                     `{"copilot":{"models":{"small":"claude-haiku-4.5"}}}`,
				".copilot/session-state/doctor/events.jsonl": fmt.Sprintf(logBeforeSpawn, rand.Text(), arguments),
			},
			Events: []string{callEvent(scratch, "task", arguments, "")},
			Want:   `"model":"claude-haiku-4.5"`,
		}
	case tools.Compact:
		return trial(resultEvent(scratch, "go test -v", checkup.PassingTests()), "lines omitted")
	case tools.Redact:
		return trial(resultEvent(scratch, "cat .env", checkup.Secret()), checkup.HiddenSecret)
	case tools.Stash:
		// ds-stash stores a result only where the agent may run it unasked.
		project := filepath.Join(scratch, "copilot")
		const approvals = `{"locations":{%s:{"allowed_directories":[%s]}}}`
		return checkup.Trial{
			Files: map[string]string{
				"copilot/.git":                     "",
				".copilot/permissions-config.json": fmt.Sprintf(approvals, rawjson.String(project), rawjson.String(filepath.Dir(program))),
			},
			Env:    []string{"COPILOT_ALLOW_ALL=true"},
			Events: []string{resultEvent(project, "cat app.log", checkup.LongLog())},
			Want:   "ds_",
		}
	case tools.Guard:
		return trial(callEvent(scratch, "bash", fmt.Sprintf(`{"command":%q}`, checkup.ForcedPush), ""), checkup.GuardDenial)
	}
	return checkup.Trial{}
}

// callEvent returns the event of a call. more is further members, each after a comma.
func callEvent(dir, tool, arguments, more string) string {
	const event = `{"sessionId":"doctor","timestamp":1,"cwd":%s,"toolName":%q,"toolArgs":%s%s}`
	return fmt.Sprintf(event, rawjson.String(dir), tool, arguments, more)
}

// resultEvent returns the event after a command that has succeeded.
func resultEvent(dir, command, output string) string {
	text := rawjson.String(output + "\n<shellId: 0 completed with exit code 0>")
	result := fmt.Sprintf(`,"toolResult":{"resultType":"success","textResultForLlm":%s}`, text)
	return callEvent(dir, "bash", fmt.Sprintf(`{"command":%q}`, command), result)
}
