// Package hide replaces values with placeholders: in an event's texts with a vault ([Texts]), and in a stream
// without one ([Filter]).
//
// With a vault, a known secret is hidden wherever it appears again, and so is any random-looking piece of it that has
// [vault.MinPart] bytes. Beside a place where the client has cut the output, a shorter piece is hidden too, even of a
// secret that has never been seen whole.
package hide

import (
	"cmp"
	"slices"
	"strings"

	"downshift/cmd/ds-redact/internal/vault"
	"downshift/pkg/config"
	"downshift/pkg/hook"
	"downshift/pkg/secrets"
)

// Options turns the user's settings into the detector's.
func Options(s config.Redact) *secrets.Options {
	return &secrets.Options{
		Secrets:           s.Secrets,
		Emails:            s.Emails,
		IPs:               s.IPs,
		PrivateIPs:        s.PrivateIPs,
		MinEntropy:        s.MinEntropy,
		ContextMinEntropy: s.ContextMinEntropy,
		MinLength:         s.MinLength,
		Allow:             s.Allow,
		AllowEmails:       s.AllowEmails,
		AllowPrefixes:     s.AllowPrefixes,
		DenyPrefixes:      s.DenyPrefixes,
		ExtraPrefixes:     s.ProjectPrefixes,
	}
}

// Counts is the number of different values that were hidden, by kind.
type Counts [secrets.IP + 1]int64

// Texts returns the texts with every value replaced, and stores the values.
func Texts(texts []hook.Text, o *secrets.Options, v *vault.Vault) (hidden []string, counts Counts, err error) {
	texts = slices.Clone(texts)
	placeholders := map[vault.Value]string{}
	// Hiding a known value can uncover another that it was glued to, which the next round finds.
	const rounds = 4
	for round := range rounds {
		matches, foundMore, err := findAll(texts, o, v, round)
		if err != nil {
			return nil, counts, err
		}
		if err := keepMeanings(texts, matches, v); err != nil {
			return nil, counts, err
		}
		for i, t := range texts {
			replaced := Replace(t.Value, matches[i], func(m secrets.Match) string {
				value := vault.Value{Kind: m.Kind, Text: narrow(t.Value[m.Start:m.End])}
				if placeholders[value] == "" {
					placeholders[value] = v.Placeholder(value)
					counts[m.Kind]++
				}
				return placeholders[value]
			})
			texts[i] = hook.Text{Name: t.Name, Value: replaced} // without the cuts, whose offsets no longer hold
		}
		if !foundMore {
			break
		}
	}
	for _, t := range texts {
		hidden = append(hidden, t.Value)
	}
	return hidden, counts, nil
}

// findAll returns each text's matches, and adds their values to the vault. foundMore says that it found more than the
// detector did: a value that the vault knows, or a fragment beside a cut.
func findAll(texts []hook.Text, o *secrets.Options, v *vault.Vault, round int) (matches [][]secrets.Match, foundMore bool, err error) {
	// What the detector finds goes into the vault first, so that it is also hidden where nothing else gives it away.
	for _, t := range texts {
		if round > 0 && len(t.Value) > longText {
			matches = append(matches, findNearPlaceholders(t.Value, o))
		} else {
			matches = append(matches, pastEscapedQuotes(t.Value, find(t, o)))
		}
	}
	if err := v.Add(valuesOf(texts, matches)); err != nil {
		return nil, false, err
	}
	known := newIndex(v, texts, o)
	for i, t := range texts {
		more := slices.Concat(known.find(t.Value, t.Cuts), known.findWide(t.Value), fragments(t, o))
		if len(more) == 0 {
			continue
		}
		all := merge(matches[i], outside(more, secrets.Placeholders(t.Value)))
		foundMore = foundMore || !slices.Equal(all, matches[i])
		matches[i] = all
	}
	if foundMore {
		err = v.Add(valuesOf(texts, matches))
	}
	return matches, foundMore, err
}

// Replace returns the text with each match, in order, replaced.
func Replace(text string, matches []secrets.Match, with func(secrets.Match) string) string {
	if len(matches) == 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, m := range matches {
		out.WriteString(text[done:m.Start])
		out.WriteString(with(m))
		done = m.End
	}
	out.WriteString(text[done:])
	return out.String()
}

// find runs the detector on a text. A text of one word is tried again as JSON, after the key that it stands under,
// because a key such as "password" may be the only sign of a secret.
func find(t hook.Text, o *secrets.Options) []secrets.Match {
	matches := secrets.Find(t.Value, o)
	if matches != nil || t.Name == "" || len(t.Value) > 4<<10 || strings.ContainsAny(t.Value, " \n\"") {
		return matches
	}
	key := `"` + t.Name + `": "`
	for _, m := range secrets.Find(key+t.Value+`"`, o) {
		if m.Start >= len(key) && m.End <= len(key)+len(t.Value) {
			matches = append(matches, secrets.Match{Start: m.Start - len(key), End: m.End - len(key), Kind: m.Kind})
		}
	}
	return matches
}

// longText is the size above which it takes too long to run the detector on the whole text a second time.
const longText = 256 << 10

// findNearPlaceholders runs the detector only on the lines around placeholders, where the last round changed the text.
func findNearPlaceholders(text string, o *secrets.Options) (matches []secrets.Match) {
	const context = 1 << 10
	placeholders := secrets.Placeholders(text)
	for len(placeholders) > 0 {
		// text[from:to] is whole lines. It grows until the next placeholder is too far away.
		from := strings.LastIndexByte(text[:max(0, placeholders[0].Start-context)], '\n') + 1
		to := 0
		for len(placeholders) > 0 && (to == 0 || placeholders[0].Start-context <= to) {
			if end := min(len(text), placeholders[0].End+context); end > to {
				restOfLine, _, _ := strings.Cut(text[end:], "\n")
				to = end + len(restOfLine)
			}
			placeholders = placeholders[1:]
		}
		for _, m := range secrets.Find(text[from:to], o) {
			matches = append(matches, secrets.Match{Start: from + m.Start, End: from + m.End, Kind: m.Kind})
		}
	}
	return matches
}

// fragments finds what a cut may have left of a secret that has never been seen whole.
func fragments(t hook.Text, o *secrets.Options) (found []secrets.Match) {
	const tokenBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+/."
	for _, cut := range t.Cuts {
		from, to := max(0, cut-512), min(len(t.Value), cut+512)
		start := from + len(strings.TrimRight(t.Value[from:cut], tokenBytes))
		end := to - len(strings.TrimLeft(t.Value[cut:to], tokenBytes))
		for _, m := range []secrets.Match{{Start: start, End: cut}, {Start: cut, End: end}} {
			if token := t.Value[m.Start:m.End]; o.Secrets && secrets.Fragment(token) && !o.Allows(token, secrets.Secret) {
				found = append(found, m)
			}
		}
	}
	return found
}

func valuesOf(texts []hook.Text, matches [][]secrets.Match) (values []vault.Value) {
	for i, t := range texts {
		for _, m := range matches[i] {
			values = append(values, vault.Value{Kind: m.Kind, Text: narrow(t.Value[m.Start:m.End])})
		}
	}
	return values
}

// outside drops the matches that touch a placeholder. The placeholders are in order.
func outside(matches, placeholders []secrets.Match) []secrets.Match {
	return slices.DeleteFunc(matches, func(m secrets.Match) bool {
		// i is the first placeholder that ends after m starts.
		i, _ := slices.BinarySearchFunc(placeholders, m.Start+1, func(p secrets.Match, at int) int { return p.End - at })
		return i < len(placeholders) && placeholders[i].Start < m.End
	})
}

// merge puts matches in order and joins those that overlap. A joined match is a secret if any of its parts is.
func merge(a, b []secrets.Match) (merged []secrets.Match) {
	all := slices.Concat(a, b)
	slices.SortFunc(all, func(x, y secrets.Match) int { return cmp.Or(x.Start-y.Start, y.End-x.End) })
	for _, m := range all {
		if n := len(merged) - 1; n >= 0 && m.Start < merged[n].End {
			merged[n].End = max(merged[n].End, m.End)
			merged[n].Kind = min(merged[n].Kind, m.Kind) // Secret is the lowest
		} else {
			merged = append(merged, m)
		}
	}
	return merged
}
