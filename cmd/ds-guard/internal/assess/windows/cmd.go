package windows

import (
	"cmp"
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/lazy"
)

// A cmdReader turns a line of cmd into Bash as it reads it.
type cmdReader struct {
	lexer
	commaSeparates bool
}

// fromCmd returns a line as Bash, and whether all of it could be read.
func fromCmd(text string) (string, bool) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	// A second pair of quotes around the whole line is dropped.
	if strings.HasPrefix(text, `""`) {
		text = strings.TrimSuffix(text[1:], `"`)
	}
	r := cmdReader{lexer: lexer{rest: text}}
	line := r.commands(false, false)
	return line, !r.failed
}

var (
	cmdOperator    = lazy.Regexp(`^(?:&&|\|\||[&|\n])`)
	cmdRedirection = lazy.Regexp(`^\d?(>>?|<)(&\d)?`)
	// cmdVariable matches %NAME%, !NAME!, a variable of a for loop, and one that the calling shell left unexpanded.
	cmdVariable = lazy.Regexp(`^(?:%(\w\w+)%|%(\w)%|!(\w+)!|\$\{?(\w+)\}?|%%?(?:~[a-z]*)?(\w))`)
	cmdSwitches = lazy.Regexp(`(?i)^(/+-?[a-z](:[-a-z]*)?)+$`)
)

// commands reads up to the end of the text, of the brackets that it is in, or of the line.
func (r *cmdReader) commands(inBrackets, oneLine bool) string {
	r.depth++
	defer func() { r.depth-- }()
	if r.depth > maxDepth {
		r.failed = true
		r.rest = ""
	}
	var b strings.Builder
	for {
		b.WriteString(cmp.Or(r.command(inBrackets), ":"))
		r.blanks()
		op := cmdOperator().FindString(r.rest)
		if op == "" || op == "\n" && oneLine {
			return b.String()
		}
		r.take(len(op))
		if op == "&" {
			op = "\n"
		}
		b.WriteString(" " + op + " ")
	}
}

func (r *cmdReader) blanks() { r.rest = strings.TrimLeft(r.rest, " \t") }

// skipWord skips a keyword in any letter case, and reports whether it was there.
func (r *cmdReader) skipWord(keyword string) bool {
	r.blanks()
	n := len(keyword)
	found := len(r.rest) > n && strings.EqualFold(r.rest[:n], keyword) && strings.ContainsAny(r.rest[n:n+1], " \t(")
	if found {
		r.take(n)
		r.blanks()
	}
	return found
}

func (r *cmdReader) command(inBrackets bool) string {
	r.rest = strings.TrimLeft(r.rest, " \t@")
	switch {
	case r.skipWord("rem") || r.skip("::"):
		comment, _, _ := strings.Cut(r.rest, "\n")
		r.take(len(comment))
		return ""
	case r.skipWord("if"):
		return r.condition(inBrackets)
	case r.skipWord("for"):
		return r.loop(inBrackets)
	case r.skip("("):
		body := r.commands(true, false)
		r.failed = !r.skip(")") || r.failed
		if r.skipWord("else") {
			body += "\n" + r.commands(inBrackets, true)
		}
		_, redirections := r.words(inBrackets)
		return "{ " + body + "\n}" + redirections
	}
	words, redirections := r.words(inBrackets)
	return cmp.Or(builtin(words), ":") + redirections
}

// condition reads the rest of an if, whose command is taken to run.
func (r *cmdReader) condition(inBrackets bool) string {
	r.skipWord("/i")
	test := "test"
	if r.skipWord("not") {
		test += " !"
	}
	switch {
	case r.skipWord("exist"):
		test += " -e " + r.word(false).path()
	case r.skipWord("defined") || r.skipWord("errorlevel"):
		r.word(false)
	case !strings.Contains(r.word(false).text(), "=="):
		// The comparison has spaces in it, so its sign and its right side follow.
		r.word(false)
		r.word(false)
	}
	return "if " + test + "\nthen " + r.commands(inBrackets, true) + "\nfi"
}

// loop reads the rest of a for, such as "for /d /r . %d in (bin obj) do ...".
func (r *cmdReader) loop(inBrackets bool) string {
	var header []word
	for r.rest != "" && len(header) < 8 && !r.skipWord("in") {
		header = append(header, r.word(false))
	}
	if len(header) == 0 || !r.skip("(") {
		r.failed = true
		return ""
	}
	set, _ := (&cmdReader{lexer: lexer{rest: strings.ReplaceAll(r.until(")"), ",", " ")}}).words(false)
	r.skipWord("do")
	switches, root := cmdArguments(header[:len(header)-1])
	items := spell(set, word.path)
	if strings.Contains(switches, "f") {
		items = []string{unknown}
	} else if strings.Contains(switches, "r") {
		items = (&listing{roots: []string{append(root, ".")[0]}, names: items, recursive: true}).words()
	}
	name := bashName(strings.Trim(header[len(header)-1].path(), `"${}`))
	return command("for "+name+" in", items...) + "\ndo " + r.commands(inBrackets, true) + "\ndone"
}

// words reads a simple command, and returns its redirections as Bash.
func (r *cmdReader) words(inBrackets bool) (words []word, redirections string) {
	var b strings.Builder
	for {
		r.blanks()
		if r.rest == "" || cmdOperator().MatchString(r.rest) || inBrackets && r.rest[0] == ')' {
			return words, b.String()
		}
		match := cmdRedirection().FindStringSubmatch(r.rest)
		if match == nil {
			// The commands that remove files also take a comma for a space.
			r.commaSeparates = len(words) > 0 && slices.Contains([]string{"del", "erase", "rd", "rmdir"}, strings.ToLower(words[0].text()))
			words = append(words, r.word(inBrackets))
			r.commaSeparates = false
			continue
		}
		r.take(len(match[0]))
		if match[2] != "" {
			continue
		}
		if file := r.word(inBrackets); !strings.EqualFold(file.text(), "nul") {
			b.WriteString(" " + match[1] + " " + file.path())
		}
	}
}

func (r *cmdReader) word(inBrackets bool) (w word) {
	r.blanks()
	inQuotes := false
	for r.rest != "" && r.rest[0] != '\n' {
		ends := strings.ContainsAny(r.rest[:1], " \t&|<>") || inBrackets && r.rest[0] == ')'
		if !inQuotes && (ends || r.commaSeparates && r.skip(",")) {
			break
		}
		switch match := cmdVariable().FindStringSubmatch(r.rest); {
		case match != nil:
			r.take(len(match[0]))
			w = w.add(environment(strings.Join(match[1:], "")))
		case r.skip(`"`):
			inQuotes = !inQuotes
		case !inQuotes && r.skip("^"):
			w = w.add(piece{text: strings.TrimSpace(r.take(1))})
		default:
			w = w.add(piece{text: r.upTo(" \t\n&|<>)\"^%!$,")})
		}
	}
	return w
}

// cmdArguments returns the letters of a built-in command's switches, and its paths.
func cmdArguments(args []word) (switches string, paths []string) {
	var b strings.Builder
	for _, arg := range args {
		if len(arg) == 0 {
			continue
		}
		if len(arg) != 1 || !cmdSwitches().MatchString(arg.text()) {
			paths = append(paths, arg.path())
			continue
		}
		for name := range strings.SplitSeq(strings.ToLower(arg.text()), "/") {
			b.WriteString(name[:min(1, len(name))])
		}
	}
	return b.String(), paths
}

// builtin translates a simple command.
func builtin(words []word) string {
	// These start the command that follows their switches and their empty title.
	for len(words) > 1 && slices.Contains([]string{"call", "start", "", "/b", "/wait", "/min"}, strings.ToLower(words[0].text())) {
		if len(words[0]) > 0 && words[0][0].bash != "" {
			break
		}
		words = words[1:]
	}
	if len(words) == 0 {
		return ""
	}
	// A switch may follow the name without a space, as in rd/s/q.
	name, attached, _ := strings.Cut(strings.ToLower(words[0].text()), "/")
	switches, paths := cmdArguments(words[1:])
	switches += attached
	recursive := strings.Contains(switches, "s")
	switch name {
	case "rd", "rmdir":
		if !recursive {
			return command("rmdir", paths...)
		}
		return removal(true, paths...)
	case "del", "erase":
		return del(paths, recursive)
	case "cd", "chdir", "pushd":
		if paths == nil {
			return "pwd"
		}
		return strings.Replace(name, "chdir", "cd", 1) + " " + strings.Join(paths, "' '")
	case "cd..":
		return "cd .."
	case "md", "mkdir":
		return command("mkdir", paths...)
	case "move":
		return command("mv --", paths...)
	case "copy", "xcopy":
		return command("cp --", paths...)
	case "type":
		return command("cat", paths...)
	case "echo", "echo.":
		return command("echo", spell(words[1:], word.argument)...)
	case "forfiles":
		return forFiles(words[1:])
	case "set":
		return set(words[1:])
	}
	return native(words[0], words[1:])
}

// del removes the files in a directory that it is given. With /s it also looks for each name in the directories below.
func del(paths []string, recursive bool) string {
	var targets []string
	for _, path := range paths {
		l := listing{recursive: recursive, tests: []string{"-type f"}}
		l.addRoot(path)
		if l.names != nil && !recursive {
			targets = append(targets, path)
		} else {
			targets = append(targets, l.words()...)
		}
	}
	return removal(false, targets...)
}

var foundFile = lazy.Regexp(`(?i)@(file|path|relpath)`)

// forFiles follows the command of forfiles for a file that is not known.
func forFiles(args []word) string {
	at := slices.IndexFunc(args, func(arg word) bool { return strings.EqualFold(arg.text(), "/c") })
	if at < 0 || at+1 == len(args) {
		return ""
	}
	return CmdLine(foundFile().ReplaceAllString(args[at+1].text(), "%file%"))
}

func set(args []word) string {
	if len(args) == 0 || len(args[0]) == 0 {
		return ""
	}
	name, start, assigns := strings.Cut(args[0][0].text, "=")
	if !assigns {
		return ""
	}
	value := word{}
	if start != "" {
		value = word{{text: start}}
	}
	value = append(value, args[0][1:]...)
	for _, arg := range args[1:] {
		value = append(value.add(piece{text: " "}), arg...)
	}
	return "export " + bashName(strings.ToUpper(name)) + "=" + value.argument()
}
