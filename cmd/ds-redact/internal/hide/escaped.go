package hide

import (
	"downshift/cmd/ds-redact/internal/formats"
	"downshift/cmd/ds-redact/internal/vault"
	"downshift/pkg/hook"
	"downshift/pkg/secrets"
)

// pastEscapedQuotes extends each secret that seems to end at a single quote which is in fact an escaped one.
func pastEscapedQuotes(text string, matches []secrets.Match) []secrets.Match {
	var longer []secrets.Match
	for _, m := range matches {
		if rest := formats.RestOfValue(text, m.Start, m.End); rest > 0 && m.Kind == secrets.Secret {
			m.End += rest
			longer = append(longer, m)
		}
	}
	if longer == nil {
		return matches
	}
	return merge(matches, outside(longer, secrets.Placeholders(text)))
}

// keepMeanings stores what the values with escapes mean, which only the text around them can tell. What such a value
// means is stored as a value too, so that it is hidden when a program prints it.
func keepMeanings(texts []hook.Text, matches [][]secrets.Match, v *vault.Vault) error {
	visible := func(text string) string { return vault.Value{Text: narrow(text)}.Plain() }
	var readings []vault.Reading
	var meanings []vault.Value
	for i, t := range texts {
		for _, m := range matches[i] {
			text := visible(t.Value[m.Start:m.End])
			if !formats.MayBeEscaped(text) {
				continue
			}
			before, after := formats.LineAround(t.Value, m.Start, m.End)
			means, certainty := formats.Read(visible(before), text, visible(after))
			if certainty != formats.Unclear {
				readings = append(readings, vault.Reading{Text: text, Means: means, Certain: certainty == formats.Certain})
			}
			if means != text {
				meanings = append(meanings, vault.Value{Kind: m.Kind, Text: means})
			}
		}
	}
	if len(meanings) > 0 {
		if err := v.Add(meanings); err != nil {
			return err
		}
	}
	return v.AddReadings(readings)
}
