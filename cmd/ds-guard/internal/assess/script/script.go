// Package script follows a shell line without running it, and reports each program that the line would start and
// each file that it would redirect to. It sees through wrappers such as sudo, follows cd and variables, and does not
// take quoted text for a command. Start with [Walk].
//
// It follows chains, pipes, subshells, functions, loops, arrays, braces, globs, $(mktemp -d) and heredocs, and goes into
// a script that the same line writes. wrappers.go lists the programs that it sees through.
package script

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
)

// ErrTooComplex is returned for a line that nests too deeply or expands too far to be followed.
var ErrTooComplex = errors.New("the command is too complex to follow")

// Visitor is told what a line does, in order.
type Visitor interface {
	// Wrapper is called for a command, such as sudo, whose job is to start another.
	Wrapper(c *Command)
	// Command is called for every other simple command.
	Command(c *Command)
	// Redirect is called when the output of c goes to a file.
	Redirect(c *Command, file Word, appends bool)
}

// Walk follows a line that starts in dir. Even when it returns an error, the visitor has seen all that could be followed.
func Walk(line, dir, home string, v Visitor) error {
	w := newWalker(home, v)
	// Claude Code runs a line as "eval LINE && ...", where set -e stops nothing. It does in a shell that the line starts.
	w.asCondition(func() { w.shell(line, &scope{dir: dir, repeats: 1}) })
	if w.err == nil && w.unparsed != nil {
		return w.unparsed
	}
	return w.err
}

func newWalker(home string, v Visitor) *walker {
	return &walker{visitor: v, home: home, work: maxWork, flow: newFlow(Past{}), dirs: map[string]bool{}}
}

// Place is where a command runs.
type Place int

// The places.
const (
	Here Place = iota
	OtherHost
	Container
	// Throwaway is a new container with nothing mounted.
	Throwaway
)

// Command is a simple command with its words expanded.
type Command struct {
	// Name is the program without its directory, or "" for a bare redirection.
	Name string
	// Program is the first word as it was given.
	Program Word
	Args    []Word
	// Dir is the working directory, or "" when it cannot be known.
	Dir   string
	Place Place
	// Input is what feeds standard input, or nil.
	Input *Stream
	// Absent is a file that a test has just shown not to exist.
	Absent string
	// Recursive is set for a function that calls itself in a pipeline, as a fork bomb does.
	Recursive bool
	// Past says which of the tracked commands have succeeded when this one runs.
	Past Past

	step   Steps
	walker *walker
	scope  scope
}

// Stream is what a command reads or prints.
type Stream struct {
	// Text is the content, when Known.
	Text  string
	Known bool
	// File is the name of the file that the content comes from, if any. Path is that file's absolute path, if known.
	// The stream carries the path because a command on another machine may be fed a file of this one.
	File, Path string
	// From is the command that prints it, if any.
	From *Command
}

// Downloaded reports whether the content came from the network, at any stage of a pipeline.
func (s *Stream) Downloaded() bool {
	for i := 0; s != nil && s.From != nil && i < maxDepth; i++ {
		if slices.Contains(downloaders, s.From.Name) {
			return true
		}
		s = s.From.Input
	}
	return false
}

var downloaders = []string{"curl", "wget", "fetch", "http", "https", "xh", "aria2c", "nc", "ncat"}

// String returns the words joined by spaces.
func (c *Command) String() string {
	if len(c.Args) == 0 {
		return c.Name
	}
	return c.Name + " " + Join(c.Args)
}

// Path returns the absolute path that a word names, or "" when that cannot be known.
func (c *Command) Path(w Word) string { return c.scope.path(w) }

// TargetHints returns the texts, outside the command's own words, that may say what it acts on. They are the variables
// that the line exports to it, and the arguments of its wrappers, such as the host of ssh.
func (c *Command) TargetHints() []string {
	var texts []string
	for v := c.scope.variables; v != nil && len(texts) < maxAlternatives; v = v.next {
		if v.exported {
			texts = append(texts, v.name+"="+Join(v.values))
		}
	}
	return append(texts, c.scope.wrapperArgs)
}

// Shell follows text that the command would hand to a shell.
func (c *Command) Shell(text string) {
	sc := c.scope
	sc.input = nil
	c.walker.aside(func() { c.walker.shell(text, &sc) })
}

// Exec follows a program that the command would start.
func (c *Command) Exec(words []Word) {
	sc := c.scope
	c.walker.aside(func() { c.walker.run(words, &sc) })
}

// Items returns the words in a file that lists them, or in the input for "-". If they cannot be known, it returns one
// unknown word.
func (c *Command) Items(file Word) []Word {
	if file.Text == "-" {
		return lines(c.Input)
	}
	return lines(c.walker.contentOf(file, &c.scope))
}

// Written returns what an earlier command of the line put into a file, or nil.
func (c *Command) Written(file Word) *Stream { return c.walker.written[c.Path(file)] }

// Word is one argument after expansion.
type Word struct {
	// Text is the expanded word. A part that cannot be known, such as $X, stays as it was written.
	Text string
	// Pattern is a glob for what the word may name, with "*" for the unknown parts. It is "" when Text is exact.
	Pattern string
	// Unknown is set when any part of the word cannot be known.
	Unknown bool
	// UnknownStart is set when the first part cannot be known, so that the word may be any path or an option.
	UnknownStart bool
	// From is the command whose output is the whole word, as in $(ls), or nil.
	From *Command
	// Varies is set when the word may be another in each round of a loop, xargs or find.
	Varies bool
	// Variable is the name of the variable that is the whole of a word that varies, or "".
	Variable string
}

// unknown returns a word of which nothing can be known. The text is only for showing it.
func unknown(text string, from *Command) Word {
	return Word{Text: text, Pattern: "*", Unknown: true, UnknownStart: true, From: from}
}

// Join returns the text of the words with spaces between.
func Join(words []Word) string {
	if len(words) == 1 {
		return words[0].Text
	}
	var b strings.Builder
	for i, w := range words {
		if i > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(w.Text)
	}
	return b.String()
}

// programName returns the name that rules know a program by: no directory, no "@version" and no ".exe".
func programName(text string) string {
	if text == "." || text == "" {
		return text
	}
	if at := strings.LastIndexByte(text, '@'); at > 0 && !strings.Contains(text[at:], "/") {
		text = text[:at]
	}
	// In zsh, =rm is the path of rm.
	return strings.TrimSuffix(filepath.Base(strings.TrimPrefix(text, "=")), ".exe")
}
