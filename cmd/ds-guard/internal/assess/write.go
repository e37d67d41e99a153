package assess

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/paths"
	"downshift/cmd/ds-guard/internal/assess/remote"
	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/cmd/ds-guard/internal/assess/worktree"
)

// writing says what becomes of a file's old content.
type writing int

const (
	amend   writing = iota // the file is edited or appended to
	replace                // its old content is gone
)

// write assesses a write to what a word names. A target that cannot be known is let through: unlike a removal,
// writing to a computed name is everyday work.
func (a *assessor) write(c *script.Command, w script.Word, how writing) {
	switch {
	case paths.IsDisk(w.Text):
		a.report.Deny(overwritesDisk)
	case c.Place == script.OtherHost && mattersOnOtherHost(w.Text, how):
		a.report.Weigh(c, report.Loss, report.Rule{
			Code:   "files.remote",
			Reason: "It overwrites " + report.Clip(w.Text, 200) + " on another machine.",
		})
	case !w.Unknown:
		files, _ := a.finder.Expand(c, w)
		for _, file := range files {
			a.writeFile(c, file, how)
		}
	case c.Name == "truncate" && how == replace && c.Place == script.Here:
		// Emptying a file is as good as removing it.
		if files, ok := a.listedBy(w.From, c, false); ok {
			a.removeFiles(files)
		} else if !paths.IsGenerated(w.Text) {
			a.unknownTarget(w)
		}
	}
}

// mattersOnOtherHost reports whether a write on another machine may lose something, going by the file's name.
func mattersOnOtherHost(name string, how writing) bool {
	if paths.InTempDir(name) || paths.WithinAny(name, "/dev") || paths.IsGenerated(name) {
		return false
	}
	return how == replace || paths.InSystemTree(name)
}

// writeFile assesses a write to a file of this machine.
func (a *assessor) writeFile(c *script.Command, file string, how writing) {
	if paths.WithinAny(file, "/dev", "/proc/self") || !a.report.MayLook(10) || a.guarded(file) {
		return
	}
	absent := file == c.Absent
	if resolved := paths.Physical(file); resolved != file {
		file = resolved
		if a.guarded(file) {
			return
		}
	}
	file = paths.FoldGitDir(file)
	if how == replace && !absent {
		a.collide(c, file)
	}
	absent = absent || a.earlier.MovedAway(file, c.Past)
	m := a.finder.Landmarks()
	if m.IsScratch(file) {
		return
	}
	info, err := os.Stat(file)
	hasContent := err == nil && info.Mode().IsRegular() && info.Size() > 0
	wipes := how == replace && hasContent && !absent
	inProject := paths.Within(file, m.Project)
	if inProject && !wipes {
		return
	}
	tree, inTree := worktree.Find(file)
	switch {
	case inTree && (inProject || tree.Root != m.Home):
		if wipes {
			a.overwrite(c, tree, file)
		}
	case inProject:
		if !paths.IsGenerated(paths.Relative(file, m.Project)) && !regenerates(c, file) && !a.isOwn(file) {
			a.report.Review(report.Rule{
				Code:   "files.overwrite",
				Reason: "It overwrites " + m.Show(file) + ", which is in no repository.",
				Safer:  "copy the file first",
			})
		}
	default:
		a.writeOutside(file, err == nil && !info.IsDir())
	}
}

// writeOutside assesses a write outside the project and any repository. A new file matters only where programs look
// for their settings.
func (a *assessor) writeOutside(file string, exists bool) {
	if paths.InSystemTree(file) || paths.WithinAny(file, "/var/log") {
		a.outside("writes to", file)
		return
	}
	if paths.IsOutput(file) {
		return
	}
	home := a.finder.Landmarks().Home
	isStartupFile := paths.Named(file, ".*rc", ".*profile", ".zshenv")
	amongKeys := paths.AnyPartNamed(paths.Relative(file, home), ".ssh", ".aws", ".gnupg", ".kube")
	switch {
	case exists && (isStartupFile || amongKeys || !a.isOwn(file)):
		a.outside("changes", file)
	case paths.Within(file, home) && (isStartupFile || amongKeys):
		a.outside("writes to", file)
	}
}

// overwrite assesses replacing the content of a file in a repository.
func (a *assessor) overwrite(c *script.Command, tree worktree.Tree, file string) {
	name := paths.Relative(file, tree.Root)
	if paths.Within(name, ".git") {
		if !paths.AnyPartNamed(name, "hooks", "info") {
			a.report.Review(report.Rule{
				Code:   "files.repository",
				Reason: "It overwrites " + filepath.ToSlash(name) + ", part of git's own records.",
			})
		}
		return
	}
	if paths.InCache(name) || paths.IsOutput(name) {
		return
	}
	lost := a.unsaved(tree, a.status(tree, true, file))
	if regenerates(c, file) {
		lost.untracked = nil
	}
	if !lost.empty() {
		a.report.Review(report.Rule{
			Code:   "files.overwrite",
			Reason: "It overwrites " + a.describe(lost) + ".",
			Safer:  "edit or append to the file, or copy it first",
		})
	}
}

// regenerates reports whether a program is saving its output over an earlier report.
func regenerates(c *script.Command, file string) bool {
	if !paths.IsReport(file) || slices.Contains(copiers, c.Name) {
		return false
	}
	return c.Name == "tee" || !mentions(c, file)
}

// copiers only write what they are given, or nothing, so they make no report. The empty name is a bare redirection.
var copiers = []string{"", ":", "true", "echo", "printf", "cat", "cp", "mv", "ln", "install", "truncate", "dd"}

// mentions reports whether an argument of the command names the file.
func mentions(c *script.Command, file string) bool {
	return slices.ContainsFunc(c.Args, func(arg script.Word) bool { return c.Path(arg) == file })
}

// download assesses the files that curl or wget is told to save.
func (a *assessor) download(c *script.Command) {
	var files []script.Word
	switch c.Name {
	case "curl":
		files = script.ParseOptions(c.Args, remote.RequestOptions...).Values("-o", "--output")
	case "wget":
		files = script.ParseOptions(c.Args, "-O", "--output-document").Values("-O", "--output-document")
	}
	for _, file := range files {
		a.write(c, file, replace)
	}
}

// emptyingSedScripts leave nothing of a file's text.
var emptyingSedScripts = []string{"d", "1,$d", "/.*/d", "s/.*//", "s/.*//g"}

// writer assesses the programs that write to files named in their arguments.
func (a *assessor) writer(c *script.Command, name string) {
	var files []script.Word
	how := replace
	switch name {
	case "tee", "sponge":
		o := script.ParseOptions(c.Args)
		files = o.Operands
		if o.Has("-a", "--append") || name == "sponge" {
			how = amend
		}
	case "truncate":
		o := script.ParseOptions(c.Args, "-s", "--size", "-r", "--reference")
		if size, _ := o.Value("-s", "--size"); strings.HasPrefix(size.Text, "+") {
			how = amend
		}
		files = o.Operands
	case "sed":
		o := script.ParseOptions(c.Args, "-e", "--expression", "-f", "--file")
		if !o.Has("-i", "--in-place") {
			return
		}
		files = o.Operands
		if !o.Has("-e", "--expression", "-f", "--file") {
			files = o.After(1)
		}
		if !slices.ContainsFunc(c.Args, func(arg script.Word) bool {
			return slices.Contains(emptyingSedScripts, arg.Text)
		}) {
			how = amend
		}
	case "yq":
		if o := script.ParseOptions(c.Args); o.Has("-i", "--inplace", "--in-place") {
			files, how = o.After(1), amend
		}
	case "dd":
		for _, arg := range c.Args {
			if file, ok := strings.CutPrefix(arg.Text, "of="); ok && arg.Unknown {
				a.unknownTarget(arg)
			} else if ok {
				files = append(files, script.Word{Text: strings.Replace(file, "~/", a.setting.Home+"/", 1)})
			}
		}
	case "tar", "zip":
		o := script.ParseOptions(c.Args, "-f", "--file", "-C")
		if o.Has("--remove-files") || name == "zip" && o.Has("-m", "--move") {
			a.remove(c, o.Operands, true)
		} else if name == "tar" {
			a.archive(c)
		}
	}
	for _, file := range files {
		a.write(c, file, how)
	}
}
