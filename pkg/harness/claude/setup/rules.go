package setup

import (
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"

	"downshift/pkg/install/hookfile"
	"downshift/pkg/jsonc"
	"downshift/pkg/rawjson"
	"downshift/pkg/tools"
)

// allowList is the Event of an Entry that is an allow rule, whose Command is the rule.
const allowList = "permissions.allow"

func ruleEntry(rule string) hookfile.Entry { return hookfile.Entry{Event: allowList, Command: rule} }

// AllowRules returns the allow rules that the programs need.
func AllowRules(programs tools.Programs) (rules []hookfile.Entry) {
	for _, command := range hookfile.StashCommands(programs[tools.Stash]) {
		rules = append(rules, ruleEntry("Bash("+command+" *)"))
	}
	return rules
}

// isOurRule reports whether a rule is one that AllowRules gives, wherever ds-stash is.
func isOurRule(rule string) bool {
	line, isBash := strings.CutPrefix(rule, "Bash(")
	line, isOpen := strings.CutSuffix(line, " *)")
	words, _ := shellwords.Parse(line)
	if !isBash || !isOpen || len(words) != 2 {
		return false
	}
	return slices.Contains(hookfile.StashCommands(tools.Stash.Binary()), tools.BinaryName(words[0])+" "+words[1])
}

func ourRules(doc *hookfile.Document) (rules []hookfile.Entry) {
	for _, value := range hookfile.Elements(doc.At("permissions", "allow")) {
		if rule := jsonc.Text(value); isOurRule(rule) {
			rules = append(rules, ruleEntry(rule))
		}
	}
	return rules
}

// setRules leaves exactly the wanted rules of ours in the allow list.
func setRules(doc *hookfile.Document, wanted []hookfile.Entry) error {
	for _, rule := range wanted {
		if !slices.Contains(ourRules(doc), rule) {
			list, err := doc.List("permissions", "allow")
			if err != nil {
				return err
			}
			doc.Append(list, 2, "", rawjson.String(rule.Command))
		}
	}
	permissions, outer := jsonc.Find(&doc.Root, "permissions")
	list, inner := jsonc.Find(permissions, "allow")
	for i, value := range slices.Backward(hookfile.Elements(list)) {
		if rule := jsonc.Text(value); isOurRule(rule) && !slices.Contains(wanted, ruleEntry(rule)) {
			hookfile.RemoveNested(
				hookfile.Place{Container: list, Index: i},
				hookfile.Place{Container: permissions, Index: inner},
				hookfile.Place{Container: &doc.Root, Index: outer},
			)
		}
	}
	return nil
}
