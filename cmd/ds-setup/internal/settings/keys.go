package settings

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"downshift/pkg/config"
	"downshift/pkg/config/configfile"
)

// A key is the way to a setting, with a step for each level of config.json.
type key []step

// A step is one level of a key.
type step struct {
	configfile.Setting
	// named is set where the user chooses the name, as for a model or a path. Its spelling then counts.
	named bool
}

func nameStep(name string) step { return step{Setting: configfile.Setting{Key: name}, named: true} }

func (s step) matches(name string) bool {
	return name == s.Key || !s.named && configfile.FoldKey(name) == configfile.FoldKey(s.Key)
}

func (k key) with(steps ...step) key { return slices.Concat(k, steps) }

// variable points at what the decoder fills for the key. It is nil for a list or an object.
func (k key) variable() any { return k[len(k)-1].Into }

func (k key) String() string {
	var names []string
	for _, s := range k {
		names = append(names, s.Key)
	}
	return strings.Join(names, ".")
}

// around returns the JSON that has the value under the key.
func (k key) around(value []byte) []byte {
	for _, s := range slices.Backward(k) {
		name, _ := json.Marshal(s.Key)
		value = fmt.Appendf(nil, "{%s:%s}", name, value)
	}
	return value
}

// below returns the keys of the object at k. It shows the decoders a key that none of them knows, and they answer with
// those that they do know, so no second table of keys is needed.
func below(known []configfile.Setting, k key) []configfile.Setting {
	const stranger = "?"
	f, _ := configfile.Parse("", k.with(nameStep(stranger)).around([]byte("0")))
	var unknown []configfile.Unknown
	_ = f.Walk(known, &unknown)
	if len(unknown) == 0 || unknown[0].Key != stranger {
		return nil
	}
	return unknown[0].Known
}

// leaves returns each setting at or below k that has no fixed keys of its own.
func leaves(known []configfile.Setting, k key) (found []key) {
	children := below(known, k)
	if children == nil {
		return []key{k}
	}
	for _, child := range children {
		found = append(found, leaves(known, k.with(step{Setting: child}))...)
	}
	return found
}

// parseKey reads a dotted key in any spelling. A model's name and a path may have dots of their own.
func parseKey(text string) (k key, err error) {
	known := config.Settings()
	for words := strings.Split(text, "."); len(words) > 0; {
		children := below(known, k)
		if i := indexOf(children, words[0]); i >= 0 {
			k = k.with(step{Setting: children[i]})
			words = words[1:]
			continue
		}
		if children != nil || k.variable() != nil || words[0] == "" {
			return nil, unknownKey(text, k, words[0], children)
		}
		n := nameLength(words, below(known, k.with(nameStep("name"))))
		k = k.with(nameStep(strings.Join(words[:n], ".")))
		words = words[n:]
	}
	return k, nil
}

func indexOf(settings []configfile.Setting, name string) int {
	return slices.IndexFunc(settings, func(s configfile.Setting) bool { return step{Setting: s}.matches(name) })
}

// nameLength returns how many words make up a name. It ends before a word that is, or looks like, a key that may follow it.
func nameLength(words []string, following []configfile.Setting) int {
	for n := 1; n < len(words); n++ {
		if config.Nearest(words[n], following) != "" {
			return n
		}
	}
	return len(words)
}

// unknownKey suggests a key like the word among its siblings, or else one like the whole key or its end in any section.
func unknownKey(text string, parent key, word string, siblings []configfile.Setting) error {
	var whole, ends []configfile.Setting
	for _, leaf := range leaves(config.Settings(), nil) {
		whole = append(whole, configfile.Setting{Key: leaf.String()})
		ends = append(ends, leaf[len(leaf)-1].Setting)
	}
	like := config.Nearest(text, whole)
	if sibling := config.Nearest(word, siblings); like == "" && sibling != "" {
		like = parent.with(nameStep(sibling)).String()
	}
	if end := config.Nearest(text[strings.LastIndex(text, ".")+1:], ends); like == "" && end != "" {
		like = whole[indexOf(ends, end)].Key
	}
	if like == "" {
		return fmt.Errorf("%.80q is not a setting; see them all with: ds-setup config list", text)
	}
	return fmt.Errorf("%.80q is not a setting; did you mean %q?", text, like)
}

// synonyms returns the other keys that fill the same variable, as "exec" does for "compact.enabled".
func synonyms(k key) (others []key) {
	all := leaves(config.Settings(), nil)
	i := slices.IndexFunc(all, func(leaf key) bool { return leaf.String() == k.String() })
	if i < 0 || k.variable() == nil {
		return nil
	}
	for j, leaf := range all {
		if j != i && leaf.variable() == all[i].variable() {
			others = append(others, leaf)
		}
	}
	return others
}
