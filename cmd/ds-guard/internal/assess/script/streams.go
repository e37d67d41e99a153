package script

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"downshift/cmd/ds-guard/internal/assess/worktree"
)

// freshName stands for the name that mktemp would choose.
const freshName = "tmp.XXXXXXXXXX"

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
		return &Stream{Text: w.single(r.Word, sc).Text, Known: true}
	case syntax.RdrIn:
		return w.contentOf(w.single(r.Word, sc), sc)
	}
	return nil
}

// contentOf returns what reading a file, or a process substitution, would give.
func (w *walker) contentOf(file Word, sc *scope) *Stream {
	if file.From != nil && strings.HasPrefix(file.Text, "<(") {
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

func (w *walker) redirectOutput(r *syntax.Redirect, out *Stream, sc *scope) {
	switch r.Op {
	case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll, syntax.DplOut:
	default:
		return
	}
	for _, file := range sc.fill(w.fields(r.Word, sc)) {
		if file.Text == "/dev/null" || r.Op == syntax.DplOut && strings.Trim(file.Text, "0123456789-") == "" {
			continue
		}
		c := w.command(nil, sc)
		if out != nil && out.From != nil {
			c.Name, c.Args, c.Input = out.From.Name, out.From.Args, out.From.Input
		}
		w.visitor.Redirect(c, file, r.Op == syntax.AppOut || r.Op == syntax.AppAll)
		if r.N == nil || r.N.Value == "1" {
			w.remember(sc.path(file), out)
		}
	}
}

// output returns what a command prints, for the few commands where that can be known.
func (w *walker) output(c *Command) *Stream {
	known := func(text string) *Stream { return &Stream{Text: text, Known: text != "", From: c} }
	switch c.Name {
	case "echo":
		return known(strings.ReplaceAll(Join(LeadingOptions(c.Args).Operands), `\n`, "\n"))
	case "printf":
		return known(formatted(c.Args))
	case "cat", "tee":
		files, in := ParseOptions(c.Args).Operands, c.Input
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
		if in != nil && in.Downloaded() {
			return in
		}
		if in != nil {
			return &Stream{Text: in.Text, Known: in.Known, File: in.File, Path: in.Path, From: c}
		}
	case "curl", "wget":
		w.rememberDownload(c)
	case "pwd":
		return known(c.Dir)
	case "whoami":
		if user, ok := w.lookup("USER", &c.scope); ok {
			return known(Join(user))
		}
	case "mktemp":
		return known(filepath.Join(os.TempDir(), freshName))
	case "which", "command":
		if names := ParseOptions(c.Args).Operands; len(names) == 1 && !names[0].Unknown {
			return known("/usr/bin/" + names[0].Text)
		}
	case "dirname", "basename", "realpath", "readlink":
		if files := ParseOptions(c.Args).Operands; len(files) == 1 && files[0].Pattern == "" {
			switch c.Name {
			case "dirname":
				return known(path.Dir(strings.TrimSuffix(files[0].Text, "/")))
			case "basename":
				return known(path.Base(files[0].Text))
			}
			if resolved, err := filepath.EvalSymlinks(c.Path(files[0])); err == nil && filepath.IsAbs(resolved) {
				return known(resolved)
			}
			return known(c.Path(files[0]))
		}
	case "git":
		switch Join(c.Args) {
		case "rev-parse --show-toplevel":
			tree, _ := worktree.Find(c.Dir)
			return known(tree.Root)
		case "branch --show-current", "rev-parse --abbrev-ref HEAD", "symbolic-ref --short HEAD":
			if tree, ok := worktree.Find(c.Dir); ok {
				return known(tree.Branch())
			}
		}
	}
	return &Stream{From: c}
}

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
	format, values := args[0].Text, args[1:]
	for len(values) > 0 {
		before, after, ok := strings.Cut(format, "%s")
		if !ok {
			break
		}
		b.WriteString(before + values[0].Text)
		format, values = after, values[1:]
	}
	b.WriteString(format)
	for _, value := range values {
		b.WriteString(value.Text + "\n")
	}
	return strings.NewReplacer(`\n`, "\n", `\0`, "\n", `\t`, "\t").Replace(b.String())
}

// items returns the words that a reader of the stream would get; name is how to show them when they are unknown.
func items(in *Stream, name string) []Word {
	switch {
	case in == nil:
		return []Word{unknown(name, nil)}
	case !in.Known || len(in.Text) > 1<<14 || strings.ContainsAny(in.Text, "$`"):
		return []Word{unknown(name, in.From)}
	}
	return split(Word{Text: in.Text})
}
