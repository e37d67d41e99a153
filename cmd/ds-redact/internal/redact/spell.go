package redact

import (
	"slices"
	"strings"

	"downshift/cmd/ds-redact/internal/restore"
	"downshift/pkg/hook"
)

// A spelledCall is a call with each value spelled for the place where it lands.
type spelledCall struct {
	// line and fileOf are for a command. The line still has placeholders, and fileOf names the file with the text of each.
	line   string
	fileOf func(placeholder string) (string, error)
	// change is for a Write or an Edit.
	change hook.FileChange
	// texts are the input of any call but a command.
	texts []string
}

// spell puts the values into the call. Its error is one that the agent can fix.
func (c pendingCall) spell(values *restore.Values) (s spelledCall, err error) {
	restoreText := values.Plain
	switch {
	case c.Shell != nil:
		s.line, s.fileOf, err = values.Command(c.Shell.Command)
		return s, err
	case c.Change != nil:
		if err := restore.CheckEncoding(c.fileText); err != nil {
			return s, err
		}
		s.change, err = values.Change(*c.Change, c.fileText)
		restoreText = func(text string) (string, error) {
			switch text {
			case c.Change.Old:
				return s.change.Old, nil
			case c.Change.New:
				return s.change.New, nil
			}
			return text, nil
		}
	case c.Patch != nil:
		var lines *strings.Replacer
		lines, err = values.Patch(c.Patch)
		restoreText = func(text string) (string, error) { return lines.Replace(text), nil }
	}
	if err != nil {
		return s, err
	}
	for _, t := range c.Texts() {
		text, err := restoreText(t.Value)
		if err != nil {
			return s, err
		}
		s.texts = append(s.texts, text)
	}
	return s, nil
}

// misspellingsIn returns the placeholders that a call could leave on disk, because they are not spelled as they were given.
func misspellingsIn(e hook.Event) (found []restore.Misspelling) {
	switch {
	case e.Shell != nil:
		return restore.Misspellings(e.Shell.Command, true)
	case e.Tool.Reach == hook.Servers:
		for _, t := range e.Texts() {
			found = append(found, restore.Misspellings(t.Value, false)...)
		}
	case e.Change != nil:
		return restore.Misspellings(restore.NewText(*e.Change, ""), false)
	}
	for _, change := range e.Patch {
		found = append(found, restore.Misspellings(change.New, false)...)
	}
	return found
}

// whyMisspelt says which placeholder is misspelt, or returns "". It passes over one that fileText has in that spelling.
func (s session) whyMisspelt(fileText string) string {
	inFile := restore.Misspellings(fileText, false)
	for _, m := range misspellingsIn(s.Event) {
		_, isKnown := s.vault.Resolve(m.Placeholder)
		isMeant := isKnown || !m.MayBeOrdinary()
		if isMeant && !slices.Contains(inFile, m) {
			return m.Text + " would stay as it is, in place of the real value. Write exactly " + m.Placeholder +
				", with nothing escaped or encoded; the value is then escaped for you. To only mention or look for it, leave out its digits."
		}
	}
	return ""
}
