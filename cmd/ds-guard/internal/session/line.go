package session

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/paths"
	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/cmd/ds-guard/internal/assess/worktree"
)

// maxWrites bounds the files of one line that are followed.
const maxWrites = 200

// Line is what a shell line would do to files, as far as that can be known before it runs.
type Line struct {
	// Written lists the files that it writes to, and MadeExecutable those of a "chmod +x".
	Written, MadeExecutable []string
	// HasUnknownWord is set when the same text may act on something else the next time.
	HasUnknownWord bool
	// RunsGitElsewhere is set when a git command may be about another repository than that of the line's directory.
	RunsGitElsewhere bool

	writes []write
}

// TextsOf returns the texts that the line may leave in one of the Written files, or nil if they are not known.
func (l Line) TextsOf(path string) []string {
	for _, w := range l.writes {
		if w.path == path {
			return w.contents
		}
	}
	return nil
}

// ReadLine follows a shell line that starts in dir. It runs no part of it.
func (m *Memory) ReadLine(ctx context.Context, text, dir, home string) (line Line) {
	defer func() {
		if recover() != nil {
			m.movesOthersWork = true
			line = Line{HasUnknownWord: true}
		}
	}()
	r := &lineReader{ctx: ctx, memory: m, dir: dir, writes: map[string]write{}, foreign: map[string]bool{}}
	err := script.Walk(text, dir, home, r)
	r.finishRedirect()
	if err != nil {
		r.line.HasUnknownWord = true
	}
	for _, path := range r.line.Written {
		if err != nil || r.foreign[path] {
			continue
		}
		w := r.writes[path]
		// A text that was not foreseen may then be the user's.
		if m.movesOthersWork || r.restoresWork {
			w.open = false
		}
		r.line.writes = append(r.line.writes, w)
	}
	return r.line
}

// NoteLine notes what a line is about to make of its files.
func (m *Memory) NoteLine(l Line) { m.noteWrites(l.writes) }

// lineReader is the [script.Visitor] that fills in a Line.
type lineReader struct {
	ctx    context.Context
	memory *Memory
	dir    string
	line   Line
	writes map[string]write
	// foreign holds the files that get content which may be the user's.
	foreign map[string]bool
	// restoresWork is set when the line brings back changes that may be the user's, as "git stash pop" does.
	restoresWork bool
	// redirect finishes the latest redirection. The walker knows what that writes only after it has reported it.
	redirect func()
}

func (r *lineReader) finishRedirect() {
	if r.redirect != nil {
		r.redirect()
		r.redirect = nil
	}
}

// Wrapper implements [script.Visitor].
func (r *lineReader) Wrapper(*script.Command) {}

// Redirect implements [script.Visitor].
func (r *lineReader) Redirect(c *script.Command, file script.Word, appends bool) {
	r.finishRedirect()
	r.redirect = func() { r.print(pathOf(c, file), c.Written(file), appends) }
}

// Command implements [script.Visitor].
func (r *lineReader) Command(c *script.Command) {
	r.finishRedirect()
	o := script.ParseOptions(c.Args)
	if slices.ContainsFunc(c.Args, func(arg script.Word) bool { return arg.Unknown }) {
		r.line.HasUnknownWord = true
	}
	switch c.Name {
	case "tee":
		for _, file := range o.Operands {
			r.print(pathOf(c, file), c.Input, o.Has("-a", "--append"))
		}
	case "sed", "gsed", "perl":
		for _, file := range o.Operands {
			if path := pathOf(c, file); o.Has("-i", "--in-place") && paths.Exists(path) {
				r.write(write{path: path, open: true})
			}
		}
	case "cp", "gcp", "mv", "gmv":
		r.transfer(c, o, strings.HasSuffix(c.Name, "mv"))
	case "rsync":
		if o.Has("--remove-source-files") {
			r.memory.movesOthersWork = true
		}
	case "patch":
		r.restoresWork = true
	case "git":
		if slices.ContainsFunc(o.Operands, func(w script.Word) bool { return w.Text == "pop" || w.Text == "apply" }) {
			r.restoresWork = true
		}
		if c.Dir != r.dir || c.Place != script.Here || o.Has("-C", "--git-dir") {
			r.line.RunsGitElsewhere = true
		}
		if o.Operand(0) == "mv" {
			r.transfer(c, script.ParseOptions(c.Args[1:]), true)
		}
	case "chmod":
		if slices.Contains([]string{"+x", "u+x", "a+x", "ug+x", "755", "0755", "700", "0700"}, o.Operand(0)) {
			for _, file := range o.After(1) {
				r.line.MadeExecutable = append(r.line.MadeExecutable, pathOf(c, file))
			}
		}
	}
}

// pathOf returns the one file of this machine that a word names, or "".
func pathOf(c *script.Command, w script.Word) string {
	path := c.Path(w)
	if path == "" || w.Pattern != "" || c.Place != script.Here || paths.WithinAny(path, "/dev", "/proc") {
		return ""
	}
	return paths.Physical(path)
}

func (r *lineReader) write(w write) {
	if _, seen := r.writes[w.path]; !seen {
		if w.path == "" || len(r.writes) >= maxWrites {
			return
		}
		r.line.Written = append(r.line.Written, w.path)
	}
	r.writes[w.path] = w
}

// contents returns the texts that a file may have at this point of the line.
func (r *lineReader) contents(path string) []string {
	if w, ok := r.writes[path]; ok {
		return w.contents
	}
	if content, ok := read(path); ok {
		return []string{content}
	}
	return nil
}

// print follows output into a file. The output is nil if nothing is known of it.
func (r *lineReader) print(path string, output *script.Stream, appends bool) {
	const maxGuesses = 16
	w := write{path: path, open: true}
	if output != nil && output.Known {
		// A substitution stays in the text as it was written. One that reads a file may copy the user's work.
		w.open = !strings.Contains(output.Text, "$(cat ") && !strings.Contains(output.Text, "$(<")
		starts := []string{""}
		if appends {
			starts = r.contents(path)
		}
		// The walker does not say whether a text ends in a newline. It nearly always does.
		for _, end := range []string{"\n", ""} {
			for _, start := range starts[:min(len(starts), maxGuesses)] {
				w.contents = append(w.contents, start+strings.TrimSuffix(output.Text, "\n")+end)
			}
		}
	} else if mayBeBackup(output) {
		r.foreign[path] = true
	}
	r.write(w)
}

// mayBeBackup reports whether output is a copy of something, which may later be the only one.
func mayBeBackup(output *script.Stream) bool {
	if output == nil || output.From == nil {
		return output != nil && output.File != ""
	}
	c := output.From
	copies := slices.Contains([]string{"cat", "git", "diff", "tar", "gzip", "xz", "zstd", "base64"}, c.Name)
	if copies || strings.Contains(c.String(), "dump") || mayBeBackup(c.Input) {
		return true
	}
	mayBeFile := func(arg script.Word) bool { return arg.Unknown || arg.Pattern != "" || paths.Exists(c.Path(arg)) }
	return slices.Contains(filters, c.Name) && slices.ContainsFunc(c.Args, mayBeFile)
}

// filters are the programs that print the files they are given, in part or in another form.
var filters = []string{
	"awk", "cut", "egrep", "gawk", "grep", "gsed", "head", "iconv", "jq", "paste", "perl", "rg", "sed", "sort", "tac", "tail", "uniq", "yq",
}

// transfer follows cp and mv.
func (r *lineReader) transfer(c *script.Command, o script.Options, moves bool) {
	if len(o.Operands) < 2 || o.Has("-t", "--target-directory") {
		r.memory.movesOthersWork = r.memory.movesOthersWork || moves
		return
	}
	last := len(o.Operands) - 1
	target := pathOf(c, o.Operands[last])
	into := paths.IsDir(target) || last > 1 || strings.HasSuffix(o.Operands[last].Text, "/")
	for _, word := range o.Operands[:last] {
		source := pathOf(c, word)
		to := target
		if into {
			to = filepath.Join(target, filepath.Base(source))
		}
		followed := source != "" && target != "" && r.carry(source, to)
		if moves && !followed {
			r.memory.movesOthersWork = true
		}
	}
}

// carry follows a file or a folder to a new path, and reports whether all of it is the agent's own or committed. A copy
// of the user's unsaved work is never the agent's own, because it may come to be the only one.
func (r *lineReader) carry(source, target string) bool {
	files := filesAt(source)
	if len(files) == 0 || len(files) > maxWrites {
		r.foreign[target] = true
		return false
	}
	isFree := r.freeFiles(source)
	all := true
	for _, file := range files {
		to := target + strings.TrimPrefix(file, source)
		earlier, written := r.writes[file]
		content, _ := read(file)
		isNew := written && content == ""
		if r.foreign[file] || !isNew && !isFree(file) {
			r.foreign[to] = true
			all = false
		}
		r.write(write{path: to, contents: r.contents(file), open: earlier.open})
	}
	return all
}

// filesAt lists the files in a folder, up to one more than are followed. Any other path is returned as it is.
func filesAt(path string) []string {
	if !paths.IsDir(path) {
		return []string{path}
	}
	var files []string
	_ = filepath.WalkDir(path, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			files = append(files, file)
		}
		if len(files) > maxWrites {
			return filepath.SkipAll
		}
		return nil
	})
	return files
}

// freeFiles returns a test for the files at or below source that hold nothing unsaved of the user's. It asks git at
// most once.
func (r *lineReader) freeFiles(source string) func(file string) bool {
	var unsaved []worktree.Entry
	asked, answered := false, false
	return func(file string) bool {
		if r.memory.owns(file, nil) {
			return true
		}
		if tree, ok := worktree.Find(source); ok && !asked && paths.Exists(source) {
			entries, err := tree.Status(r.ctx, true, source)
			unsaved = entries
			answered = err == nil
		}
		asked = true
		return answered && !slices.ContainsFunc(unsaved, func(e worktree.Entry) bool { return paths.Within(file, e.Path) })
	}
}
