package doctor

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"downshift/pkg/catalog"
	"downshift/pkg/config"
	"downshift/pkg/harness/claude"
	"downshift/pkg/harness/claude/setup"
	"downshift/pkg/install/checkup"
	"downshift/pkg/rawjson"
	"downshift/pkg/tools"
	"downshift/pkg/wire"
)

// variables are those that defeat a tool without a word from the client.
//
//nolint:lll // a table
var variables = []struct {
	name   string
	tool   tools.Tool
	status checkup.Status
	hurts  func(value string) bool
	effect string
}{
	{"CLAUDE_CODE_SUBAGENT_MODEL_FORCE", tools.Route, checkup.Failure, wire.Truthy, "overrides every model that ds-route sets"},
	{"CLAUDE_CODE_SUBAGENT_MODEL", tools.Route, checkup.Failure, func(v string) bool { return !strings.EqualFold(v, "inherit") }, "chooses a model for every subagent, so none is routed"},
	{"CLAUDE_CODE_EFFORT_LEVEL", tools.Route, checkup.Warning, func(string) bool { return true }, "can override the effort that ds-route sets"},
	{"CLAUDE_CODE_SHELL_PREFIX", tools.Compact, checkup.Warning, func(string) bool { return true }, "keeps ds-compact's mod from wrapping any command, so a long failure may be cut"},
	{"CLAUDE_CODE_SIMPLE", "", checkup.Failure, wire.Truthy, "turns all hooks off"},
	{"DOWNSHIFT_CONTROL_SHARE", tools.Route, checkup.Failure, notAShare, "is no number under 1, so nothing is routed"},
	{"DOWNSHIFT_NO_ROUTE", tools.Route, checkup.Warning, config.IsOn, "turns routing off"},
	{config.ExecVariable, tools.Compact, checkup.Warning, func(v string) bool { return !config.IsOn(v) }, "turns ds-compact off"},
}

func notAShare(value string) bool {
	share, err := strconv.ParseFloat(value, 64)
	return err != nil || share < 0 || share >= 1
}

// overrides finds the settings that silently defeat us.
func (c *checker) overrides() {
	c.lockDowns()
	for _, v := range variables {
		value, path := c.setting("env", v.name)
		text, fix, where := strings.Trim(string(value), `"`), checkup.RemoveKey(v.name, path), "in "+path
		if value == nil && !strings.HasPrefix(v.name, "DOWNSHIFT_") { // our own variables are checked with our settings
			text, fix, where = os.Getenv(v.name), "Unset "+v.name, "in the environment"
		}
		if (v.tool == "" || c.programs[v.tool] != "") && text != "" && v.hurts(text) {
			c.Add(v.status, fix, "%s, %s, %s", v.name, where, v.effect)
		}
	}
	if c.programs[tools.Route] != "" {
		c.availableModels()
		c.deniedModels()
		c.spawnRules()
	}
	allowed := c.texts(func(l layer) rawjson.Value { return l.settings.Get("permissions").Object().Get("allow") })
	for _, rule := range setup.AllowRules(c.programs) {
		if !slices.Contains(allowed, rule.Command) {
			c.Warn("Run: ds-setup", "the rule %s is missing, so reading a stored result asks for permission", rule.Command)
		}
	}
	if c.programs[tools.Compact] != "" {
		c.allowRules()
	}
}

// texts joins the strings of one list from all layers.
func (c *checker) texts(list func(layer) rawjson.Value) (texts []string) {
	for _, l := range c.layers {
		for item := range list(l).Elements() {
			texts = append(texts, item.Text())
		}
	}
	return texts
}

// cheaperFamilies are those to which ds-route moves a task down.
var cheaperFamilies = []string{"haiku", "sonnet"}

func (c *checker) availableModels() {
	list, path := c.setting("availableModels")
	if !list.IsArray() {
		return
	}
	listed := c.texts(func(l layer) rawjson.Value { return l.settings.Get("availableModels") })
	for _, family := range cheaperFamilies {
		if !slices.ContainsFunc(listed, func(model string) bool { return catalog.Family(model) == family }) {
			c.Fail(byAdministrator(`Add "`+family+`" to "availableModels" in `+path, path),
				"availableModels leaves out %s, so the tasks that suit it are not moved", family)
		}
	}
}

// deniedModels follows ds-route, which gives up a whole family when one of its models is denied.
func (c *checker) deniedModels() {
	for _, l := range c.layers {
		for value := range l.settings.Get("deniedModels").Elements() {
			model := value.Text()
			if family := catalog.Family(model); slices.Contains(cheaperFamilies, family) {
				c.Fail(byAdministrator(fmt.Sprintf(`Remove %q from "deniedModels" in %s`, model, l.path), l.path),
					"deniedModels has %s, so the tasks that suit %s are not moved", model, family)
			}
		}
	}
}

func (c *checker) spawnRules() {
	for _, l := range c.layers {
		for _, list := range []string{"deny", "ask"} {
			for value := range l.settings.Get("permissions").Object().Get(list).Elements() {
				if rule := value.Text(); claude.RuleBarsMoves(rule) {
					c.Warn(checkup.RemoveKey(rule, l.path), "the %s rule %s keeps ds-route from using a cheaper model", list, rule)
				}
			}
		}
	}
}

// allowRules looks at the rules for the wrapper. The mod needs none. The command hook wraps a command only when the user's
// own settings allow it both with and without the prefix.
func (c *checker) allowRules() {
	canWrap := slices.Contains(c.workingMods, tools.Compact)
	for _, l := range c.layers {
		for value := range l.settings.Get("permissions").Object().Get("allow").Elements() {
			rule := value.Text()
			allowsWrapper := rule == "Bash" || rule == "Bash(*)" || strings.Contains(rule, tools.Compact.Binary())
			if allowsWrapper && l.setup == "ds-setup" {
				canWrap = true
			}
			if rest, ok := strings.CutPrefix(rule, "Bash(ds-compact"); ok && strings.Trim(rest, " -:*)") == "" && strings.Contains(rest, "*") {
				c.Warn(checkup.RemoveKey(rule, l.path), "the rule %s allows any command behind the prefix", rule)
			}
		}
	}
	if !canWrap {
		c.Warn("Restore ds-compact's mod, or "+AllowWrapping("go test")+", or the like for your tests",
			"no rule allows a test command behind the wrapper, so without the mod nothing is wrapped and the client cuts a long failure")
	}
}

// AllowWrapping is the part of a fix that lets ds-compact wrap a command without its mod.
func AllowWrapping(command string) string {
	return fmt.Sprintf(`add "Bash(%[1]s *)", "Bash(ds-compact -- %[1]s *)" to permissions.allow in your user settings`, command)
}
