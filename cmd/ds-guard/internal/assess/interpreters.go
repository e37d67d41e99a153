package assess

import (
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/pkg/shell"
)

// The functions of scripting languages that matter, by the last part of their name or the whole.
var (
	treeRemovers = []string{
		"rmtree", "removedirs", "rmSync", "rmdirSync", "removeSync", "emptyDirSync", "rimraf", "rimrafSync", "rm_rf",
		"rm_r", "remove_tree", "remove_dir", "remove_entry", "fs.rm", "fs.promises.rm", "promises.rm", "Deno.remove",
	}
	fileRemovers = []string{"os.remove", "unlink", "unlinkSync", "File.delete", "FileUtils.rm", "rm_f", "os.truncate"}
	starters     = []string{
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

func (a *assessor) interpreter(c *script.Command, name string) {
	inline, valued := list{"-e", "-E", "--eval", "-p", "--print"}, list{"-e", "-E", "--eval", "-p", "--print", "-r", "--require", "--import"}
	switch name {
	case "python":
		inline, valued = list{"-c"}, list{"-c", "-m", "-W", "-X"}
	case "php":
		inline, valued = list{"-r"}, list{"-r", "-d"}
	case "perl", "ruby":
		inline, valued = list{"-e", "-E"}, list{"-e", "-E", "-M", "-I", "-r"}
	}
	o := script.LeadingOptions(c.Args, valued...)
	code := script.Join(o.Values(inline...))
	if o.Has("-i") && slices.Contains([]string{"perl", "ruby"}, name) {
		for _, file := range o.Operands {
			a.write(c, file, amend)
		}
	}
	switch first := o.Operand(0); {
	case code != "":
		if (&script.Stream{From: o.Values(inline...)[0].From}).Downloaded() {
			a.report(Review, runsDownload)
		}
	case o.Has("-m"):
		for i, arg := range c.Args {
			if arg.Text == "-m" && i+1 < len(c.Args) && slices.Contains([]string{"twine", "alembic", "flask", "awscli"}, c.Args[i+1].Text) {
				c.Exec(c.Args[i+1:])
				break
			}
		}
	case name == "deno" && first == "eval":
		code = o.Operand(1)
	case named(first, "manage.py", "artisan", "console"):
		c.Exec(o.Operands)
	default:
		in := c.Input
		if first != "" && first != "-" {
			if in = c.Written(o.Operands[0]); o.Operands[0].From != nil {
				in = &script.Stream{From: o.Operands[0].From}
			}
			a.namedTask(c, first)
		}
		if in.Downloaded() {
			a.report(Review, runsDownload)
		} else if in != nil {
			code = in.Text
		}
	}
	for _, call := range calls(code) {
		a.inlineCall(c, call)
	}
}

func (a *assessor) awk(c *script.Command) {
	for _, call := range calls(script.LeadingOptions(c.Args, "-F", "-v", "-f").Operand(0)) {
		if call.name == "system" {
			a.inlineCall(c, call)
		}
	}
}

func (a *assessor) inlineCall(c *script.Command, k call) {
	is := func(names []string) bool { return slices.Contains(names, k.name) || slices.Contains(names, k.method()) }
	switch {
	case is(treeRemovers), is(fileRemovers):
		if target, ok := a.pathArgument(k); ok {
			a.remove(c, []script.Word{target}, is(treeRemovers))
		} else {
			a.report(Review, rule{"code.remove", "The inline program removes files that cannot be known in advance.", "list the files first, then name them"})
		}
	case is(starters):
		words := k.strings()
		if strings.Contains(k.arguments(), "[") {
			for i, word := range words {
				words[i] = shell.Quote(word)
			}
		} else {
			words = words[:min(len(words), 1)]
			// A string that ends in a space is the start of a command that the program completes.
			if len(words) == 1 && strings.HasSuffix(words[0], " ") {
				words = append(words, "${unknown}")
			}
		}
		c.Shell(strings.Join(words, " "))
	case is(dataDroppers):
		a.weigh(c, loss, emptiesDatabase)
	case is(databaseRunners):
		if texts := k.strings(); len(texts) > 0 && !strings.Contains(a.text, ":memory:") {
			a.sql(c, texts[0], "")
		}
	case is(fileWriters):
		texts := k.strings()
		reads := k.method() == "open" && (len(texts) < 2 || !strings.ContainsAny(texts[1][:min(1, len(texts[1]))], "wa")) ||
			k.method() == "Path" && !strings.Contains(k.rest[:min(len(k.rest), 200)], ").write_")
		if target, ok := a.pathArgument(k); ok && !reads {
			a.write(c, target, amend)
		}
	}
}

// pathArgument returns the file that a call's first argument names, when that is a string or the home directory.
func (a *assessor) pathArgument(k call) (script.Word, bool) {
	first, _, _ := strings.Cut(k.arguments(), ",")
	first = strings.TrimSpace(first)
	texts := k.strings()
	for _, spelling := range []string{"Path.home()", "homedir()", "Dir.home", "env.HOME", "['HOME']", `["HOME"]`, "$ENV{HOME}"} {
		if strings.HasSuffix(first, spelling) {
			return script.Word{Text: a.setting.Home}, true
		}
	}
	if len(texts) == 0 {
		return script.Word{Text: k.receiver}, first == "" && k.receiver != ""
	}
	if rest, home := strings.CutPrefix(texts[0], "~"); home && strings.Contains(first, "expand") {
		return script.Word{Text: a.setting.Home + rest}, true
	}
	return script.Word{Text: texts[0]}, len(first) == len(texts[0])+2 && !strings.ContainsAny(texts[0], "${")
}

// call is a name in a program, outside its strings and comments, that is given arguments.
type call struct {
	name string
	// rest is the text from the first argument on, and receiver the string that came just before, as in
	// Path("x").unlink().
	rest, receiver string
}

func (k call) method() string { return k.name[strings.LastIndexByte(k.name, '.')+1:] }

// maxArguments bounds the text that is read for one call, so that nested calls are not quadratic.
const maxArguments = 500

func (k call) arguments() string {
	text, depth := k.rest[:min(len(k.rest), maxArguments)], 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\'', '"', '`':
			_, n := quotedText(text[i:])
			i += n - 1
		case '(':
			depth++
		case ')', ';':
			if depth--; depth < 0 {
				return text[:i]
			}
		}
	}
	return text
}

// strings returns the string literals among the arguments.
func (k call) strings() []string {
	var texts []string
	for rest := k.arguments(); ; {
		at := strings.IndexAny(rest, "'\"`")
		if at < 0 {
			return texts
		}
		text, n := quotedText(rest[at:])
		texts, rest = append(texts, text), rest[at+n:]
	}
}

// quotedText returns the content and the length of the string literal that code starts with.
func quotedText(code string) (string, int) {
	quote := code[:1]
	if strings.HasPrefix(code, `"""`) || strings.HasPrefix(code, "'''") {
		quote = code[:3]
	}
	for i := len(quote); i < len(code); i++ {
		switch {
		case code[i] == '\\':
			i++
		case strings.HasPrefix(code[i:], quote):
			return code[len(quote):i], i + len(quote)
		case code[i] == '\n' && len(quote) == 1 && quote != "`":
			return code[1:i], i
		}
	}
	return code[len(quote):], len(code)
}

func calls(code string) []call {
	var found []call
	receiver := ""
	for i := 0; i < len(code); {
		switch ch := code[i]; {
		case ch == '\'' || ch == '"' || ch == '`':
			text, n := quotedText(code[i:])
			if i += n; strings.HasPrefix(code[i:], ").") {
				receiver = text
			}
		case ch == '#' || strings.HasPrefix(code[i:], "// "):
			comment, _, _ := strings.Cut(code[i:], "\n")
			i += len(comment)
		case isNameByte(ch):
			start := i
			for i < len(code) && isNameByte(code[i]) {
				i++
			}
			k := call{name: code[start:i], rest: strings.TrimLeft(code[i:], " ")}
			if ch == '.' {
				k.receiver = receiver
			}
			// Perl and Ruby need no parentheses.
			if receiver = ""; k.rest != "" && (strings.IndexByte(`("'`, k.rest[0]) >= 0 || k.name == "unlink") {
				k.rest = strings.TrimPrefix(k.rest, "(")
				found = append(found, k)
			}
		default:
			i++
		}
	}
	return found
}
