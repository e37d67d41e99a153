package script

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"downshift/cmd/ds-guard/internal/assess/worktree"
)

// mktempName stands for the name that mktemp would choose.
const mktempName = "tmp.XXXXXXXXXX"

// redirectedInput returns what a redirection feeds to standard input, or nil when it does not redirect input.
func (w *walker) redirectedInput(r *syntax.Redirect, sc *scope) *Stream {
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		if r.Hdoc == nil {
			return &Stream{Known: true}
		}
		mode := heredoc
		if delimiter := r.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
			mode = verbatim
		}
		return &Stream{Text: Join(w.expand(r.Hdoc.Parts, mode, false, sc)), Known: true}
	case syntax.WordHdoc:
		return &Stream{Text: w.oneWord(r.Word, sc).Text, Known: true}
	case syntax.RdrIn:
		return w.contentOf(w.oneWord(r.Word, sc), sc)
	}
	return nil
}

// contentOf returns what reading a file, or a process substitution, would give.
func (w *walker) contentOf(file Word, sc *scope) *Stream {
	if file.From != nil && (strings.HasPrefix(file.Text, "<(") || strings.HasPrefix(file.Text, "=(")) {
		return w.output(file.From)
	}
	if content := w.written[sc.path(file)]; content != nil {
		return content
	}
	if file.Text == os.DevNull {
		return &Stream{Known: true}
	}
	return &Stream{File: file.Text, Path: sc.path(file)}
}

// outputOperators are the redirections that may write to a file.
var outputOperators = []syntax.RedirOperator{
	syntax.RdrOut, syntax.RdrClob, syntax.RdrAll, syntax.RdrAllClob, syntax.DplOut,
	syntax.AppOut, syntax.AppClob, syntax.AppAll, syntax.AppAllClob,
}

// redirectOutput tells the visitor of the files that a redirection writes out to, and remembers their content.
func (w *walker) redirectOutput(r *syntax.Redirect, out *Stream, sc *scope, past Past) {
	if !slices.Contains(outputOperators, r.Op) {
		return
	}
	for _, file := range sc.fillPlaceholder(w.fields(r.Word, sc)) {
		isDescriptor := r.Op == syntax.DplOut && strings.Trim(file.Text, "0123456789-") == ""
		if isDescriptor || file.Text == "/dev/null" {
			continue
		}
		c := w.command(nil, sc)
		c.Past = past
		if out != nil && out.From != nil {
			c.Name = out.From.Name
			c.Args = out.From.Args
			c.Input = out.From.Input
		}
		w.visitor.Redirect(c, file, strings.Contains(r.Op.String(), ">>"))
		if r.N == nil || r.N.Value == "1" {
			w.remember(sc.path(file), out)
		}
	}
}

// output returns what a command prints. The text is known only for the few commands that lines use to compute a value.
func (w *walker) output(c *Command) *Stream {
	switch c.Name {
	case "cat", "tee":
		return w.copiedInput(c)
	case "curl", "wget":
		w.rememberDownload(c)
	}
	text := w.printedText(c)
	return &Stream{Text: text, Known: text != "", From: c}
}

// printedText returns what a command prints, or "" when that cannot be known.
func (w *walker) printedText(c *Command) string {
	switch c.Name {
	case "echo":
		return strings.ReplaceAll(Join(LeadingOptions(c.Args).Operands), `\n`, "\n")
	case "printf":
		return formatted(c.Args)
	case "pwd":
		return c.Dir
	case "whoami":
		if user, ok := w.lookup("USER", &c.scope); ok {
			return Join(user)
		}
	case "mktemp":
		return w.mktemp(c)
	case "which", "command":
		if names := ParseOptions(c.Args).Operands; len(names) == 1 && !names[0].Unknown {
			return "/usr/bin/" + names[0].Text
		}
	case "dirname", "basename", "realpath", "readlink":
		if files := ParseOptions(c.Args).Operands; len(files) == 1 && files[0].Pattern == "" {
			return printedPath(c, files[0])
		}
	case "git":
		return printedByGit(c)
	}
	return ""
}

// mktemp returns a path that stands for what mktemp makes, and that differs from those of its earlier calls.
func (w *walker) mktemp(c *Command) string {
	made := filepath.Join(os.TempDir(), mktempName)
	if w.temporaries > 0 {
		made += strconv.Itoa(w.temporaries)
	}
	w.temporaries++
	if ParseOptions(c.Args).Has("-d", "--directory") {
		w.rememberDir(made)
	}
	return made
}

// copiedInput returns what cat or tee prints, and remembers what tee writes.
func (w *walker) copiedInput(c *Command) *Stream {
	files := ParseOptions(c.Args).Operands
	in := c.Input
	switch {
	case c.Name == "tee":
		for _, file := range files {
			w.remember(c.Path(file), in)
		}
	case len(files) == 1 && files[0].Text != "-":
		in = w.contentOf(files[0], &c.scope)
	case len(files) > 1:
		in = nil
	}
	switch {
	case in == nil:
		return &Stream{From: c}
	case in.Downloaded():
		return in
	}
	out := *in
	out.From = c
	return &out
}

// printedPath returns what dirname, basename, realpath or readlink prints for a file.
func printedPath(c *Command, file Word) string {
	switch c.Name {
	case "dirname":
		return path.Dir(strings.TrimSuffix(file.Text, "/"))
	case "basename":
		return path.Base(file.Text)
	}
	if resolved, err := filepath.EvalSymlinks(c.Path(file)); err == nil && filepath.IsAbs(resolved) {
		return resolved
	}
	return c.Path(file)
}

// printedByGit answers the usual questions for the repository's root and its branch. It returns "" for any other.
func printedByGit(c *Command) string {
	switch Join(c.Args) {
	case "rev-parse --show-toplevel":
		tree, _ := worktree.Find(c.Dir)
		return tree.Root
	case "branch --show-current", "rev-parse --abbrev-ref HEAD", "symbolic-ref --short HEAD":
		if tree, ok := worktree.Find(c.Dir); ok {
			return tree.Branch()
		}
	}
	return ""
}

// rememberDownload records the files that curl or wget saves, so that running one later counts as running a download.
func (w *walker) rememberDownload(c *Command) {
	valued := []string{"-o", "--output"}
	if c.Name == "wget" {
		valued = []string{"-O", "--output-document"}
	}
	o := ParseOptions(c.Args, valued...)
	if file, ok := o.Value(valued...); ok {
		w.remember(c.Path(file), &Stream{From: c})
	} else if c.Name == "wget" || o.Has("-O", "--remote-name") {
		for _, url := range o.Operands {
			w.remember(c.Path(Word{Text: path.Base(url.Text)}), &Stream{From: c})
		}
	}
}

// formatted returns roughly what printf prints: enough to read commands, statements or names from.
func formatted(args []Word) string {
	if len(args) == 0 {
		return ""
	}
	var b strings.Builder
	format := args[0].Text
	values := args[1:]
	for len(values) > 0 {
		before, after, ok := strings.Cut(format, "%s")
		if !ok {
			break
		}
		b.WriteString(before + values[0].Text)
		format = after
		values = values[1:]
	}
	b.WriteString(format)
	for _, value := range values {
		b.WriteString(value.Text + "\n")
	}
	return strings.NewReplacer(`\n`, "\n", `\0`, "\n", `\t`, "\t").Replace(b.String())
}

// items returns the words that xargs or read gets from a stream. If they cannot be known, name is shown in their place.
func items(in *Stream, name string) []Word {
	switch {
	case in == nil:
		return []Word{unknown(name, nil)}
	case !in.Known || len(in.Text) > 1<<14 || strings.ContainsAny(in.Text, "$`"):
		return []Word{unknown(name, in.From)}
	}
	return split(Word{Text: in.Text})
}
