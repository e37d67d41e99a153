package claude

import (
	"os"
	"slices"
	"strings"

	"downshift/pkg/catalog"
	"downshift/pkg/hook"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/shell"
)

// modelAliases are the only model names that we send: a full id fails the spawn.
var modelAliases = []struct{ name, remap string }{
	{"haiku", "ANTHROPIC_DEFAULT_HAIKU_MODEL"},
	{"sonnet", "ANTHROPIC_DEFAULT_SONNET_MODEL"},
	{"opus", "ANTHROPIC_DEFAULT_OPUS_MODEL"},
}

// usableTargets returns the aliases that the account can run and that no rule stands against.
func usableTargets(settings []Layer, rules []spawnRule) []hook.Target {
	// A cloud account runs only the models that its owner has enabled, and shows which by mapping the alias.
	cloud := envOn("CLAUDE_CODE_USE_BEDROCK") || envOn("CLAUDE_CODE_USE_VERTEX") || envOn("CLAUDE_CODE_USE_FOUNDRY")
	listed, restricted := modelList(settings, "availableModels")
	denied, _ := modelList(settings, "deniedModels")
	var targets []hook.Target
	for _, alias := range modelAliases {
		t := hook.Target{Name: alias.name, Model: os.Getenv(alias.remap)}
		// Which version an alias stands for is not known, so any model of its family may be meant.
		names := func(m string) bool {
			return catalog.Family(m) == t.Name || t.Model != "" && catalog.Canonical(m) == catalog.Canonical(t.Model)
		}
		available := (!restricted || slices.ContainsFunc(listed, names)) && !slices.ContainsFunc(denied, names)
		ruled := slices.ContainsFunc(rules, func(r spawnRule) bool { return r.matchesModel(t.Name) })
		if available && !ruled && (t.Model != "" || !cloud) {
			targets = append(targets, t)
		}
	}
	return targets
}

// modelList joins the layers' lists under a key. For a model that those bar, the client silently runs the parent's.
func modelList(layers []Layer, key string) (models []string, isSet bool) {
	for _, layer := range layers {
		isSet = isSet || layer.Get(key).IsArray()
		models = append(models, jsonfile.Strings(layer.Get(key))...)
	}
	return models, isSet
}

// spawnRule is a deny or ask rule such as Agent(model:haiku). The client checks it against the rewritten call.
type spawnRule struct{ field, pattern string }

// spawnRules returns the rules in the lists that are about a field of the Agent tool.
func spawnRules(lists []rawjson.Value) (rules []spawnRule) {
	for _, list := range lists {
		for _, text := range jsonfile.Strings(list) {
			if rule, ok := parseSpawnRule(text); ok {
				rules = append(rules, rule)
			}
		}
	}
	return rules
}

func parseSpawnRule(text string) (spawnRule, bool) {
	tool, rest, _ := strings.Cut(strings.TrimSuffix(text, ")"), "(")
	field, pattern, ok := strings.Cut(rest, ":")
	return spawnRule{strings.TrimSpace(field), strings.TrimSpace(pattern)}, ok && (tool == "Agent" || tool == "Task")
}

// RuleBarsMoves reports whether a deny or ask rule stands against a move to a cheaper model.
func RuleBarsMoves(text string) bool {
	rule, ok := parseSpawnRule(text)
	return ok && (rule.field == "effort" || rule.matchesModel("haiku") || rule.matchesModel("sonnet"))
}

func (r spawnRule) matchesModel(model string) bool {
	if r.field != "model" || model == "" {
		return false
	}
	return shell.Match(strings.ToLower(r.pattern), strings.ToLower(model)) || catalog.Family(r.pattern) == model
}
