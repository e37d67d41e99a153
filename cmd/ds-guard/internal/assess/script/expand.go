package script

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// quoting says which characters of a literal are special.
type quoting int

const (
	bare     quoting = iota // outside quotes: globs match, and a backslash escapes any character
	quoted                  // in double quotes
	heredoc                 // as in double quotes, but \" is not an escape
	verbatim                // in a heredoc whose delimiter is quoted: nothing is special
)

// unknownText shows a value that cannot be known and has no text in the line.
const unknownText = "${unknown}"

// maxBraceWord is the longest word whose braces are expanded. Splitting braces is quadratic in the worst case, and no
// real path is this long.
const maxBraceWord = 2048

// words expands the words of a command into its arguments.
func (w *walker) words(words []*syntax.Word, sc *scope) []Word {
	out := make([]Word, 0, len(words))
	for _, word := range words {
		if text := plain(word); text != "" {
			out = append(out, Word{Text: text})
			continue
		}
		varies := w.varies(word, sc)
		for _, field := range w.fields(word, sc) {
			field.Varies = field.Varies || varies
			if varies {
				field.Variable = variableOf(word.Parts)
			}
			out = append(out, field)
		}
	}
	return out
}

// plain returns the text of a word that needs no expansion, or "".
func plain(word *syntax.Word) string {
	if len(word.Parts) == 1 {
		if lit, ok := word.Parts[0].(*syntax.Lit); ok && !strings.ContainsAny(lit.Value, `\*?[{~(<`) {
			return lit.Value
		}
	}
	return ""
}

// fields expands a word into the arguments that it becomes.
func (w *walker) fields(word *syntax.Word, sc *scope) []Word {
	if word == nil {
		return nil
	}
	if out, ok := w.zshGlob(word, sc); ok {
		return out
	}
	// SplitBraces changes the word, which a loop or a function may expand again.
	own := *word
	if len(w.sourceOf(word)) < maxBraceWord {
		syntax.SplitBraces(&own)
	}
	out := w.expand(own.Parts, bare, true, sc)
	// An empty variable without quotes is no argument at all.
	if _, variable := word.Parts[0].(*syntax.ParamExp); variable && len(word.Parts) == 1 {
		out = slices.DeleteFunc(slices.Clone(out), func(field Word) bool { return field.Text == "" })
	}
	return out
}

// oneWord expands a word that the shell does not split, such as the file of a test.
func (w *walker) oneWord(word *syntax.Word, sc *scope) Word {
	if word == nil {
		return Word{}
	}
	if out := w.expand(word.Parts, quoted, true, sc); len(out) == 1 {
		return out[0]
	}
	return unknown(w.sourceOf(word), nil)
}

// expand returns the words for each way to join the values of the parts: a{b,c} gives ab and ac. With tilde, a leading ~
// is expanded.
func (w *walker) expand(parts []syntax.WordPart, mode quoting, tilde bool, sc *scope) []Word {
	if !w.enter() {
		return []Word{unknown(unknownText, nil)}
	}
	defer w.leave()
	// Each way holds the pieces of one resulting word, or of several with a fieldBreak between them.
	ways := [][]Word{nil}
	for i, part := range parts {
		var values [][]Word
		if lit, ok := part.(*syntax.Lit); ok {
			text := lit.Value
			if tilde && i == 0 {
				ways[0], text = w.tilde(text, sc)
			}
			if text != "" {
				values = [][]Word{{literal(text, mode)}}
			}
		} else if len(parts) == 1 {
			return w.part(part, mode, sc)
		} else {
			values = w.valuesInPieces(part, mode, sc)
		}
		if len(values) == 0 {
			continue
		}
		if len(values) > 1 && len(values)*len(ways) > maxAlternatives {
			values = [][]Word{{unknown(unknownText, nil)}}
		}
		copiedPieces := (len(values) - 1) * countPieces(ways)
		addedPieces := len(ways) * max(len(values), countPieces(values))
		if !w.spend(addedPieces + len(values)*copiedPieces) {
			break
		}
		for at, way := range ways {
			for _, value := range values[1:] {
				ways = append(ways, slices.Concat(way, value))
			}
			ways[at] = append(way, values[0]...)
		}
	}
	out := make([]Word, 0, len(ways))
	for _, way := range ways {
		out = w.appendFields(out, way)
	}
	return out
}

func countPieces(lists [][]Word) (n int) {
	for _, pieces := range lists {
		n += len(pieces)
	}
	return n
}

// fieldBreak is the piece that stands for the blanks in an unquoted value. No real piece equals it, because one with an
// unknown start is also Unknown.
var fieldBreak = Word{UnknownStart: true}

// valuesInPieces returns the pieces of each value that a part may have. An unquoted value is split, so that only its
// first and last field join the text around it: with x="a b", ${x}c gives a and bc.
func (w *walker) valuesInPieces(part syntax.WordPart, mode quoting, sc *scope) (values [][]Word) {
	if inQuotes, ok := part.(*syntax.DblQuoted); ok && slices.ContainsFunc(inQuotes.Parts, isWholeList) {
		return [][]Word{withBreaks(w.part(part, quoted, sc))}
	}
	if mode == quoted && isWholeList(part) {
		return [][]Word{withBreaks(w.part(part, quoted, sc))}
	}
	_, variable := part.(*syntax.ParamExp)
	_, substitution := part.(*syntax.CmdSubst)
	splits := mode == bare && (variable || substitution)
	for _, value := range w.part(part, quoted, sc) {
		if !splits || value.Pattern != "" {
			values = append(values, []Word{value})
		} else if w.spend(4*len(value.Text) + 1) {
			values = append(values, splitWithBreaks(value))
		}
	}
	return values
}

// isWholeList reports whether a part is $@ or ${name[@]}. Only the first and last element join the text around it.
func isWholeList(part syntax.WordPart) bool {
	n, ok := part.(*syntax.ParamExp)
	if !ok || n.Param == nil {
		return false
	}
	index, _ := n.Index.(*syntax.Word)
	return n.Param.Value == "@" || index != nil && index.Lit() == "@"
}

// withBreaks returns the words with a fieldBreak between each and the next.
func withBreaks(words []Word) (pieces []Word) {
	for i, word := range words {
		if i > 0 {
			pieces = append(pieces, fieldBreak)
		}
		pieces = append(pieces, word)
	}
	return pieces
}

// splitWithBreaks returns the fields of an exact value, with a fieldBreak wherever the value has blanks.
func splitWithBreaks(value Word) (pieces []Word) {
	for _, field := range split(value) {
		pieces = append(pieces, fieldBreak, field)
	}
	if len(pieces) > 0 && strings.HasPrefix(value.Text, pieces[1].Text) {
		pieces = pieces[1:]
	}
	if strings.TrimRightFunc(value.Text, unicode.IsSpace) != value.Text {
		pieces = append(pieces, fieldBreak)
	}
	return pieces
}

// appendFields joins the pieces between each fieldBreak and the next into a word, and appends those words.
func (w *walker) appendFields(words, pieces []Word) []Word {
	for {
		end := slices.Index(pieces, fieldBreak)
		if end < 0 {
			return append(words, w.concat(pieces))
		}
		if end > 0 {
			words = append(words, w.concat(pieces[:end]))
		}
		pieces = pieces[end+1:]
		if len(pieces) == 0 {
			return words
		}
	}
}

// tilde splits text into the directory that its leading ~, ~user, ~+ or ~- names, if it has one, and the rest.
func (w *walker) tilde(text string, sc *scope) (home []Word, rest string) {
	if !strings.HasPrefix(text, "~") || sc.place != Here {
		return nil, text
	}
	user, _, _ := strings.Cut(text[1:], "/")
	dir := w.home
	switch {
	case user == "+":
		dir = sc.dir
	case user == "-":
		dir = sc.previousDir
	case user == "root":
		dir = "/root"
	case user != "" && dir != "":
		dir = filepath.Join(filepath.Dir(dir), user)
	}
	if dir == "" {
		return []Word{unknown("~"+user, nil)}, text[1+len(user):]
	}
	return []Word{{Text: dir}}, text[1+len(user):]
}

// concat joins the pieces of one word.
func (w *walker) concat(pieces []Word) Word {
	pieces = slices.DeleteFunc(pieces, func(piece Word) bool { return piece.Text == "" })
	if len(pieces) == 1 {
		w.spend(len(pieces[0].Text) / 8)
		return pieces[0]
	}
	var out Word
	var text, pattern strings.Builder
	inexact := slices.ContainsFunc(pieces, func(piece Word) bool { return piece.Pattern != "" })
	for i, piece := range pieces {
		if !w.spend(len(piece.Text)) {
			return unknown(unknownText, nil)
		}
		out.Unknown = out.Unknown || piece.Unknown
		if i == 0 {
			out.UnknownStart = piece.UnknownStart
		}
		text.WriteString(piece.Text)
		if piece.Pattern != "" {
			pattern.WriteString(piece.Pattern)
		} else if inexact {
			pattern.WriteString(escapeGlob(piece.Text))
		}
	}
	out.Text, out.Pattern = text.String(), pattern.String()
	return out
}

// escapeGlob returns a pattern that matches only the text.
func escapeGlob(text string) string {
	text = strings.ReplaceAll(text, "[", "[[]")
	text = strings.ReplaceAll(text, "*", "[*]")
	return strings.ReplaceAll(text, "?", "[?]")
}

// escapes reports whether a backslash before the character is removed.
func (mode quoting) escapes(ch byte) bool {
	switch ch {
	case '$', '`', '\\':
		return true
	case '"':
		return mode == bare || mode == quoted
	}
	return mode == bare
}

// literal removes the backslashes of plain text, and gives the word a pattern if it is a glob.
func literal(text string, mode quoting) Word {
	if mode == verbatim || !strings.ContainsAny(text, `\*?[`) || text == "[" {
		return Word{Text: text}
	}
	var unescaped, pattern strings.Builder
	glob := false
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && mode.escapes(text[i+1]) {
			i++
			pattern.WriteString(escapeGlob(text[i : i+1]))
		} else {
			if mode == bare && strings.IndexByte("*?[", text[i]) >= 0 {
				glob = true
			}
			pattern.WriteByte(text[i])
		}
		unescaped.WriteByte(text[i])
	}
	if !glob {
		return Word{Text: unescaped.String()}
	}
	return Word{Text: unescaped.String(), Pattern: pattern.String()}
}

// part returns the values of a part of a word that is not plain text.
func (w *walker) part(part syntax.WordPart, mode quoting, sc *scope) []Word {
	switch n := part.(type) {
	case *syntax.SglQuoted:
		if n.Dollar {
			return []Word{{Text: unescape(n.Value)}}
		}
		return []Word{{Text: n.Value}}
	case *syntax.DblQuoted:
		return w.expand(n.Parts, quoted, false, sc)
	case *syntax.BraceExp:
		return w.braces(n, sc)
	case *syntax.ParamExp:
		return w.splitIfBare(w.parameter(n, sc), mode)
	case *syntax.CmdSubst:
		return w.splitIfBare([]Word{w.commandSubstitution(n, sc)}, mode)
	case *syntax.ProcSubst:
		var out *Stream
		w.aside(func() { out = w.subshell(n.Stmts, *sc) })
		if out != nil {
			return []Word{unknown(w.sourceOf(n), out.From)}
		}
	default:
		w.substitutions(n, sc)
	}
	return []Word{unknown(w.sourceOf(part), nil)}
}

// braces expands {a,b}. A sequence such as {1..9} is not counted out, but becomes a pattern for any text.
func (w *walker) braces(n *syntax.BraceExp, sc *scope) []Word {
	if n.Sequence {
		return []Word{{Text: "{" + n.Elems[0].Lit() + ".." + n.Elems[1].Lit() + "}", Pattern: "?*"}}
	}
	var values []Word
	for _, element := range n.Elems {
		values = append(values, w.expand(element.Parts, bare, true, sc)...)
	}
	return values
}

// commandSubstitution follows the commands in $(...) and returns what they print.
func (w *walker) commandSubstitution(n *syntax.CmdSubst, sc *scope) Word {
	inner := *sc
	inner.exitsOnError = false
	out := w.subshell(n.Stmts, inner)
	if out == nil {
		return unknown(w.sourceOf(n), nil)
	}
	exact := len(n.Stmts) == 1 && !hasUnknown(out.From)
	// Text of several lines, such as a heredoc with a script, is worth reading even if parts of it are unknown.
	if out.Known && (exact || strings.Contains(out.Text, "\n")) {
		return Word{Text: strings.TrimRight(out.Text, "\n")}
	}
	return unknown(w.sourceOf(n), out.From)
}

func (w *walker) splitIfBare(values []Word, mode quoting) []Word {
	if mode != bare {
		return values
	}
	var fields []Word
	for _, value := range values {
		if w.spend(4*len(value.Text) + 1) {
			fields = append(fields, split(value)...)
		}
	}
	return fields
}

func hasUnknown(c *Command) bool {
	return c != nil && slices.ContainsFunc(c.Args, func(arg Word) bool { return arg.Unknown })
}

// split treats a value as the shell treats an unquoted one: it is split at spaces, and * and ? become wildcards.
func split(value Word) []Word {
	if value.Pattern != "" {
		return []Word{value}
	}
	var fields []Word
	for text := range strings.FieldsSeq(value.Text) {
		field := Word{Text: text}
		if strings.ContainsAny(text, "*?") {
			field.Pattern = text
		}
		fields = append(fields, field)
	}
	return fields
}

// parameter expands $NAME and the forms of ${NAME...} that are common in paths. Any other form is unknown.
func (w *walker) parameter(n *syntax.ParamExp, sc *scope) []Word {
	notKnown := []Word{unknown(w.sourceOf(n), nil)}
	changedByZsh := n.Flags != nil || n.IsSet || len(n.Modifiers) > 0
	if n.Param == nil || n.Length || n.Excl || n.Slice != nil || n.Repl != nil || changedByZsh {
		w.substitutions(n, sc)
		return notKnown
	}
	if n.Index != nil {
		w.substitutions(n.Index, sc)
	}
	values, known := w.lookup(n.Param.Value, sc)
	if n.Exp != nil {
		operand := w.oneWord(n.Exp.Word, sc)
		switch n.Exp.Op {
		case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
			emptyInLine := known && Join(values) == ""
			setNowhere := !known && os.Getenv(n.Param.Value) == ""
			if emptyInLine || setNowhere {
				return []Word{operand}
			}
		case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
			known = known && Join(values) != ""
		case syntax.RemSmallSuffix:
			if !known || len(values) != 1 || values[0].Unknown || strings.ContainsAny(operand.Text, "*?[$") {
				return notKnown
			}
			return []Word{{
				Text:    strings.TrimSuffix(values[0].Text, operand.Text),
				Pattern: strings.TrimSuffix(values[0].Pattern, operand.Text),
			}}
		default:
			return notKnown
		}
	}
	if !known || !w.spend(len(values)) {
		return notKnown
	}
	return values
}

// substitutions follows the commands inside a node whose value does not matter.
func (w *walker) substitutions(node syntax.Node, sc *scope) {
	syntax.Walk(node, func(inner syntax.Node) bool {
		var statements []*syntax.Stmt
		switch n := inner.(type) {
		case nil:
			// syntax.Walk passes nil when it has finished a node.
			w.leave()
			return true
		case *syntax.CmdSubst:
			statements = n.Stmts
		case *syntax.ProcSubst:
			statements = n.Stmts
		default:
			forgetCounter(n, sc)
			return w.enter()
		}
		w.aside(func() { w.subshell(statements, *sc) })
		return false
	})
}

// unescape decodes the inside of $'...'.
func unescape(text string) string {
	var b strings.Builder
	for text != "" {
		r, _, rest, err := strconv.UnquoteChar(text, '\'')
		if err != nil {
			r, rest = rune(text[0]), text[1:]
		}
		b.WriteRune(r)
		text = rest
	}
	return b.String()
}
