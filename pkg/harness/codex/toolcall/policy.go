package toolcall

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/harness/codex"
	"downshift/pkg/harness/internal/tomlfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/smallfile"
)

// A prefixRule decides on the commands that start with its pattern.
type prefixRule struct {
	pattern  [][]string // for each word, its alternatives
	decision string     // "allow", "prompt" or "forbidden"
	file     string
}

func (r prefixRule) String() string {
	var words []string
	for _, alternatives := range r.pattern {
		words = append(words, strings.Join(alternatives, "|"))
	}
	return "the " + r.decision + ` rule "` + strings.Join(words, " ") + `" in ` + r.file
}

// matches takes a program's path for its name, as the client does.
func (r prefixRule) matches(words []string) bool {
	for i, alternatives := range r.pattern {
		if i >= len(words) {
			return false
		}
		byName := i == 0 && slices.Contains(alternatives, path.Base(words[0]))
		if !byName && !slices.Contains(alternatives, words[i]) {
			return false
		}
	}
	return true
}

// policy is every rule that may apply to a session.
type policy struct {
	rules []prefixRule
	// unreadable is the first file that may hold a rule and that we do not understand.
	unreadable string
}

func readPolicy(dirs ...string) policy {
	var p policy
	for _, folder := range codex.Folders(dirs...) {
		dir := filepath.Join(folder, "rules")
		entries, err := os.ReadDir(dir)
		if err != nil && !smallfile.Missing(err) {
			p.unreadable = cmp.Or(p.unreadable, dir)
		}
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) == ".rules" {
				p.read(filepath.Join(dir, entry.Name()), parseStarlark)
			}
		}
	}
	p.read(filepath.Join(codex.SystemDir(), "requirements.toml"), parseRequirements)
	p.read(filepath.Join(codex.Dir(), "cloud-config-bundle-cache.json"), parseCloudRequirements)
	// We cannot read the preferences that an organisation sets on a Mac, so they count as not understood.
	p.read("/Library/Managed Preferences/com.openai.codex.plist", func(string) ([]prefixRule, bool) { return nil, false })
	return p
}

func (p *policy) read(file string, parse func(text string) ([]prefixRule, bool)) {
	text, err := smallfile.Read(file, codex.FileLimit)
	if smallfile.Missing(err) {
		return
	}
	rules, ok := parse(string(text))
	for _, rule := range rules {
		rule.file = file
		p.rules = append(p.rules, rule)
	}
	if err != nil || !ok {
		p.unreadable = cmp.Or(p.unreadable, file)
	}
}

// UnreadableRules returns a file with rules for a session in dir that we do not understand, or "".
func UnreadableRules(dir string) string { return readPolicy(dir).unreadable }

// parseRequirements reads an organisation's rules, by the vendor's documentation.
func parseRequirements(text string) (rules []prefixRule, ok bool) {
	doc, err := tomlfile.Parse([]byte(text))
	for _, entry := range doc.Tables("rules", "prefix_rules") {
		rule := prefixRule{decision: cmp.Or(entry.Text("decision"), "prompt")}
		for _, word := range entry.Tables("pattern") {
			alternatives := word.Texts("any_of")
			if alternatives == nil {
				alternatives = word.Texts("token")
			}
			if alternatives == nil {
				return rules, false
			}
			rule.pattern = append(rule.pattern, alternatives)
		}
		if rule.pattern == nil {
			return rules, false
		}
		rules = append(rules, rule)
	}
	return rules, err == nil
}

// parseCloudRequirements reads the client's copy of the requirements that come with an account: TOML in JSON strings.
func parseCloudRequirements(text string) (rules []prefixRule, ok bool) {
	bundle, err := rawjson.Parse([]byte(text))
	ok = err == nil
	bundle.MapStrings(func(_ string, s rawjson.Value) rawjson.Value {
		if fragment := s.Text(); strings.Contains(fragment, "prefix_rules") {
			more, understood := parseRequirements(fragment)
			rules = append(rules, more...)
			ok = ok && understood
		}
		return nil
	})
	return rules, ok
}
