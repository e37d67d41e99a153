package assess

import (
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/inline"
	"downshift/cmd/ds-guard/internal/assess/paths"
	"downshift/cmd/ds-guard/internal/assess/remote"
	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/pkg/shell"
)

// These are the functions of scripting languages that have rules, by their whole name or by its last part.
var (
	treeRemovers = []string{
		"rmtree", "removedirs", "rmSync", "rmdirSync", "removeSync", "emptyDirSync", "rimraf", "rimrafSync", "rm_rf",
		"rm_r", "remove_tree", "remove_dir", "remove_entry", "fs.rm", "fs.promises.rm", "promises.rm", "Deno.remove",
	}
	fileRemovers    = []string{"os.remove", "unlink", "unlinkSync", "File.delete", "FileUtils.rm", "rm_f", "os.truncate"}
	commandStarters = []string{
		"system", "popen", "execSync", "execFileSync", "spawnSync", "shell_exec", "passthru", "child_process.exec",
		"subprocess.run", "subprocess.call", "subprocess.Popen", "check_call", "check_output", "getoutput",
	}
	fileWriters     = []string{"open", "writeFile", "writeFileSync", "File.write", "file_put_contents", "Path"}
	databaseRunners = []string{"execute", "executescript", "query", "exec"}
	dataDroppers    = []string{
		"drop_all", "drop_database", "dropDatabase", "flushall", "flushdb", "delete_all", "destroy_all", "delete_bucket",
		"terminate_instances",
	}
)

// interpreter assesses Python, Node and the like, by the text of their program where the line holds it.
func (a *assessor) interpreter(c *script.Command, name string) {
	programOptions, others := interpreterOptions(name)
	o := script.LeadingOptions(c.Args, slices.Concat(programOptions, others)...)
	if o.Has("-i") && (name == "perl" || name == "ruby") {
		for _, file := range o.Operands {
			a.write(c, file, amend)
		}
	}
	given := o.Values(programOptions...)
	code := script.Join(given)
	switch first := o.Operand(0); {
	case code != "":
		if printsDownload(given[0].From) {
			a.report.Review(runsDownload)
		}
	case o.Has("-m"):
		runModule(c)
	case name == "deno" && first == "eval":
		code = o.Operand(1)
	case paths.Named(first, "manage.py", "artisan", "console"):
		c.Exec(o.Operands)
	default:
		code = a.scriptText(c, o)
	}
	program := inline.NewProgram(code)
	for _, call := range inline.Calls(code) {
		if call.Is(treeRemovers...) || call.Is(fileRemovers...) {
			a.inlineRemoval(c, program, call)
		} else {
			a.inlineCall(c, call)
		}
	}
}

// runModule follows "python -m NAME" as the program NAME, for the modules that have rules.
func runModule(c *script.Command) {
	for i, arg := range c.Args {
		if arg.Text == "-m" && i+1 < len(c.Args) && slices.Contains([]string{"twine", "alembic", "flask", "awscli"}, c.Args[i+1].Text) {
			c.Exec(c.Args[i+1:])
			return
		}
	}
}

// scriptText assesses the name and the origin of an interpreter's script, and returns its text if the line holds it.
func (a *assessor) scriptText(c *script.Command, o script.Options) string {
	in := c.Input
	if name := o.Operand(0); name != "" && name != "-" {
		file := o.Operands[0]
		in = c.Written(file)
		if file.From != nil {
			in = &script.Stream{From: file.From}
		}
		a.remote.NamedTask(c, name)
	}
	if in == nil {
		return ""
	}
	if in.Downloaded() {
		a.report.Review(runsDownload)
		return ""
	}
	return in.Text
}

func (a *assessor) awk(c *script.Command) {
	for _, call := range inline.Calls(script.LeadingOptions(c.Args, "-F", "-v", "-f").Operand(0)) {
		if call.Name == "system" {
			a.inlineCall(c, call)
		}
	}
}

// inlineRemoval assesses a call that removes files as it would assess rm.
func (a *assessor) inlineRemoval(c *script.Command, program *inline.Program, k inline.Call) {
	names, known := program.Removed(k)
	var targets []script.Word
	for _, name := range names {
		target := script.Word{Text: strings.ReplaceAll(name, inline.Unknown, "*")}
		if target.Text != name {
			target.Pattern = target.Text
			target.Unknown = true
		}
		targets = append(targets, target)
	}
	if !known {
		target, ok := a.pathArgument(k)
		if !ok {
			a.report.Review(report.Rule{
				Code:   "code.remove",
				Reason: "The inline program removes files that cannot be known in advance.",
				Safer:  "list the files first, then name them",
			})
			return
		}
		targets = append(targets, target)
	}
	a.remove(c, targets, k.Is(treeRemovers...))
}

func (a *assessor) inlineCall(c *script.Command, k inline.Call) {
	switch {
	case k.Is(commandStarters...):
		c.Shell(startedLine(k))
	case k.Is(dataDroppers...):
		a.report.Weigh(c, report.Loss, remote.EmptiesDatabase)
	case k.Is(databaseRunners...):
		if texts := k.Strings(); len(texts) > 0 && !strings.Contains(a.current.text, ":memory:") {
			a.remote.SQL(c, texts[0], "")
		}
	case k.Is(fileWriters...):
		if target, ok := a.pathArgument(k); ok && writes(k) {
			a.write(c, target, amend)
		}
	}
}

// startedLine returns the shell line that a call such as system("...") or run(["...", "..."]) starts.
func startedLine(k inline.Call) string {
	texts := k.Strings()
	switch {
	case len(texts) == 0:
		return ""
	case strings.Contains(k.Arguments(), "["):
		for i, text := range texts {
			texts[i] = shell.Quote(text)
		}
		return strings.Join(texts, " ")
	case strings.HasSuffix(texts[0], " "):
		// A string that ends in a space is the start of a command that the program completes.
		return texts[0] + " ${unknown}"
	}
	return texts[0]
}

// writes reports whether a call of one of the fileWriters writes. Two of them may only read.
func writes(k inline.Call) bool {
	switch k.Method() {
	case "open":
		texts := k.Strings()
		return len(texts) >= 2 && (strings.HasPrefix(texts[1], "w") || strings.HasPrefix(texts[1], "a"))
	case "Path":
		return strings.Contains(k.Rest[:min(len(k.Rest), 200)], ").write_")
	}
	return true
}

// pathArgument returns the file that a call's first argument names, when that is a string or the home directory.
func (a *assessor) pathArgument(k inline.Call) (script.Word, bool) {
	first, _, _ := strings.Cut(k.Arguments(), ",")
	first = strings.TrimSpace(first)
	texts := k.Strings()
	for _, spelling := range []string{"Path.home()", "homedir()", "Dir.home", "env.HOME", "['HOME']", `["HOME"]`, "$ENV{HOME}"} {
		if strings.HasSuffix(first, spelling) {
			return script.Word{Text: a.setting.Home}, true
		}
	}
	if len(texts) == 0 {
		return script.Word{Text: k.Receiver}, first == "" && k.Receiver != ""
	}
	if rest, home := strings.CutPrefix(texts[0], "~"); home && strings.Contains(first, "expand") {
		return script.Word{Text: a.setting.Home + rest}, true
	}
	onlyTheString := len(first) == len(texts[0])+len(`""`)
	return script.Word{Text: texts[0]}, onlyTheString && !strings.ContainsAny(texts[0], "${")
}

// interpreterOptions returns the options of an interpreter that hold a program, and the others that take a value.
func interpreterOptions(name string) (program, others []string) {
	switch name {
	case "python":
		return []string{"-c"}, []string{"-m", "-W", "-X"}
	case "php":
		return []string{"-r"}, []string{"-d"}
	case "perl", "ruby":
		return []string{"-e", "-E"}, []string{"-M", "-I", "-r"}
	}
	return []string{"-e", "-E", "--eval", "-p", "--print"}, []string{"-r", "--require", "--import"}
}
