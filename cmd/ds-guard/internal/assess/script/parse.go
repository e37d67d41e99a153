package script

import (
	"errors"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// These bound the cost of following a line. Work is counted and not timed, so a busy machine gives the same answer.
const (
	// maxWork is in bytes parsed or expanded. Other steps are charged as stepCost or commandCost bytes.
	maxWork     = 48 << 20
	stepCost    = 32
	commandCost = 64 * stepCost
	// maxDepth bounds the nesting that is followed, and maxFrames the parser's stack.
	maxDepth  = 100
	maxFrames = 4000
	// maxAlternatives bounds the words that one word expands to.
	maxAlternatives = 256
	// maxRepeats bounds how often the body of a loop is followed, with nested loops multiplied.
	maxRepeats = 64
)

// shallowReader stops the parser before its recursion can overflow the stack, which no recover would catch. The
// parser has no limit of its own, but comes back for more input at least every kilobyte.
type shallowReader struct {
	text  strings.Reader
	reads int
}

func (r *shallowReader) Read(p []byte) (int, error) {
	r.reads++
	// The first two kilobytes cannot nest deeply enough to matter, so a short line skips the look at the stack.
	var frame [1]uintptr
	if r.reads > 2 && runtime.Callers(maxFrames, frame[:]) > 0 {
		return 0, ErrTooComplex
	}
	return r.text.Read(p[:min(len(p), 1024)])
}

// parse returns the statements of a script, up to its first error.
func parse(text string, dialect syntax.LangVariant) (statements []*syntax.Stmt, err error) {
	parser := syntax.NewParser(syntax.Variant(dialect))
	for statement, failure := range parser.StmtsSeq(&shallowReader{text: *strings.NewReader(text)}) {
		if failure != nil {
			err = failure
		} else if statement != nil {
			statements = append(statements, statement)
		}
	}
	return statements, err
}

// read parses a script as Bash or, failing that, as zsh. It also returns the text that the statements' positions are in.
func (w *walker) read(text string) (statements []*syntax.Stmt, source string) {
	statements, err := parse(text, syntax.LangBash)
	if plain := withoutClobberMarks(text, statements); plain != text {
		text = plain
		statements, err = parse(text, syntax.LangBash)
	}
	if err == nil {
		return statements, text
	}
	if errors.Is(err, ErrTooComplex) || !w.spend(8*maxShortLoops*len(text)) {
		w.fail(ErrTooComplex)
		return statements, text
	}
	inZsh, zshErr := parse(text, syntax.LangZsh)
	if zshErr == nil {
		return inZsh, text
	}
	rewritten := withLongLoops(text)
	if withLoops, loopErr := parse(rewritten, syntax.LangZsh); loopErr == nil {
		return withLoops, rewritten
	}
	if w.unparsed == nil {
		w.unparsed = &SyntaxError{cause: err}
	}
	w.unparsed.Code += text + "\n"
	if len(inZsh) > len(statements) {
		return inZsh, text
	}
	return statements, text
}

// childShell follows a script that runs in a process of its own.
func (w *walker) childShell(text string, sc *scope) (out *Stream) {
	w.inSubshell(func() {
		w.tested = false
		out = w.shell(text, sc)
	})
	return out
}

// shell follows a script. A shell runs the statements before a syntax error, so those are followed too.
func (w *walker) shell(text string, sc *scope) *Stream {
	if !w.spend(4*len(text) + 32*stepCost) {
		return nil
	}
	statements, source := w.read(text)
	outer := w.source
	w.source = source
	out := w.list(statements, sc)
	w.source = outer
	return out
}

// sourceOf returns a node's text as it was written.
func (w *walker) sourceOf(node syntax.Node) string {
	from, to := int(node.Pos().Offset()), int(node.End().Offset())
	if from >= to || to > len(w.source) {
		return unknownText
	}
	return w.source[from:to]
}

// spend charges work to the line's budget, and reports whether the budget allows it.
func (w *walker) spend(work int) bool {
	w.work -= work
	if w.work < 0 {
		w.fail(ErrTooComplex)
	}
	return w.work >= 0
}

// enter goes one level deeper, and reports whether the limits allow that. If so, the caller must call leave.
func (w *walker) enter() bool {
	if w.depth >= maxDepth {
		w.fail(ErrTooComplex)
		return false
	}
	if !w.spend(stepCost) {
		return false
	}
	w.depth++
	return true
}

func (w *walker) leave() { w.depth-- }

// fail keeps the first error.
func (w *walker) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}
