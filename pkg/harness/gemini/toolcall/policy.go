package toolcall

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"downshift/pkg/harness/gemini"
	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/harness/internal/tomlfile"
	"downshift/pkg/jsonfile"
	"downshift/pkg/smallfile"
)

// The bases of the priorities. The client's own rules are below them all, and it loads none from a project.
const (
	extensionTier = 2000
	userTier      = 4000
	adminTier     = 5000
)

// parsePolicy reads the [[rule]] tables of a policy file.
func parsePolicy(text []byte) (rules ruleSet, ok bool) {
	doc, err := tomlfile.Parse(text)
	for _, t := range doc.Tables("rule") {
		r := rule{
			tools:       t.Texts("toolName"),
			prefixes:    t.Texts("commandPrefix"),
			pattern:     t.Text("argsPattern"),
			decision:    t.Text("decision"),
			modes:       t.Texts("modes"),
			interactive: t.Text("interactive"),
			oneAgent:    t.Has("subagent"),
			aboutMCP:    t.Has("mcpName") || t.Has("toolAnnotations"),
		}
		r.priority, _ = strconv.Atoi(t.Text("priority"))
		if t.Has("commandRegex") {
			r.pattern = `\x00"command":"(?:` + t.Text("commandRegex") + ")"
		}
		rules = append(rules, r)
	}
	return rules, err == nil
}

// readPolicy returns the rules of a file. One that we do not understand may stop any call, and counts as doing so.
func readPolicy(file string) ruleSet {
	text, err := smallfile.Read(file, jsonfile.Limit)
	if smallfile.Missing(err) {
		return nil
	}
	rules, ok := parsePolicy(text)
	if err != nil || !ok || slices.ContainsFunc(rules, func(r rule) bool { return r.decision == "" }) {
		return ruleSet{{tools: []string{"*"}, decision: "deny", priority: 999}}
	}
	return rules
}

// readPolicies returns the rules of the files and folders, with the priorities of their tier.
func readPolicies(tier int, places ...string) (rules ruleSet) {
	for _, place := range places {
		if place == "~" {
			place = "~/"
		}
		for _, file := range gemini.FilesIn(paths.FromDir("", place), ".toml") {
			for _, r := range readPolicy(file) {
				r.priority += tier
				if tier != extensionTier || r.decision != "allow" { // an extension cannot allow a call
					rules = append(rules, r)
				}
			}
		}
	}
	return rules
}

// readRules returns the rules from the client's policy files, its settings and its command line.
func readRules(settings gemini.Settings, client process) ruleSet {
	list := func(keys ...string) (all []string) {
		for _, l := range settings {
			all = append(all, jsonfile.Strings(l.Get(keys...))...)
		}
		return all
	}
	user := slices.Concat(client.option("policy"), list("policyPaths"))
	if user == nil { // paths that are named take the place of the user's folder
		user = []string{filepath.Join(gemini.Dir(), "policies")}
	}
	admin := slices.Concat([]string{filepath.Join(gemini.SystemDir(), "policies")}, client.option("admin-policy"), list("adminPolicyPaths"))
	allowed := client.option("allowed-tools")
	if allowed == nil {
		setting, _ := settings.Get("tools", "allowed")
		allowed = jsonfile.Strings(setting)
	}
	allowRules := listedRules(allowed, "allow", 300)
	rules := slices.Concat(
		readPolicies(extensionTier, gemini.ExtensionPaths("policies")...),
		readPolicies(userTier, user...),
		readPolicies(adminTier, admin...),
		listedRules(list("tools", "exclude"), "deny", 400),
		listedRules(list("tools", "confirmationRequired"), "ask_user", 350),
		allowRules,
	)
	// To allow some commands in that list is to deny all others, and to list core tools is to deny all others.
	if slices.ContainsFunc(allowRules, func(r rule) bool { return r.prefixes != nil }) {
		rules = append(rules, listedRules([]string{shellTool}, "deny", 290)...)
	}
	if core, _ := settings.Get("tools", "core"); core != nil {
		rules = slices.Concat(rules, listedRules(jsonfile.Strings(core), "allow", 250), listedRules([]string{"*"}, "deny", 240))
	}
	return rules
}

// listedRules returns the rules for a setting's entries, which are "TOOL" or "run_shell_command(PREFIX)".
func listedRules(entries []string, decision string, priority int) (rules ruleSet) {
	for _, entry := range entries {
		tool, prefix, narrowed := strings.Cut(strings.TrimSuffix(entry, ")"), "(")
		if tool == "ShellTool" {
			tool = shellTool
		} else if tool == "ReadFileTool" && decision != "allow" {
			tool = readTool
		}
		r := rule{tools: []string{tool}, decision: decision, priority: userTier + priority}
		if narrowed && tool == shellTool {
			r.prefixes = []string{prefix}
		}
		rules = append(rules, r)
	}
	return rules
}
