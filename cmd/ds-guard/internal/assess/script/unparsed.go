package script

import (
	"strings"

	"downshift/cmd/ds-guard/internal/assess/lazy"
)

// SyntaxError is returned for a line with shell code that is neither Bash nor zsh.
type SyntaxError struct {
	// Code is all the code that could not be parsed. It may be a part of the line, such as the script of sh -c.
	Code  string
	cause error
}

func (e *SyntaxError) Error() string { return "the command cannot be parsed: " + e.cause.Error() }

var (
	separators = lazy.Regexp("[;&|(){}`\n]")
	unquoter   = strings.NewReplacer(`"`, "", `'`, "", "\\\n", "", `\`, "", ">|", " > ", ">!", " > ", ">>", " >> ", ">", " > ")
)

// maxGuessedWords bounds the arguments of a guessed command.
const maxGuessedWords = 40

// Guess is like [Walk], for code that cannot be parsed. It ignores quotes and takes every word for the start of a
// command, so the visitor is told of much that would never run.
func Guess(code, dir, home string, v Visitor) error {
	w := newWalker(home, v)
	sc := &scope{dir: dir, repeats: 1}
	for _, piece := range separators().Split(unquoter.Replace(code), -1) {
		var words []Word
		for text := range strings.FieldsSeq(piece) {
			start, rest := w.tilde(strings.Replace(text, "$HOME", "~", 1), sc)
			words = append(words, Word{Text: Join(start) + rest})
		}
		for i, word := range words {
			if (word.Text == ">" || word.Text == ">>") && i+1 < len(words) {
				v.Redirect(w.command(nil, sc), words[i+1], word.Text == ">>")
			} else {
				w.run(words[i:min(len(words), i+maxGuessedWords)], sc)
			}
		}
	}
	return w.err
}
