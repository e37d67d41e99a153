package setup

import (
	"downshift/pkg/install/hookfile"
)

// Settings is the format of the client's settings.json, in which we have hooks and allow rules.
type Settings struct{ hookfile.Grouped }

// Name implements [hookfile.Format].
func (Settings) Name() string { return "claude-hooks" }

// Part implements [hookfile.Format].
func (s Settings) Part(path string, text []byte) ([]byte, error) {
	doc, err := hookfile.Open(path, text)
	if err != nil {
		return nil, err
	}
	return hookfile.Encode(append(s.Ours(doc), ourRules(doc)...)), nil
}

// Merge implements [hookfile.Format].
func (s Settings) Merge(path string, text, part []byte) ([]byte, error) {
	return hookfile.Edit(path, text, part, func(doc *hookfile.Document, wanted []hookfile.Entry) error {
		var hooks, rules []hookfile.Entry
		for _, e := range wanted {
			if e.Event == allowList {
				rules = append(rules, e)
			} else {
				hooks = append(hooks, e)
			}
		}
		if err := s.Set(doc, hooks); err != nil {
			return err
		}
		return setRules(doc, rules)
	})
}

// Warnings implements [hookfile.Inspector].
func (s Settings) Warnings(path string, text []byte) (warnings []string) {
	doc, err := hookfile.Open(path, text)
	if err != nil {
		return nil
	}
	if !doc.Root.IsStandard() {
		warnings = append(warnings, path+" has comments or trailing commas. "+
			"They were kept, but Claude Code ignores such a file, hooks included, until they are removed.")
	}
	if off := doc.At("disableAllHooks"); off != nil && off.Value.Kind() == 't' {
		warnings = append(warnings, path+` sets "disableAllHooks", so no hook runs until that is removed.`)
	}
	return append(warnings, s.CustomisedWarnings(doc, "; what you put around it does not apply to our mod")...)
}
