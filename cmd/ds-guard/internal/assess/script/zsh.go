package script

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"downshift/cmd/ds-guard/internal/assess/lazy"
)

// shortLoop matches the head of zsh's "for x (a b) command", which the parser does not know.
var shortLoop = lazy.Regexp(`\b(for|foreach)\s+(\w+)\s+\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)[\s;]*`)

var (
	startsWithDo = lazy.Regexp(`^do\s`)
	endOfForeach = lazy.Regexp(`[;\n]\s*end\b`)
)

// maxShortLoops bounds the loops that are rewritten, since each costs a parse.
const maxShortLoops = 8

// withLongLoops rewrites zsh's short loops as "for x in a b; do command; done". It starts with the last, so that the
// body of each can be parsed.
func withLongLoops(text string) string {
	for _, at := range slices.Backward(shortLoop().FindAllStringSubmatchIndex(text, maxShortLoops)) {
		keyword, name, values := text[at[2]:at[3]], text[at[4]:at[5]], text[at[6]:at[7]]
		head := text[:at[0]] + "for " + name + " in " + strings.ReplaceAll(values, "\n", " ") + "; "
		rest := text[at[1]:]
		if startsWithDo().MatchString(rest) {
			text = head + rest
		} else if end := endOfForeach().FindStringIndex(rest); keyword == "foreach" && end != nil {
			text = head + "do " + rest[:end[0]] + "\ndone" + rest[end[1]:]
		} else if body, _ := parse(rest, syntax.LangZsh); len(body) > 0 {
			command := strings.TrimSuffix(rest[:min(int(body[0].End().Offset()), len(rest))], ";")
			text = head + "do " + command + "\ndone" + rest[len(command):]
		}
	}
	return text
}

// withoutClobberMarks blanks the "!" of zsh's ">! file", which Bash would take for the name of the file.
func withoutClobberMarks(text string, statements []*syntax.Stmt) string {
	if !strings.Contains(text, ">!") {
		return text
	}
	plain := []byte(text)
	for _, statement := range statements {
		syntax.Walk(statement, func(node syntax.Node) bool {
			if r, ok := node.(*syntax.Redirect); ok && r.Word != nil {
				at := int(r.Word.Pos().Offset())
				if at > 0 && at < len(text) && text[at-1:at+1] == ">!" {
					plain[at] = ' '
				}
			}
			return true
		})
	}
	return string(plain)
}

var (
	// qualifiers matches the end of a glob such as *.js(N.om[1]), which picks among the matches.
	qualifiers = lazy.Regexp(`\((#q)?[-+^./@=*%,\[\]0-9NDFLMTUGYOacdhklmnoprswx]+\)$`)
	// group matches alternatives such as (a|b), a range such as <1-9>, and qualifiers that change the names.
	group = lazy.Regexp(`\(.*\)|<\d*-\d*>`)
)

// zshGlob returns the words for an unquoted word that has zsh's qualifiers or groups. They name at least what zsh would
// match. It reports false for any other word.
func (w *walker) zshGlob(word *syntax.Word, sc *scope) ([]Word, bool) {
	parts := slices.Clone(word.Parts)
	changed := false
	picked := ""
	for i, part := range parts {
		text := ""
		switch n := part.(type) {
		case *syntax.Lit:
			text = n.Value
		case *syntax.ExtGlob:
			// Bash's parser takes the *(.) of zsh for an extended glob.
			if source := w.sourceOf(n); n.Op == syntax.GlobZeroOrMore && qualifiers().MatchString(source) {
				text = source
			}
		}
		if !strings.ContainsAny(text, "(<") || strings.Contains(text, `\`) {
			continue
		}
		if i == len(parts)-1 {
			picked = qualifiers().FindString(text)
			text = strings.TrimSuffix(text, picked)
		}
		if strings.Contains(text, "(:") {
			return []Word{unknown(w.sourceOf(word), nil)}, true
		}
		parts[i] = &syntax.Lit{Value: group().ReplaceAllString(text, "?*")}
		changed = true
	}
	if !changed {
		return nil, false
	}
	plainGlob := syntax.Word{Parts: parts}
	if len(w.sourceOf(word)) < maxBraceWord {
		syntax.SplitBraces(&plainGlob)
	}
	var out []Word
	for _, field := range w.expand(plainGlob.Parts, bare, true, sc) {
		out = append(out, qualified(field, picked)...)
	}
	return out, true
}

// qualified applies qualifiers to a glob.
func qualified(glob Word, picked string) []Word {
	nameStart := strings.LastIndexByte(glob.Pattern, '/') + 1
	dir, name := glob.Pattern[:nameStart], glob.Pattern[nameStart:]
	// The rules take a lone * for the whole directory, which is too much when only some of its files are picked.
	if name == "*" && strings.Trim(picked, "(#qND)") != "" {
		glob.Pattern = dir + "?*"
	}
	if !strings.Contains(picked, "D") || !strings.HasPrefix(name, "*") {
		return []Word{glob}
	}
	hidden := glob
	hidden.Pattern = dir + "." + name
	if name == "*" && strings.Contains(picked, ".") {
		hidden.Pattern = dir + ".[^g]*" // Only plain files are picked, which .git is not.
	}
	return []Word{glob, hidden}
}
