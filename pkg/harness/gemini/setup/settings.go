package setup

import (
	"github.com/tailscale/hujson"

	"downshift/pkg/harness/gemini"
	"downshift/pkg/install/hookfile"
)

// Settings is the format of Gemini CLI's settings.
type Settings struct{ hookfile.Grouped }

// NewSettings returns that format.
func NewSettings() Settings {
	return Settings{hookfile.Grouped{Head: gemini.HookHead, Tail: gemini.HookTail}}
}

// Name implements [hookfile.Format].
func (Settings) Name() string { return "gemini-hooks" }

// Warnings implements [hookfile.Inspector].
func (g Settings) Warnings(path string, text []byte) (warnings []string) {
	doc, err := hookfile.Open(path, text)
	if err != nil {
		return nil
	}
	if flaw := g.Flaw(text); flaw != "" {
		warnings = append(warnings, path+" has "+flaw+". Gemini CLI does not start until that is removed.")
	}
	if on := doc.At("hooksConfig", "enabled"); on != nil && on.Value.Kind() == 'f' {
		warnings = append(warnings, path+` sets "hooksConfig.enabled" to false, so no hook runs until that is removed.`)
	}
	return append(warnings, g.CustomisedWarnings(doc, "")...)
}

// Flaw names what keeps the client from reading a file, or is "". It takes comments, and nothing else beyond JSON.
func (Settings) Flaw(text []byte) string {
	if hookfile.HasByteOrderMark(text) {
		return "a byte order mark"
	}
	doc, err := hookfile.Open("", text)
	if err != nil {
		return ""
	}
	for v := range doc.Root.All() {
		var last *hujson.Value
		if items := hookfile.Elements(v); items != nil {
			last = items[len(items)-1]
		} else if items := hookfile.Members(v); len(items) > 0 {
			last = &items[len(items)-1].Value
		}
		if last != nil && last.AfterExtra != nil { // this is how hujson marks a trailing comma
			return "a trailing comma"
		}
	}
	return ""
}
