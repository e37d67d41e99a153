// Package doctor has ds-doctor's checks for Cursor.
package doctor

import (
	"fmt"

	"downshift/pkg/harness/cursor/setup"
	"downshift/pkg/harness/internal/named"
	"downshift/pkg/install/checkup"
	"downshift/pkg/rawjson"
	"downshift/pkg/tools"
)

// Client is this client's entry in ds-doctor's table.
type Client struct{}

// Check adds the client's findings.
func (Client) Check(x *checkup.Exam) {
	x.CheckClient(checkup.Client{Title: "Cursor", Setup: setup.Client{}, Trial: trialOf, More: checkMore})
}

func trialOf(tool tools.Tool, scratch string) checkup.Trial {
	const event = `{"hook_event_name":"preToolUse","conversation_id":"doctor","workspace_roots":[%s],"model":"claude-opus-5",` +
		`"tool_name":%q,"tool_input":{%q:%q}}`
	call := func(name, key, value, want string) checkup.Trial {
		return checkup.Trial{
			Events: []string{fmt.Sprintf(event, rawjson.String(scratch), name, key, value)},
			Want:   want,
			Files:  map[string]string{".downshift/config.json": `{"cursor":{"models":{"small":"sample"}}}`},
		}
	}
	switch tool {
	case tools.Route:
		return call("Task", "prompt", checkup.Lookup, `"model":"sample"`)
	case tools.Guard:
		return call("Shell", "command", checkup.ForcedPush, checkup.GuardDenial)
	}
	return checkup.Trial{}
}

func checkMore(x *checkup.Exam, _ string, programs tools.Programs) {
	x.Unconfirmed()
	if programs[tools.Route] != "" && len(named.Targets("cursor", x.Dir)) == 0 {
		x.Warn(setup.HowToNameAModel(), "you have named no model for Cursor, so ds-route moves no subagent")
	}
}
