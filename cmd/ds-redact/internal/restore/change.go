package restore

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"downshift/cmd/ds-redact/internal/formats"
	"downshift/pkg/hook"
	"downshift/pkg/secrets"
)

// Change returns a Write or an Edit with its values, each spelled for its place in the file that results.
func (vs *Values) Change(c hook.FileChange, current string) (hook.FileChange, error) {
	c.Old = vs.asInFile(c.Old, current)
	texts, err := vs.fill(c.Path, current, []string{NewText(c, current)}, func(marked []string) (string, error) {
		trial := c
		trial.New = marked[0]
		return trial.Apply(current)
	})
	if err != nil {
		return c, err
	}
	c.New = texts[0]
	return c, nil
}

// A slot is a placeholder in one of the texts that a change adds.
type slot struct {
	placeholder string
	start, end  int
}

// fill returns the texts that a change adds to a file, with their values. apply returns the whole file after the
// change, if it added the given texts instead. They come in it in order, and all of them perhaps several times.
func (vs *Values) fill(path, current string, texts []string, apply func([]string) (string, error)) ([]string, error) {
	slots := make([][]slot, len(texts))
	marked := make([]string, len(texts))
	count := 0
	for i, text := range texts {
		slots[i] = vs.slotsOf(text)
		count += len(slots[i])
		marked[i] = replacePlaceholders(text, func(placeholder string) string {
			if _, known := vs.vault.Resolve(placeholder); known {
				return formats.Mark
			}
			return placeholder
		})
	}
	if count == 0 {
		return texts, nil
	}
	result, err := apply(marked)
	if err == nil && strings.Contains(current+strings.Join(texts, ""), formats.Mark) {
		err = errors.New("the file has the word " + formats.Mark + ", which ds-redact uses itself")
	}
	places := formats.InFile(path, result)
	if err != nil || len(places) < count {
		places = slices.Repeat([]formats.Place{formats.Nowhere(cmp.Or(err, errNoPlace))}, count)
	}

	file := fileSpeller{Values: vs, path: path, current: current, oldPlaces: map[string][]formats.Place{}}
	filled := make([]string, len(texts))
	n := 0 // counts the slots
	for i, text := range texts {
		var out strings.Builder
		done := 0
		for _, s := range slots[i] {
			var landings []formats.Place
			for at := n; at < len(places); at += count {
				landings = append(landings, places[at])
			}
			n++
			hasBothSides := s.start > done && s.end < len(text)
			spelling, quote, err := file.spellForAll(s.placeholder, landings, hasBothSides)
			if err != nil {
				return nil, err
			}
			out.WriteString(text[done:s.start-len(quote)] + spelling)
			done = s.end + len(quote)
		}
		filled[i] = out.String() + text[done:]
	}
	return filled, nil
}

var errNoPlace = errors.New("its place in the file is not known")

func (vs *Values) slotsOf(text string) (slots []slot) {
	for _, m := range secrets.Placeholders(text) {
		if _, known := vs.vault.Resolve(text[m.Start:m.End]); known {
			slots = append(slots, slot{placeholder: text[m.Start:m.End], start: m.Start, end: m.End})
		}
	}
	return slots
}

// A fileSpeller spells values for one file.
type fileSpeller struct {
	*Values
	path, current string
	oldPlaces     map[string][]formats.Place // where the file has a text now
}

var errManySpellings = errors.New("a value lands in several places that spell it differently. Change them one at a time")

// spellForAll returns the one spelling that is right at each of the places, as [Values.spell] does for one.
func (f fileSpeller) spellForAll(placeholder string, places []formats.Place, mayRequote bool) (text, quote string, err error) {
	seen := f.seen(placeholder)
	for i, place := range places {
		t, q, err := f.spell(placeholder, place, mayRequote)
		if (err != nil || t != seen) && f.has(seen, place) {
			t, q = seen, ""
		} else if err != nil {
			return "", "", err
		}
		if i > 0 && (t != text || q != quote) {
			return "", "", errManySpellings
		}
		text, quote = t, q
	}
	f.noteSpelling(placeholder, text)
	return text, quote, nil
}

// has reports whether the file already has a text at such a place. Its bytes are then right there, whatever they mean.
func (f fileSpeller) has(text string, place formats.Place) bool {
	if _, ok := f.oldPlaces[text]; !ok && strings.Contains(f.current, text) {
		f.oldPlaces[text] = formats.InFile(f.path, strings.ReplaceAll(f.current, text, formats.Mark))
	}
	return slices.ContainsFunc(f.oldPlaces[text], place.Like)
}

// Patch returns what puts the values into the text of a patch, line by line.
func (vs *Values) Patch(changes []hook.FileChange) (*strings.Replacer, error) {
	lines := patchLines{}
	for _, c := range changes {
		current, err := Current(c.Path)
		if err != nil {
			return nil, err
		}
		if err := vs.patchFile(c, current, lines); err != nil {
			return nil, err
		}
	}
	var pairs []string
	longestFirst := func(a, b string) int { return len(b) - len(a) } // one line can be the start of another
	for _, line := range slices.SortedFunc(maps.Keys(lines), longestFirst) {
		pairs = append(pairs, line, lines[line])
	}
	return strings.NewReplacer(pairs...), nil
}

// patchLines has what each line of a patch becomes, if it has a placeholder.
type patchLines map[string]string

func (p patchLines) add(before, after string) error {
	from, to := strings.Split(before, "\n"), strings.Split(after, "\n")
	if len(from) != len(to) {
		return errors.New("a value of several lines cannot go into a patch. Use a Bash command instead")
	}
	for i, line := range from {
		if earlier, ok := p[line]; ok && earlier != to[i] {
			return errManySpellings
		}
		if len(secrets.Placeholders(line)) > 0 {
			p[line] = to[i]
		}
	}
	return nil
}

func (vs *Values) patchFile(c hook.FileChange, current string, lines patchLines) error {
	if c.Hunks == nil {
		restored, err := vs.Change(c, current)
		return cmp.Or(err, lines.add(c.New, restored.New))
	}
	// A hunk that has no old lines goes to the end of the file.
	hunks := slices.Clone(c.Hunks)
	slices.SortStableFunc(hunks, func(a, b hook.Hunk) int { return min(len(b.Old), 1) - min(len(a.Old), 1) })
	added := make([]string, len(hunks)) // the new lines of each hunk, in which only those that it adds have placeholders
	for i, h := range hunks {
		hunks[i].Under = vs.asInFile(h.Under, current)
		hunks[i].Old = vs.asInFile(h.Old, current+"\n")
		kept := patchLines{}
		if err := cmp.Or(kept.add(h.Old, hunks[i].Old), lines.add(h.Old, hunks[i].Old), lines.add(h.Under, hunks[i].Under)); err != nil {
			return err
		}
		for line := range strings.Lines(h.New) {
			line = strings.TrimSuffix(line, "\n")
			added[i] += cmp.Or(kept[line], line) + "\n"
		}
	}
	filled, err := vs.fill(c.Path, current, added, func(marked []string) (string, error) {
		for i := range hunks {
			hunks[i].New = marked[i]
		}
		return hook.FileChange{Hunks: hunks}.Apply(current)
	})
	for i := range filled {
		err = cmp.Or(err, lines.add(added[i], filled[i]))
	}
	return err
}
