// Package doctor has ds-doctor's checks for OpenCode.
package doctor

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"downshift/pkg/config"
	"downshift/pkg/harness/internal/commented"
	"downshift/pkg/harness/opencode"
	"downshift/pkg/harness/opencode/setup"
	"downshift/pkg/harness/opencode/toolcall"
	"downshift/pkg/install/checkup"
	"downshift/pkg/install/hookfile"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/shell"
	"downshift/pkg/smallfile"
	"downshift/pkg/tools"
)

// Client is this client's entry in ds-doctor's table.
type Client struct{}

// Check adds the client's findings.
func (Client) Check(x *checkup.Exam) {
	x.CheckClient(checkup.Client{Title: "OpenCode", Setup: setup.Client{}, Trial: trialOf, More: checkMore})
}

// SeesSubagents reports whether the user's plugin, or that of the project in dir, calls ds-route.
func (Client) SeesSubagents(dir string) bool {
	own, _ := setup.Client{}.Files("", nil)
	projects, _ := setup.Client{}.Files(dir, nil)
	for _, f := range append(own, projects...) {
		text, err := smallfile.Read(f.Path, jsonfile.Limit)
		if inspector, ok := f.Format.(hookfile.Inspector); ok && err == nil && inspector.Programs(text)[tools.Route] != "" {
			return true
		}
	}
	return false
}

func trialOf(tool tools.Tool, scratch string) checkup.Trial {
	const format = `{"hook":%q,"input":{"sessionID":"sample",%s},"output":{%s},"downshift":{"directory":%s,%s}}`
	event := func(hook, input, output, facts, want string) checkup.Trial {
		return checkup.Trial{Want: want, Events: []string{fmt.Sprintf(format, hook, input, output, rawjson.String(scratch), facts)}}
	}
	const rules = `"rules":[{"permission":"*","pattern":"*","action":"allow"}]`
	result := func(command, output, want string) checkup.Trial {
		input := fmt.Sprintf(`"tool":"bash","args":{"command":%q}`, command)
		return event("tool.execute.after", input, fmt.Sprintf(`"output":%s`, rawjson.String(output)), rules, want)
	}
	switch tool {
	case tools.Route:
		return event("chat.message", `"agent":"explore","model":{"providerID":"anthropic","modelID":"claude-opus-5-6"}`,
			`"parts":[{"type":"text","text":"List the TODO comments in src"}]`,
			`"root":"ds-doctor","task":{"title":"Find TODOs (@explore subagent)","native":true,"pinned":false,"models":[`+
				`{"id":"claude-opus-5-6","input":4,"output":20},`+
				`{"id":"claude-haiku-5-5","input":0.1,"output":0.5,"tools":true}]}`, "claude-haiku-5-5")
	case tools.Compact:
		return result("go test -v", checkup.PassingTests(), "lines omitted")
	case tools.Redact:
		return result("cat .env", checkup.Secret(), checkup.HiddenSecret)
	case tools.Stash:
		return result("cat app.log", checkup.LongLog(), "ds_")
	case tools.Guard:
		return event("tool.execute.before", `"tool":"bash"`, `"args":{"command":"`+checkup.ForcedPush+`"}`, rules, checkup.GuardDenial)
	}
	return checkup.Trial{}
}

func checkMore(x *checkup.Exam, _ string, programs tools.Programs) {
	if pure := strings.ToLower(os.Getenv("OPENCODE_PURE")); pure == "1" || pure == "true" {
		x.Fail("Unset OPENCODE_PURE", "OPENCODE_PURE turns every plugin off, ours included")
	}
	if path, err := exec.LookPath("opencode"); err == nil {
		var major int
		out, _ := x.Run("", path, "--version")
		if _, err := fmt.Sscanf(out, "%d.", &major); err == nil && major > 1 {
			x.Fail("Run: npm install --global opencode-ai@1",
				"version %.20s does not run plugins that are written for OpenCode 1, as ours is", out)
		}
	}
	if program := programs[tools.Stash]; program != "" {
		checkStashRule(x, shell.Quote(filepath.ToSlash(program)))
	}
	if settings, _ := config.LoadGuard(); programs[tools.Guard] != "" && settings.Judge && settings.JudgeCommand == nil {
		if _, err := exec.LookPath("claude"); err != nil {
			x.Warn(`Name a judge in config.json, as in: "guard": {"judge": ["ollama", "run", "MODEL"]}`,
				"ds-guard's default judge, claude, is not on PATH, and this client cannot ask, so every doubtful call is refused")
		}
	}
}

// checkStashRule looks for a rule under which the agent could not use a handle.
func checkStashRule(x *checkup.Exam, program string) {
	var permissions []rawjson.Value
	last := ""
	for _, dir := range []string{opencode.Dir(), x.Dir, filepath.Join(x.Dir, ".opencode")} {
		for _, name := range []string{"opencode.json", "opencode.jsonc"} {
			path := filepath.Join(dir, name)
			// A file that cannot be read is left out: the client does not start with one, and says why.
			if permission := commented.Read(path).Get("permission"); permission != nil {
				permissions, last = append(permissions, permission), path
			}
		}
	}
	if o := toolcall.Objection(permissions, program+" get ds_0"); o != nil {
		x.Warn(fmt.Sprintf(`Make these the last rules under permission.bash in %s: %s: "allow", %s: "allow"`, last,
			rawjson.String(program+" get *"), rawjson.String(program+" search *")), "nothing is stashed, because %s covers ds-stash", o.Reason)
	}
}
