package windows

import (
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/lazy"
)

// aliases gives the cmdlet for each of PowerShell's short names that matters here.
var aliases = map[string]string{
	"rm": "remove-item", "ri": "remove-item", "del": "remove-item", "erase": "remove-item", "rd": "remove-item", "rmdir": "remove-item",
	"ls": "get-childitem", "dir": "get-childitem", "gci": "get-childitem", "gi": "get-item", "rvpa": "resolve-path",
	"cd": "set-location", "chdir": "set-location", "sl": "set-location", "pushd": "push-location", "popd": "pop-location",
	"pwd": "get-location", "gl": "get-location", "mv": "move-item", "move": "move-item", "mi": "move-item",
	"cp": "copy-item", "copy": "copy-item", "cpi": "copy-item", "ni": "new-item", "md": "mkdir",
	"cat": "get-content", "gc": "get-content", "type": "get-content", "sc": "set-content", "ac": "add-content",
	"clc": "clear-content", "tee": "tee-object", "echo": "write-output", "write": "write-output",
	"%": "foreach-object", "foreach": "foreach-object", "?": "where-object", "where": "where-object",
	"select": "select-object", "sort": "sort-object", "iex": "invoke-expression", "iwr": "invoke-webrequest",
	"irm": "invoke-restmethod", "start": "start-process", "saps": "start-process", "ren": "rename-item", "rni": "rename-item",
}

// equivalents are the cmdlets that are judged as a program with the same arguments.
var equivalents = map[string]string{
	"pop-location": "popd", "get-location": "pwd", "new-temporaryfile": "mktemp", "stop-computer": "shutdown",
	"restart-computer": "reboot", "stop-service": "systemctl stop", "get-command": "which",
	"new-guid": "echo " + randomName, "get-random": "echo " + randomName,
}

// sessionNouns name what lasts only as long as the session.
var sessionNouns = []string{
	"variable", "module", "job", "alias", "event", "psdrive", "pssession", "psbreakpoint", "typedata", "cimsession",
}

// parameters are those that matter or take a value. A short form means the first that it starts.
var parameters = []string{
	"path", "recurse", "force", "literalpath", "lp", "pspath", "filter", "filepath", "file", "include", "exclude", "whatif", "wi",
	"destination", "directory", "depth", "value", "append", "argumentlist", "args", "attributes", "noclobber", "name", "newname",
	"itemtype", "type", "inputobject", "encoding", "erroraction", "ea", "errorvariable", "ev", "warningaction", "wa",
	"outfile", "outvariable", "progressaction", "childpath", "credential", "stream", "width", "uri", "method", "headers", "body",
	"contenttype", "workingdirectory", "verb", "windowstyle", "variable", "totalcount", "tail", "query", "pathtype",
}

// switches are the parameters that take no value.
var switches = []string{"recurse", "force", "file", "directory", "whatif", "wi", "append", "noclobber"}

// arguments are what a cmdlet is given.
type arguments struct {
	named      map[string][]word
	positional [][]word
}

var (
	parameterName = lazy.Regexp(`^--?([A-Za-z]+)(:?)`)
	// posixFlags are those of rm -rf, which is the system's own rm where PowerShell runs outside Windows.
	posixFlags = lazy.Regexp(`^(?:[fv]*r[fv]*|recursive)$`)
	// notAFile matches the drives that hold a session's own variables and functions.
	notAFile = lazy.Regexp(`(?i)^(env|variable|function|alias):`)
)

// bind sorts the arguments of a cmdlet.
func (t *translator) bind(tokens []token) arguments {
	a := arguments{named: map[string][]word{}}
	waiting, last := "", ""
	for i, tok := range tokens {
		if tok.kind == operator || tok.keyword() == "--" {
			continue
		}
		if match := parameterName().FindStringSubmatch(tok.first().text); match != nil && tok.first().kind == bare {
			waiting = a.parameter(strings.ToLower(match[1]))
			if match[2] == "" {
				if slices.Contains(switches, waiting) {
					waiting = ""
				}
				continue
			}
			// The value follows a colon. That of a parameter which does not matter is kept apart from the positional ones.
			if waiting == "" {
				waiting = "other"
			}
			tok.inner = slices.Clone(tok.inner)
			tok.inner[0].text = tok.inner[0].text[len(match[0]):]
			if len(tok.inner) == 1 && tok.inner[0].text == "" {
				continue
			}
		}
		continuesList := i > 0 && tokens[i-1].is(",")
		if !continuesList {
			last = waiting
		}
		waiting = ""
		switch n := len(a.positional); {
		case last != "":
			a.named[last] = append(a.named[last], t.values(tok)...)
		case continuesList && n > 0:
			a.positional[n-1] = append(a.positional[n-1], t.values(tok)...)
		default:
			a.positional = append(a.positional, t.values(tok))
		}
	}
	return a
}

// parameter records that a parameter is given, and returns its full name, or "".
func (a *arguments) parameter(given string) string {
	if posixFlags().MatchString(given) {
		given = "recurse"
	}
	name := fullName(given, parameters)
	if _, seen := a.named[name]; !seen {
		a.named[name] = nil
	}
	return name
}

// has reports whether a switch is on.
func (a *arguments) has(name string) bool {
	values, given := a.named[name]
	return given && (len(values) == 0 || values[0].text() != "false")
}

// take returns the values of the first of the parameters that is given, or else uses up the next positional argument.
func (a *arguments) take(names ...string) []word {
	for _, name := range names {
		if values := a.named[name]; values != nil {
			return values
		}
	}
	if len(a.positional) == 0 {
		return nil
	}
	values := a.positional[0]
	a.positional = a.positional[1:]
	return values
}

// paths returns the files that a cmdlet acts on, which come from the pipeline unless a parameter names them.
func (a *arguments) paths(in flow) []word {
	var literal []word
	for _, w := range slices.Concat(a.named["literalpath"], a.named["lp"], a.named["pspath"]) {
		literal = append(literal, word{{bash: w.literalPath()}})
	}
	switch {
	case literal != nil:
		return literal
	case !in.isEmpty() && a.named["path"] == nil:
		return in.items()
	}
	return a.take("path", "filepath")
}

// search returns the listing of the roots that -Filter, -Include, -Exclude and the like describe.
func (a *arguments) search(roots []word) *listing {
	l := &listing{recursive: a.has("recurse") || a.has("depth")}
	for _, root := range roots {
		l.addRoot(root.path())
	}
	if roots == nil {
		l.addRoot(".")
	}
	l.names = append(l.names, spell(slices.Concat(a.named["include"], a.take("filter")), word.path)...)
	l.names = slices.DeleteFunc(l.names, func(name string) bool { return name == "*" })
	for _, name := range a.named["exclude"] {
		l.tests = append(l.tests, "! -iname "+name.path())
	}
	if a.has("file") {
		l.tests = append(l.tests, "-type f")
	} else if a.has("directory") {
		l.tests = append(l.tests, "-type d")
	}
	return l
}

// call translates a command, which is given what the pipeline has made so far.
func (t *translator) call(tokens []token, in flow) flow {
	program := t.values(tokens[0])[0]
	name := strings.ToLower(program.text())
	name = name[strings.LastIndexByte(name, '\\')+1:]
	if full, ok := aliases[name]; ok {
		name = full
	}
	args := tokens[1:]
	switch name {
	case "foreach-object":
		return t.forEach(args, in)
	case "where-object", "select-object", "sort-object":
		return t.filter(name, args, in)
	}
	if cmdlet, ok := cmdlets[name]; ok {
		a := t.bind(args)
		if t.dryRun || a.has("whatif") || a.has("wi") {
			return in
		}
		return cmdlet(t, &a, in)
	}
	var words []word
	for _, arg := range args {
		if !arg.is(",", "&") && arg.keyword() != "--%" {
			words = append(words, t.values(arg)...)
		}
	}
	if equivalent, ok := equivalents[name]; ok {
		return flow{code: command(equivalent, spell(words, word.argument)...)}
	}
	// Any other Remove- cmdlet takes away something that no rule can look at, such as a user or a cloud's resource.
	if noun, ok := strings.CutPrefix(name, "remove-"); ok && !slices.Contains(sessionNouns, noun) {
		if t.dryRun || slices.ContainsFunc(args, func(arg token) bool { return arg.keyword() == "-whatif" }) {
			return flow{}
		}
		words = slices.Insert(words, 0, word{{text: "delete"}})
	}
	return in.into(native(program, words))
}

func (t *translator) forEach(args []token, in flow) flow {
	var body []string
	for _, arg := range args {
		if arg.kind == block {
			body = append(body, t.statements(arg.inner))
		} else if arg.keyword() == "delete" {
			body = append(body, removal(false, `"$PSItem"`))
		}
	}
	if body == nil {
		return in
	}
	return flow{code: loop("PSItem", in, strings.Join(body, "\n"))}
}

// filter translates a cmdlet that passes on some of what it is given.
func (t *translator) filter(name string, args []token, in flow) flow {
	if in.files == nil || name == "sort-object" {
		return in
	}
	if len(args) == 1 && args[0].kind == block {
		args = args[0].inner
	}
	if names := t.namesIn(args); names != nil && in.files.names == nil {
		in.files.names = names
	} else {
		in.files.filtered = true
	}
	return in
}

// namesIn returns the patterns of a condition such as "$_.Name -eq 'bin' -or $_.Name -like '*.tmp'", or nil for any other.
func (t *translator) namesIn(condition []token) (names []string) {
	for len(condition) >= 3 && condition[0].kind == compound {
		property := strings.ToLower(condition[0].inner[len(condition[0].inner)-1].text)
		comparesName := slices.Contains([]string{"-eq", "-like", "-in", "-match"}, condition[1].keyword())
		if !comparesName || property != "name" && property != "extension" {
			return nil
		}
		end := slices.IndexFunc(condition, func(tok token) bool { return tok.keyword() == "-or" })
		if end < 2 {
			end = len(condition)
		}
		values := t.expression(condition[2:end]).values
		if condition[1].keyword() == "-match" {
			values = wildcardsFor(values)
		}
		if values == nil {
			return nil
		}
		for _, name := range spell(values, word.path) {
			if property == "extension" {
				name = "*" + name
			}
			names = append(names, name)
		}
		if end == len(condition) {
			return names
		}
		condition = condition[end+1:]
	}
	return nil
}

// plainAlternatives matches a regular expression that only lists texts, such as ^(bin|obj)$ or \.(log|tmp)$.
var plainAlternatives = lazy.Regexp(`^(\^?)(\\\.)?(?:\(([\w|-]+)\)|([\w-]+))(\$?)$`)

// wildcardsFor returns the wildcard patterns that match what a regular expression does, or nil if it is not that simple.
func wildcardsFor(expression []word) (patterns []word) {
	if len(expression) != 1 || len(expression[0]) != 1 {
		return nil
	}
	match := plainAlternatives().FindStringSubmatch(expression[0].text())
	if match == nil {
		return nil
	}
	for text := range strings.SplitSeq(match[3]+match[4], "|") {
		text = strings.TrimPrefix(match[2], `\`) + text
		if match[1] == "" {
			text = "*" + text
		}
		if match[5] == "" {
			text += "*"
		}
		patterns = append(patterns, word{{text: text}})
	}
	return patterns
}

// A cmdlet translates one of PowerShell's own commands.
type cmdlet func(t *translator, a *arguments, in flow) flow

var cmdlets = map[string]cmdlet{
	"remove-item":       removeItem,
	"get-childitem":     func(_ *translator, a *arguments, in flow) flow { return flow{files: a.search(a.paths(in))} },
	"get-item":          samePaths,
	"resolve-path":      samePaths,
	"convert-path":      samePaths,
	"join-path":         joinPaths,
	"write-output":      func(_ *translator, a *arguments, _ flow) flow { return flow{values: slices.Concat(a.positional...)} },
	"set-location":      onPaths("cd"),
	"push-location":     onPaths("pushd"),
	"mkdir":             onPaths("mkdir"),
	"test-path":         onPaths("test -e"),
	"clear-content":     onPaths("truncate -s 0 --"),
	"get-content":       getContent,
	"set-content":       writeContent(false),
	"out-file":          writeContent(false),
	"tee-object":        writeContent(false),
	"export-csv":        writeContent(false),
	"add-content":       writeContent(true),
	"new-item":          newItem,
	"copy-item":         transfer("cp"),
	"move-item":         transfer("mv"),
	"rename-item":       renameItem,
	"invoke-expression": invokeExpression,
	"invoke-webrequest": request,
	"invoke-restmethod": request,
	"invoke-sqlcmd":     query,
	"start-process":     startProcess,
	"format-volume":     wipeDisk,
	"clear-disk":        wipeDisk,
	"remove-partition":  wipeDisk,
}

func removeItem(_ *translator, a *arguments, in flow) flow {
	targets := a.paths(in)
	if a.has("include") || a.has("filter") || a.has("exclude") {
		targets = flow{files: a.search(targets)}.items()
	}
	targets = slices.Concat(targets, slices.Concat(a.positional...))
	if len(targets) == 0 {
		targets = in.items()
	}
	targets = slices.DeleteFunc(targets, func(w word) bool { return notAFile().MatchString(w.text()) })
	for i, target := range targets {
		// A key of the registry is no file that could be looked at.
		if text := strings.ToUpper(target.text()); strings.HasPrefix(text, "HK") && strings.Contains(text, ":") {
			targets[i] = word{variable("registry")}
		}
	}
	return flow{code: removal(a.has("recurse"), spell(targets, word.path)...)}
}

func samePaths(_ *translator, a *arguments, in flow) flow { return flow{values: a.paths(in)} }

func joinPaths(_ *translator, a *arguments, in flow) flow {
	parents := a.paths(in)
	children := slices.Concat(a.named["childpath"], slices.Concat(a.positional...))
	var out flow
	for _, parent := range parents[:min(len(parents), 256)] {
		out.values = append(out.values, joinPath(slices.Concat([]word{parent}, children)))
	}
	return out
}

// onPaths returns a cmdlet that hands its paths to a Bash command.
func onPaths(start string) cmdlet {
	return func(_ *translator, a *arguments, in flow) flow {
		return flow{code: command(start, spell(a.paths(in), word.path)...)}
	}
}

func getContent(t *translator, a *arguments, in flow) flow {
	files := spell(a.paths(in), word.path)
	for _, file := range files {
		t.read[sameFile(file)] = true
	}
	return flow{code: command("cat", files...)}
}

func writeContent(appends bool) cmdlet {
	return func(t *translator, a *arguments, in flow) flow {
		files := a.paths(flow{})
		if values := a.take("value", "inputobject"); values != nil {
			in = flow{values: values}
		}
		return t.write(in, files, appends || a.has("append") || a.has("noclobber"))
	}
}

// newItem empties a file that exists only with -Force.
func newItem(t *translator, a *arguments, _ flow) flow {
	files := a.paths(flow{})
	if name := a.named["name"]; name != nil {
		files = []word{joinPath(slices.Concat(files, name))}
	}
	if kind := slices.Concat(a.named["itemtype"], a.named["type"]); kind != nil && strings.HasPrefix(strings.ToLower(kind[0].text()), "d") {
		return flow{code: command("mkdir", spell(files, word.path)...)}
	}
	return t.write(flow{values: a.named["value"]}, files, !a.has("force"))
}

// transfer returns Copy-Item or Move-Item. The first always replaces a file, and the second only with -Force.
func transfer(program string) cmdlet {
	return func(_ *translator, a *arguments, in flow) flow {
		start := program
		if program == "mv" && !a.has("force") {
			start += " -n"
		}
		if a.has("recurse") {
			start += " -r"
		}
		sources := a.paths(in)
		target := a.take("destination")
		if target == nil {
			target = []word{{{text: "."}}}
		}
		return flow{code: command(start+" --", spell(slices.Concat(sources, target), word.path)...)}
	}
}

func renameItem(_ *translator, a *arguments, in flow) flow {
	files := a.paths(in)
	name := a.take("newname")
	if len(files) != 1 || len(name) != 1 {
		return flow{}
	}
	return flow{code: command("mv -n --", files[0].path(), joinPath([]word{files[0], {{text: ".."}}, name[0]}).path())}
}

func invokeExpression(_ *translator, a *arguments, in flow) flow {
	if text := a.take(); text != nil {
		return flow{code: "pwsh -Command " + text[0].join(quote)}
	}
	return in.into("pwsh")
}

func request(_ *translator, a *arguments, _ flow) flow {
	args := spell(a.take("uri"), word.argument)
	for _, method := range a.named["method"] {
		args = append(args, "-X", quote(strings.ToUpper(method.text())))
	}
	for _, file := range a.named["outfile"] {
		args = append(args, "-o", file.path())
	}
	return flow{code: command("curl", args...)}
}

func query(_ *translator, a *arguments, _ flow) flow {
	return flow{code: command("sqlcmd -Q", spell(slices.Concat(a.take("query"), slices.Concat(a.positional...)), word.argument)...)}
}

// startProcess joins the list of arguments with spaces, as PowerShell does, so they are split again as cmd would split them.
func startProcess(_ *translator, a *arguments, _ flow) flow {
	program := a.take("filepath", "path")
	if program == nil || program[0].text() == "" {
		return flow{}
	}
	line := word{{text: `"` + programName(program[0].text()) + `"`}}
	for _, arg := range a.take("argumentlist", "args") {
		line = append(append(line, piece{text: " "}), arg...)
	}
	code := "cmd /c " + line.join(quote)
	if dir := a.named["workingdirectory"]; dir != nil {
		code = "(cd " + dir[0].path() + " && " + code + ")"
	}
	return flow{code: code}
}

func wipeDisk(*translator, *arguments, flow) flow { return flow{code: formatsDisk} }
