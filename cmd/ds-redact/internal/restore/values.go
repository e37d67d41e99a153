package restore

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"downshift/cmd/ds-redact/internal/formats"
	"downshift/cmd/ds-redact/internal/vault"
	"downshift/pkg/secrets"
)

// Values spells the values of one call's placeholders for the places where they land.
type Values struct {
	vault    *vault.Vault
	readings []vault.Reading
	// spelled has each text that a value has been turned into, with what that text means.
	spelled map[vault.Value]string
}

// NewValues reads what a vault knows about its values.
func NewValues(v *vault.Vault) (*Values, error) {
	readings, err := v.Readings()
	return &Values{vault: v, readings: readings, spelled: map[vault.Value]string{}}, err
}

// seen returns the text that a placeholder has replaced. One that the vault does not know stands for itself.
func (vs *Values) seen(placeholder string) string {
	if value, ok := vs.vault.Resolve(placeholder); ok {
		return value.Plain()
	}
	return placeholder
}

// Meaning returns the value for which a placeholder stands, without the escapes of the place where it was read.
func (vs *Values) Meaning(placeholder string) (string, error) {
	seen := vs.seen(placeholder)
	meanings := map[bool][]string{} // by whether they are certain
	for _, r := range vs.readings {
		if r.Text == seen && !slices.Contains(meanings[r.Certain], r.Means) {
			meanings[r.Certain] = append(meanings[r.Certain], r.Means)
		}
	}
	switch certain, likely := meanings[true], meanings[false]; {
	case !formats.MayBeEscaped(seen):
		return seen, nil
	case len(certain) == 1:
		return certain[0], nil
	case len(certain) == 0 && len(likely) == 1:
		return likely[0], nil
	}
	return "", errors.New("the value of " + placeholder + " may have escapes in it, and the place where it was read does not tell. " +
		"Print the value alone with a program that reads its source, such as jq -r or printenv, and use the placeholder that you get. " +
		"Or have a command copy it from there")
}

// Plain returns a text with the meaning of each placeholder, for a tool that takes values as they are.
func (vs *Values) Plain(text string) (string, error) {
	var errs []error
	plain := replacePlaceholders(text, func(placeholder string) string {
		value, err := vs.Meaning(placeholder)
		errs = append(errs, err)
		return value
	})
	return plain, errors.Join(errs...)
}

// spell returns the text for a placeholder at a place. With mayRequote, that text may have to replace a pair of
// quotes around the placeholder too, and quote is then one of the pair.
func (vs *Values) spell(placeholder string, place formats.Place, mayRequote bool) (text, quote string, err error) {
	meaning, err := vs.Meaning(placeholder)
	if err != nil {
		return "", "", err
	}
	text, err = place.Spell(meaning)
	if err != nil && mayRequote {
		quote, text = place.Requote(meaning)
	}
	if text == "" && err != nil {
		return "", "", fmt.Errorf("the value of %s has special characters, and %w", placeholder, err)
	}
	return text, quote, nil
}

func (vs *Values) noteSpelling(placeholder, text string) {
	meaning, err := vs.Meaning(placeholder)
	value, _ := vs.vault.Resolve(placeholder)
	// A text that only adds quotes needs no entry, because the value is found inside it.
	if err == nil && text != value.Plain() && text != meaning && text != "'"+meaning+"'" && text != `"`+meaning+`"` {
		vs.spelled[vault.Value{Kind: value.Kind, Text: text}] = meaning
	}
}

// Keep stores the new spellings, so that they are hidden and understood when they are read back.
func (vs *Values) Keep() error {
	var values []vault.Value
	var readings []vault.Reading
	for value, meaning := range vs.spelled {
		value.Text = withoutAddedQuotes(value.Text, meaning)
		values = append(values, value)
		readings = append(readings, vault.Reading{Text: value.Text, Means: meaning, Certain: true})
	}
	if values == nil {
		return nil
	}
	return errors.Join(vs.vault.Add(values), vs.vault.AddReadings(readings))
}

func withoutAddedQuotes(text, meaning string) string {
	for _, quote := range []string{"'", `"`} {
		if len(text) > 2 && strings.HasPrefix(text, quote) && strings.HasSuffix(text, quote) && !strings.HasPrefix(meaning, quote) {
			return text[1 : len(text)-1]
		}
	}
	return text
}

// spellings returns the texts that a file may have for a placeholder, starting with the one that was seen.
func (vs *Values) spellings(placeholder string) []string {
	all := []string{vs.seen(placeholder)}
	if meaning, err := vs.Meaning(placeholder); err == nil {
		all = append(all, meaning)
		for _, r := range vs.readings {
			if r.Means == meaning {
				all = append(all, r.Text)
			}
		}
	}
	return all
}

// asInFile returns a piece of a file with each placeholder as the file spells its value. That differs from what was
// seen when the agent changes a line that it has written itself.
func (vs *Values) asInFile(piece, file string) string {
	asSeen := replacePlaceholders(piece, vs.seen)
	if asSeen == piece {
		return piece
	}
	if !strings.Contains(piece, "\r") { // the model reads a CRLF file with plain newlines
		file = strings.ReplaceAll(file, "\r\n", "\n")
	}
	if strings.Contains(file, asSeen) {
		return asSeen
	}
	var pattern strings.Builder
	done := 0
	for _, m := range secrets.Placeholders(piece) {
		var choices []string
		for _, text := range vs.spellings(piece[m.Start:m.End]) {
			text = regexp.QuoteMeta(text)
			choices = append(choices, text, "'"+text+"'", `"`+text+`"`)
		}
		pattern.WriteString(regexp.QuoteMeta(piece[done:m.Start]) + "(?:" + strings.Join(choices, "|") + ")")
		done = m.End
	}
	search, err := regexp.Compile(pattern.String() + regexp.QuoteMeta(piece[done:]))
	if err != nil || !search.MatchString(file) {
		return asSeen
	}
	return search.FindString(file)
}

func replacePlaceholders(text string, with func(placeholder string) string) string {
	var out strings.Builder
	done := 0
	for _, m := range secrets.Placeholders(text) {
		out.WriteString(text[done:m.Start] + with(text[m.Start:m.End]))
		done = m.End
	}
	return out.String() + text[done:]
}

// Command returns a line in which each placeholder stands for just the text that is needed at its place, and the
// function that gives [Command] and [UnderRules] the files with those texts.
func (vs *Values) Command(line string) (string, func(placeholder string) (string, error), error) {
	found := uses(line)
	places := formats.InCommand(replaceUses(line, found, func(int) string { return formats.Mark }))
	if len(places) != len(found) {
		return "", nil, errors.New("the command has the word " + formats.Mark + ", which ds-redact uses itself")
	}
	texts := map[string]string{} // by placeholder
	names := make([]string, len(found))
	for i, u := range found {
		text, _, err := vs.spell(u.placeholder, places[i], false)
		if err != nil {
			return "", nil, err
		}
		if strings.HasSuffix(text, "\n") {
			return "", nil, errors.New("the value of " + u.placeholder + " ends in a line break, which the shell would drop. Use Write or Edit")
		}
		vs.noteSpelling(u.placeholder, text)
		name := u.placeholder
		if earlier, ok := texts[name]; ok && earlier != text { // each further spelling needs a name of its own
			name = fmt.Sprintf("%s%04x]", strings.TrimSuffix(name, "]"), i)
		}
		texts[name] = text
		names[i] = name
	}
	renamed := replaceUses(line, found, func(i int) string {
		u := found[i]
		return strings.Replace(line[u.start:u.end], strings.Trim(u.placeholder, "[]"), strings.Trim(names[i], "[]"), 1)
	})
	fileOf := func(placeholder string) (string, error) {
		if texts[placeholder] == vs.seen(placeholder) {
			return vs.vault.File(placeholder)
		}
		return vs.vault.FileWith(texts[placeholder])
	}
	return renamed, fileOf, nil
}

func replaceUses(line string, found []use, with func(i int) string) string {
	var out strings.Builder
	done := 0
	for i, u := range found {
		out.WriteString(line[done:u.start] + with(i))
		done = u.end
	}
	return out.String() + line[done:]
}
