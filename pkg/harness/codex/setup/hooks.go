package setup

import (
	"fmt"

	"downshift/pkg/install/hookfile"
	"downshift/pkg/jsonc"
)

// Hooks is the format of Codex's hooks.json.
type Hooks struct{ hookfile.Grouped }

// NewHooks returns the format. The client ties trust to a hook's position, in which an empty group counts.
// So a removed hook of ours leaves an empty group where others follow it.
func NewHooks() Hooks { return Hooks{hookfile.Grouped{KeepPlaces: true}} }

// Name implements [hookfile.Format].
func (Hooks) Name() string { return "codex-hooks" }

// Warnings implements [hookfile.Inspector].
func (c Hooks) Warnings(path string, text []byte) (warnings []string) {
	doc, err := hookfile.Open(path, text)
	if err != nil {
		return nil
	}
	if flaw := c.Flaw(text); flaw != "" {
		warnings = append(warnings, path+" has "+flaw+". Codex ignores the whole file until that is removed.")
	}
	return append(warnings, c.CustomisedWarnings(doc, "")...)
}

// Flaw names what makes the client ignore a whole file, or is "".
func (Hooks) Flaw(text []byte) string {
	doc, err := hookfile.Open("", text)
	if err != nil {
		return ""
	}
	if hookfile.HasByteOrderMark(text) {
		return "a byte order mark"
	}
	if !doc.Root.IsStandard() {
		return "a comment or a trailing comma"
	}
	for _, m := range hookfile.Members(&doc.Root) {
		if key := jsonc.Text(&m.Name); key != "hooks" && key != "description" {
			return fmt.Sprintf("the key %q", key)
		}
	}
	return ""
}
