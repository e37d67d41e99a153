// Package doctor has ds-doctor's checks for Codex.
package doctor

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/catalog"
	"downshift/pkg/config"
	"downshift/pkg/harness/codex"
	"downshift/pkg/harness/codex/setup"
	"downshift/pkg/harness/codex/toolcall"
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
	x.CheckClient(checkup.Client{Title: "Codex", Setup: setup.Client{}, Trial: trialOf, More: checkMore})
}

func trialOf(tool tools.Tool, scratch string) checkup.Trial {
	const transcript = ".codex/rollout-sample.jsonl"
	const event = `{"hook_event_name":%q,"session_id":"ds-doctor","turn_id":"t","tool_use_id":"sample","cwd":%s,` +
		`"transcript_path":%s,"model":"gpt-6-sol",%s}`
	const model = `{"slug":"gpt-6-luna","multi_agent_version":"v2","supported_reasoning_levels":[{"effort":"low"}]}`
	trial := func(name, fields, want string) checkup.Trial {
		return checkup.Trial{
			Files: map[string]string{
				transcript:           `{"type":"turn_context","payload":{"approval_policy":"on-request","effort":"medium"}}` + "\n",
				".codex/config.toml": `model_catalog_json = "models.json"`,
				".codex/models.json": `{"models":[` + model + `]}`,
			},
			Events: []string{fmt.Sprintf(event, name, rawjson.String(scratch), rawjson.String(filepath.Join(scratch, transcript)), fields)},
			Want:   want,
		}
	}
	shell := func(command string) string {
		return fmt.Sprintf(`"tool_name":"Bash","tool_input":{"command":%q}`, command)
	}
	switch tool {
	case tools.Route:
		const spawn = `"tool_name":"collaborationspawn_agent","tool_input":{"task_name":"list_todos","fork_turns":"none"}`
		return trial("PreToolUse", spawn, `"model":"gpt-6-luna"`)
	case tools.Compact:
		return trial("PreToolUse", shell("go test ./..."), " -- go test")
	case tools.Redact:
		return trial("PostToolUse", shell("cat .env")+`,"tool_response":"`+checkup.Secret()+`"`, checkup.HiddenSecret)
	case tools.Guard:
		return trial("PreToolUse", shell(checkup.ForcedPush), `"deny"`)
	}
	return checkup.Trial{}
}

func checkMore(x *checkup.Exam, project string, programs tools.Programs) {
	checkTrust(x, project)
	if project != "" {
		checkTwice(x, project)
	}
	if programs[tools.Route] != "" {
		checkRouting(x)
	}
	if file := toolcall.UnreadableRules(x.Dir); file != "" && programs[tools.Compact] != "" {
		x.Warn("If the file is yours, write each rule as prefix_rule(pattern = [...], decision = \"...\"), with no variables or loops",
			"no command is wrapped, because %s is not understood and may hold a rule", file)
	}
}

// checkTwice looks for a project's hook that cannot tell itself from the user's, and so does not stand back for it.
func checkTwice(x *checkup.Exam, project string) {
	text, _ := smallfile.Read(filepath.Join(hooksFolder(""), "hooks.json"), jsonfile.Limit)
	users := setup.NewHooks().Programs(text)
	var twice []string
	for _, event := range jsonfile.Read(filepath.Join(hooksFolder(project), "hooks.json")).Get("hooks").Object() {
		for _, h := range hookline.List(event.Value) {
			command, ours := hookline.Parse(h.Line)
			if ours && users[command.Tool()] != "" && !strings.Contains(h.Line, codex.ProjectFlag) {
				twice = append(twice, command.Tool().Binary())
			}
		}
	}
	slices.Sort(twice)
	for _, binary := range slices.Compact(twice) {
		x.Warn("Run: ds-setup --harness codex --scope project", "%s runs twice, from your hooks and the project's", binary)
	}
}

func checkRouting(x *checkup.Exam) {
	c, _ := config.Load()
	tiers, _ := c.Catalog()
	models, unknown := codex.Models(x.Dir)
	cheaper := func(model string) bool { return tiers.Tier(model) == catalog.Small || tiers.Tier(model) == catalog.Mid }
	switch chosen := codex.ChosenModel(x.Dir); {
	case chosen != "":
		x.Warn("To let ds-route choose, remove agents.default_subagent_model, or the model of your role named default",
			"subagents stay on %s, which you chose", chosen)
	case unknown != "":
		x.Warn(fmt.Sprintf("Start codex once while signed in with ChatGPT. "+
			"Otherwise save the output of \"codex debug models\", keep the models that you can run, "+
			"and name that file as model_catalog_json in %s", filepath.Join(codex.Dir(), "config.toml")),
			"no subagent is moved, because %s", unknown)
	case !slices.ContainsFunc(models, cheaper):
		x.Warn(`Give your cheaper models a tier in config.json: "models": {"NAME": {"tier": "small"}}`,
			"no subagent is moved, because the account lists no model that is known to be small or mid")
	default:
		x.Pass("the account lists %s. Most of them encrypt a subagent's task, "+
			"which then moves only if its name is a plain lookup, such as find_config_loader",
			checkup.Count(len(models), "model"))
	}
}

// hooksFolder returns the folder of the user's or a project's hooks.
func hooksFolder(project string) string {
	dir := codex.Dir()
	if project != "" {
		dir = filepath.Join(project, ".codex")
	}
	abs, _ := filepath.Abs(dir)
	return cmp.Or(abs, dir)
}
