package toolcall

import (
	"regexp"
	"slices"
	"strings"

	"downshift/pkg/harness/gemini"
	"downshift/pkg/rawjson"
)

// A rule is a rule of the client's policy engine, in which the match with the highest priority decides.
type rule struct {
	tools    []string
	prefixes []string // of a command
	pattern  string   // for the arguments
	decision string
	priority int
	modes    []string
	// interactive is "true" or "false" for a rule that holds only with a terminal, or only without one.
	interactive string
	// oneAgent is set for a rule that holds only for one subagent.
	oneAgent bool
	// aboutMCP is set for a rule that holds only for the tools of MCP servers.
	aboutMCP bool
}

// A toolUse is a call as the rules see it: a simple command, or arguments in the client's own encoding.
type toolUse struct{ tool, command, args string }

func commandUse(command string) toolUse {
	return toolUse{shellTool, command, "{\x00\"command\":" + string(rawjson.String(command)) + "\x00}"}
}

func (r rule) names(tool string) bool {
	return !r.aboutMCP && (slices.Contains(r.tools, tool) || slices.Contains(r.tools, "*"))
}

// matches ignores the mode and the agent, which no event shows. A pattern that we cannot read may stop anything.
func (r rule) matches(use toolUse) bool {
	switch {
	case !r.names(use.tool):
		return false
	case r.prefixes != nil:
		return slices.ContainsFunc(r.prefixes, func(prefix string) bool { return strings.HasPrefix(use.command+" ", prefix+" ") })
	case r.pattern == "":
		return true
	}
	pattern, err := regexp.Compile(r.pattern)
	return err != nil && r.decision != "allow" || err == nil && pattern.MatchString(use.args)
}

// mayMatchLine is for a whole line, which the client splits and unwraps before it applies its rules.
func (r rule) mayMatchLine(line string) bool {
	return r.names(shellTool) && (r.prefixes == nil || slices.ContainsFunc(r.prefixes, func(prefix string) bool {
		program, _, _ := strings.Cut(prefix, " ")
		return strings.Contains(line, program)
	}))
}

func (r rule) holdsIn(mode string) bool {
	return len(r.modes) == 0 || slices.Contains(r.modes, mode)
}

// alwaysAllows reports whether the rule lets a call run in every mode, agent and kind of session.
func (r rule) alwaysAllows(use toolUse) bool {
	return r.decision == "allow" && len(r.modes) == 0 && r.interactive == "" && !r.oneAgent && r.matches(use)
}

type ruleSet []rule

// mayStop reports whether a deny or ask rule can decide a call.
func (rules ruleSet) mayStop(use toolUse) bool {
	return slices.ContainsFunc(rules, func(stop rule) bool {
		return stop.decision != "allow" && stop.matches(use) &&
			!slices.ContainsFunc(rules, func(r rule) bool { return r.priority > stop.priority && r.alwaysAllows(use) })
	})
}

// canRun reports whether an agent that has just run one line can run a command unasked.
func canRun(p rawjson.Object, ran, command string) bool {
	client := findProcess()
	return readRules(gemini.ReadSettings(p.Get("cwd").Text()), client).canRun(ran, command, client.yolo(), client.interactive())
}

func (rules ruleSet) canRun(ran, command string, yolo, interactive bool) bool {
	use := commandUse(command)
	switch {
	case rules.mayStop(use):
		return false
	case yolo || slices.ContainsFunc(rules, func(r rule) bool { return r.alwaysAllows(use) }):
		return true
	}
	// What is left is the rule that ds-setup writes. It holds only in a terminal and outside plan mode, since elsewhere
	// it would add the shell to the agent's tools. No event shows the mode. So we trust that rule only if the line that
	// has just run could not have run in plan mode or with -p, by any rule of the user's.
	allowed := slices.ContainsFunc(rules, func(r rule) bool {
		return r.decision == "allow" && r.holdsIn("default") && r.interactive != "false" && !r.oneAgent && r.matches(use)
	})
	return allowed && !slices.ContainsFunc(rules, func(r rule) bool {
		allowsUnattended := r.decision == "allow" && !interactive && r.interactive != "true"
		return r.decision != "deny" && r.mayMatchLine(ran) && (r.holdsIn("plan") || allowsUnattended)
	})
}

// attended reports whether a line can be put to the user. With -p a question ends the run, silently and with
// exit code 0. And the client asks even where a rule or plan mode denies the call, so that a "yes" would run it.
func attended(p rawjson.Object, line string) bool {
	client := findProcess()
	if !client.interactive() || strings.Contains(line, "gemini") { // it never asks about a line that starts itself
		return false
	}
	settings := gemini.ReadSettings(p.Get("cwd").Text())
	return !settings.On("security", "enableConseca") && !readRules(settings, client).mayDeny(line)
}

// mayDeny also counts plan mode, in which the agent has a shell only if some rule gives it one.
func (rules ruleSet) mayDeny(line string) bool {
	return slices.ContainsFunc(rules, func(r rule) bool {
		if r.decision == "deny" {
			return r.interactive != "false" && r.mayMatchLine(line)
		}
		return r.names(shellTool) && r.holdsIn("plan") && r.interactive != "false"
	})
}
