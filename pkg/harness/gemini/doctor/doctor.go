// Package doctor has ds-doctor's checks for Gemini CLI.
package doctor

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"downshift/pkg/atomicfile"
	"downshift/pkg/harness/gemini"
	"downshift/pkg/harness/gemini/setup"
	"downshift/pkg/harness/gemini/toolcall"
	"downshift/pkg/harness/internal/commented"
	"downshift/pkg/hookline"
	"downshift/pkg/install/checkup"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/smallfile"
	"downshift/pkg/tools"
)

// Client is this client's entry in ds-doctor's table.
type Client struct{}

// Check adds the client's findings.
func (Client) Check(x *checkup.Exam) {
	x.CheckClient(checkup.Client{Title: "Gemini CLI", Setup: setup.Client{}, Trial: trialOf, More: checkMore})
}

func trialOf(tool tools.Tool, scratch string) checkup.Trial {
	const format = `{"hook_event_name":%q,"session_id":"ds-doctor","timestamp":"2026-01-01T00:00:00.000Z","cwd":%s,"transcript_path":%s,%s}`
	event := func(name, fields string) string {
		transcript := filepath.Join(scratch, ".gemini", "tmp", "project", "chats", "session.jsonl")
		return fmt.Sprintf(format, name, rawjson.String(filepath.Join(scratch, "project")), rawjson.String(transcript), fields)
	}
	shell := func(command string) string {
		return fmt.Sprintf(`"tool_name":"run_shell_command","tool_input":{"command":%q}`, command)
	}
	ran := func(command, output string) []string {
		text := "<untrusted_context>\nOutput: " + output + "\n</untrusted_context>"
		return []string{event("AfterTool", fmt.Sprintf(`%s,"tool_response":{"llmContent":%s}`, shell(command), rawjson.String(text)))}
	}
	const replaced = "tailToolCallRequest"
	switch tool {
	case tools.Route:
		const task = `"List the TODO comments in src"`
		spawn := `"tool_name":"invoke_agent","tool_input":{"agent_name":"generalist","prompt":` + task + `}`
		return checkup.Trial{Want: `"model":"flash`, Events: []string{
			event("AfterTool", spawn), // ends the spawn of an earlier trial, since two with one task are not moved
			event("BeforeTool", spawn),
			event("BeforeModel", `"llm_request":{"model":"gemini-3.1-pro-preview","messages":[{"role":"user","content":`+task+`}]}`),
		}}
	case tools.Compact:
		return checkup.Trial{Want: replaced, Events: ran("go test -v", checkup.PassingTests())}
	case tools.Redact:
		return checkup.Trial{Want: replaced, Events: ran("cat .env", checkup.Secret())}
	case tools.Stash:
		return checkup.Trial{
			Files: map[string]string{".gemini/settings.json": `{"tools":{"allowed":["run_shell_command"]}}`},
			Want:  replaced, Events: ran("cat app.log", checkup.LongLog()),
		}
	case tools.Guard:
		return checkup.Trial{Want: `"deny"`, Events: []string{event("BeforeTool", shell(checkup.ForcedPush))}}
	}
	return checkup.Trial{}
}

func checkMore(x *checkup.Exam, project string, programs tools.Programs) {
	settings := gemini.ReadSettings(x.Dir)
	if on, path := settings.Get("hooksConfig", "enabled"); string(on) == "false" {
		x.Fail(`Remove "enabled" from "hooksConfig" in `+path, "hooks are turned off")
	}
	checkRegistrations(x, settings)
	if !isTrusted(x.Dir, settings) {
		x.Warn("Start gemini here and trust the folder, or run /permissions trust in it",
			"the client does not trust %s, so it runs no hook here", x.Dir)
	}
	if programs[tools.Redact] != "" {
		checkLeaks(x, settings)
	}
	if programs[tools.Compact] != "" || programs[tools.Stash] != "" {
		if why := toolcall.CannotReplace(x.Dir); why != "" {
			x.Warn("", "no result is shortened here: %s", why)
		}
	}
	if _, err := os.Stat(setup.PolicyFile(gemini.Dir())); project != "" && programs[tools.Stash] != "" && err != nil {
		x.Warn("Run: ds-setup --harness gemini-cli --with stash",
			"a project cannot allow ds-stash's commands, so results are stored only where your own rules do")
	}
}

// checkRegistrations looks at our hooks across the files, whose lists the client joins.
func checkRegistrations(x *checkup.Exam, settings gemini.Settings) {
	for _, l := range settings {
		text, _ := smallfile.Read(l.Path, jsonfile.Limit)
		if flaw := setup.NewSettings().Flaw(text); flaw != "" {
			x.Fail("Remove "+flaw+" from "+l.Path, "the client does not start")
		}
		for _, entry := range setup.NewSettings().Entries(text) {
			if _, ours := hookline.Parse(entry.Command); !ours {
				continue
			}
			for _, other := range settings {
				if slices.Contains(jsonfile.Strings(other.Get("hooksConfig", "disabled")), entry.Command) {
					x.Fail(`Remove it from "hooksConfig.disabled" in `+other.Path, "the hook %q is disabled", entry.Command)
				}
			}
		}
	}
	x.CheckIdleTools(setup.Client{}.Name(), gemini.LineupFor(x.Dir, "AfterTool", ""))
}

// checkLeaks finds the settings with which the client shows a text to a model before any hook has seen it.
func checkLeaks(x *checkup.Exam, settings gemini.Settings) {
	if value, path := settings.Get("model", "summarizeToolOutput", "run_shell_command"); value != nil {
		x.Fail(`Remove "summarizeToolOutput" from "model" in `+path, "a model summarises each command's output before ds-redact sees it")
	}
	if value, path := settings.Get("tools", "disableLLMCorrection"); string(value) == "false" {
		x.Fail(`Remove "disableLLMCorrection" from "tools" in `+path,
			"after a failed edit a model reads the whole file, and ds-redact does not see that")
	}
}

// isTrusted follows the client, in which the longest rule that covers a folder decides.
func isTrusted(dir string, settings gemini.Settings) bool {
	if forced := os.Getenv("GEMINI_CLI_TRUST_WORKSPACE"); forced == "true" || forced == "false" {
		return forced == "true"
	}
	if on, _ := settings.Get("security", "folderTrust", "enabled"); string(on) == "false" {
		return true
	}
	longest, trusted := -1, false
	file := cmp.Or(os.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(gemini.Dir(), "trustedFolders.json"))
	for _, m := range commented.Read(file) {
		root, level := m.Key.Text(), m.Value.Text()
		if level == "TRUST_PARENT" {
			root = filepath.Dir(root)
		}
		rel, err := filepath.Rel(atomicfile.Resolve(root), atomicfile.Resolve(dir))
		if err == nil && filepath.IsLocal(rel) && len(m.Key) > longest {
			longest, trusted = len(m.Key), level != "DO_NOT_TRUST"
		}
	}
	return trusted
}
