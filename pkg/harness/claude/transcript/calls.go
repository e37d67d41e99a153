package transcript

import (
	"cmp"

	"downshift/pkg/history"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
)

// WatchCalls is a Watch for a [Source], which fills in each subagent's Calls.
func WatchCalls() func(*history.Agent, string, rawjson.Object) {
	places := map[*history.Agent]map[string]int{} // the index of each of an agent's calls, by the call's id
	return func(agent *history.Agent, kind string, line rawjson.Object) {
		if agent.ID == "" || len(agent.Requests) == 0 {
			return
		}
		if kind == "tool_use" {
			if places[agent] == nil {
				places[agent] = map[string]int{}
			}
			call := CallOf(line.Get("name").Text(), line.Get("input").Object())
			call.Request = len(agent.Requests) - 1
			places[agent][line.Get("id").Text()] = len(agent.Calls)
			agent.Calls = append(agent.Calls, call)
			return
		}
		for value := range jsonfile.At(line, "message", "content").Elements() {
			result := value.Object()
			if i, found := places[agent][result.Get("tool_use_id").Text()]; found {
				agent.Calls[i].Failed = result.Get("is_error").True()
			}
		}
	}
}

// CallOf returns the file that a tool changes with an input, or the command that it runs.
func CallOf(tool string, input rawjson.Object) history.Call {
	switch tool {
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		return history.Call{File: cmp.Or(input.Get("file_path").Text(), input.Get("notebook_path").Text())}
	case "Bash", "PowerShell", "Monitor":
		return history.Call{Command: input.Get("command").Text()}
	}
	return history.Call{}
}
