package windows

import (
	"cmp"
	"slices"
	"strings"
)

// A translator turns the tokens of one PowerShell script into Bash.
type translator struct {
	// read holds the files that the script has read. Writing one back is how PowerShell edits a file.
	read map[string]bool
	// dryRun is set by $WhatIfPreference.
	dryRun bool
	// work counts the bytes that have been made, and depth is the current nesting of statements.
	work, depth int
}

// fromPowerShell returns a script as Bash, and whether all of it could be read.
func fromPowerShell(text string) (string, bool) {
	l := lexer{rest: plainText.Replace(text)}
	t := translator{read: map[string]bool{}}
	line := t.statements(l.tokens(""))
	return line, !l.failed && t.work < maxWork
}

// A flow is what a pipeline has made so far. At most one of its fields is set.
type flow struct {
	// code is a Bash command that prints it.
	code string
	// values are its items, where the script spells them out.
	values []word
	files  *listing
}

func (f flow) isEmpty() bool { return f.code == "" && f.values == nil && f.files == nil }

// items returns a word for each item.
func (f flow) items() []word {
	switch {
	case f.values != nil:
		return f.values
	case f.files != nil:
		var out []word
		for _, found := range f.files.words() {
			out = append(out, word{{bash: found}})
		}
		return out
	case f.code != "":
		return []word{{{bash: `"$( ` + f.code + ` )"`}}}
	}
	return []word{{{bash: unknown}}}
}

// bash returns a command that prints the items.
func (f flow) bash() string {
	if f.code != "" || f.isEmpty() {
		return cmp.Or(f.code, ":")
	}
	return command("echo", spell(f.items(), word.argument)...)
}

// into returns the flow of a command that reads this one.
func (f flow) into(code string) flow {
	if f.isEmpty() {
		return flow{code: code}
	}
	return flow{code: f.bash() + " | " + code}
}

func (t *translator) statements(tokens []token) string {
	var lines []string
	for _, statement := range split(tokens, ";") {
		if len(statement) > 0 {
			lines = append(lines, t.statement(statement).bash())
		}
	}
	return cmp.Or(strings.Join(lines, "\n"), ":")
}

func (t *translator) statement(tokens []token) flow {
	t.depth++
	defer func() { t.depth-- }()
	if t.depth > 2*maxDepth {
		t.work = maxWork
	}
	if len(tokens) == 0 || t.work >= maxWork {
		return flow{}
	}
	if slices.Contains(keywords, tokens[0].keyword()) {
		return flow{code: t.control(tokens)}
	}
	if len(tokens) > 2 && tokens[1].is("=", "+=") {
		return flow{code: t.assignment(tokens)}
	}
	links := split(tokens, "&&", "||")
	if len(links) == 1 {
		return t.pipeline(tokens)
	}
	var b strings.Builder
	for _, link := range links {
		b.WriteString(t.pipeline(link).bash())
		tokens = tokens[len(link):]
		if len(tokens) > 0 {
			b.WriteString(" " + tokens[0].text + " ")
			tokens = tokens[1:]
		}
	}
	return flow{code: b.String()}
}

// control translates if, foreach, try and the like. Each block becomes a branch that may run.
func (t *translator) control(tokens []token) string {
	var lines []string
	keyword := ""
	var header []token
	for i, next := range tokens {
		switch {
		case slices.Contains(keywords, next.keyword()):
			keyword = next.keyword()
			header = nil
		case next.first().kind == group:
			header = next.first().inner
		case next.kind == block:
			lines = append(lines, t.branch(keyword, header, t.statements(next.inner)))
			header = nil
		case i > 0 && tokens[i-1].kind == block:
			// A statement needs no separator after a block.
			return "{ " + strings.Join(append(lines, t.statement(tokens[i:]).bash()), "\n") + "\n}"
		}
	}
	// The header of do ... while follows its block.
	if header != nil {
		lines = append(lines, t.branch(keyword, header, ":"))
	}
	return "{ " + cmp.Or(strings.Join(lines, "\n"), ":") + "\n}"
}

func (t *translator) branch(keyword string, header []token, body string) string {
	switch {
	case keyword == "try" || keyword == "finally":
		return body
	case keyword == "foreach" && len(header) > 2:
		return loop(variableName(header[0].first().text), t.statement(header[2:]), body)
	case len(header) == 2 && header[0].keyword() == "-not":
		return "if ! " + t.statements(header[1].first().inner) + "\nthen " + body + "\nfi"
	case len(header) == 1 && header[0].first().text == "!":
		return "if ! " + t.statements(header[0].inner[len(header[0].inner)-1].inner) + "\nthen " + body + "\nfi"
	}
	return "if " + t.statements(header) + "\nthen " + body + "\nfi"
}

func loop(name string, over flow, body string) string {
	return command("for "+name+" in", spell(over.items(), word.path)...) + "\ndo " + body + "\ndone"
}

// variableName returns the name in Bash of a variable that is not one of the environment.
func variableName(name string) string {
	name = name[strings.IndexByte(name, ':')+1:]
	switch name {
	case "_", "psitem":
		return "PSItem"
	case "home", "pwd":
		return strings.ToUpper(name)
	}
	return bashName(name)
}

func (t *translator) assignment(tokens []token) string {
	target := tokens[0].inner[len(tokens[0].inner)-1]
	sign := tokens[1].text
	// In $a = $b = 1, only the first variable is followed.
	for len(tokens) > 4 && tokens[3].is("=", "+=") {
		tokens = tokens[2:]
	}
	value := t.statement(tokens[2:])
	if target.kind != named || target.text == "null" {
		return value.bash()
	}
	if target.text == "whatifpreference" {
		t.dryRun = tokens[2].first().text == "true"
	}
	values := spell(value.items(), word.argument)
	if name, ok := strings.CutPrefix(target.text, "env:"); ok {
		return "export " + bashName(strings.ToUpper(name)) + "=" + values[0]
	}
	return variableName(target.text) + sign + "(" + strings.Join(values, " ") + ")"
}

func (t *translator) pipeline(tokens []token) flow {
	var f flow
	for _, stage := range split(tokens, "|") {
		if t.work >= maxWork {
			return flow{}
		}
		stage, replaced, appended := t.redirections(stage)
		f = t.stage(stage, f)
		if replaced != nil {
			f = t.write(f, replaced, false)
		}
		if appended != nil {
			f = t.write(f, appended, true)
		}
		t.work += len(f.bash())
	}
	return f
}

// redirections takes the redirections out of a stage, and returns the files that they write to.
func (t *translator) redirections(stage []token) (rest []token, replaced, appended []word) {
	for i := 0; i < len(stage); i++ {
		op := stage[i].text
		if stage[i].kind != operator || !strings.Contains(op, ">") {
			rest = append(rest, stage[i])
			continue
		}
		if strings.Contains(op, "&") || i+1 == len(stage) {
			continue
		}
		i++
		if stage[i].first().text == "null" || stage[i].keyword() == "nul" {
			continue
		}
		if strings.Contains(op, ">>") {
			appended = append(appended, t.values(stage[i])...)
		} else {
			replaced = append(replaced, t.values(stage[i])...)
		}
	}
	return rest, replaced, appended
}

// write writes the content to the files. Computed content for a file that the script has read counts as an edit.
func (t *translator) write(content flow, files []word, appends bool) flow {
	computed := content.code != "" || slices.ContainsFunc(slices.Concat(content.values...), func(p piece) bool { return p.bash != "" })
	var b strings.Builder
	b.WriteString(content.bash())
	for _, file := range spell(files, word.path) {
		if appends || computed && t.read[sameFile(file)] {
			b.WriteString(" >> " + file)
		} else {
			b.WriteString(" > " + file)
		}
	}
	return flow{code: b.String()}
}

// sameFile returns one spelling for the usual ways to write a path.
func sameFile(path string) string { return strings.TrimPrefix(path, "'.'/") }

func (t *translator) stage(tokens []token, in flow) flow {
	if len(tokens) > 0 && (tokens[0].keyword() == "return" || tokens[0].keyword() == "throw") {
		tokens = tokens[1:]
	}
	if len(tokens) == 0 {
		return in
	}
	called := len(tokens) > 1 && (tokens[0].is("&") || tokens[0].keyword() == ".")
	if called {
		tokens = tokens[1:]
	}
	first := tokens[0].first()
	switch {
	case first.kind == block:
		return flow{code: "{ " + t.statements(first.inner) + "\n}"}
	case called || first.kind == bare && !strings.ContainsAny(first.text[:1], "[-!+0123456789"):
		return t.call(tokens, in)
	}
	return t.expression(tokens)
}

// expression translates a list of values, which + may join. Of any other expression only the commands in it are followed.
func (t *translator) expression(tokens []token) flow {
	var values []word
	understood := true
	for i, next := range tokens {
		if next.kind == operator || next.keyword() == "+" {
			continue
		}
		more := t.values(next)
		if last := len(values) - 1; last >= 0 && tokens[i-1].keyword() == "+" && len(more) == 1 {
			for _, p := range more[0] {
				values[last] = values[last].add(p)
			}
			continue
		}
		understood = understood && (i == 0 || tokens[i-1].is(","))
		values = append(values, more...)
	}
	if !understood {
		return flow{code: command(":", spell(values, word.argument)...)}
	}
	return flow{values: values}
}

// textMembers are the properties that give their owner as text, such as the path of a file.
var textMembers = []string{"fullname", "path", "pspath", "providerpath", "source", "guid", "tostring"}

// randomName stands for a name that no file has yet.
const randomName = "random-name"

// values returns the words that a token stands for. An array has several.
func (t *translator) values(tok token) []word {
	parts := tok.inner
	if tok.kind != compound {
		parts = []token{tok}
	}
	var w word
	for i := 0; i < len(parts) && t.work < maxWork; i++ {
		part := parts[i]
		isCall := i+1 < len(parts) && parts[i+1].kind == group
		switch {
		case part.kind == bare && isCall && strings.Contains(part.text, "]::"):
			i++
			w = t.staticMethod(strings.ToLower(part.text), t.group(parts[i].inner))
		case part.kind == member:
			var args []word
			if isCall {
				i++
				args = t.group(parts[i].inner)
			}
			w = memberOf(w, part.text, args)
			t.work += len(w.join(quote))
		case part.kind == group || part.kind == block:
			items := t.group(part.inner)
			if len(parts) == 1 {
				return items
			}
			w = append(w, anyOf(items)...)
		case part.kind == named:
			w = w.add(variableValue(part.text))
		case part.text != "":
			w = w.add(piece{text: part.text})
		}
	}
	return []word{w}
}

// anyOf returns one word that Bash expands to each of the items.
func anyOf(items []word) word {
	if len(items) == 1 {
		return items[0]
	}
	return word{{bash: "{" + strings.Join(spell(items, word.path), ",") + "}"}}
}

func variableValue(name string) piece {
	if name, ok := strings.CutPrefix(name, "env:"); ok {
		return environment(name)
	}
	if name == "true" || name == "false" {
		return piece{text: name}
	}
	return variable(variableName(name))
}

// group returns the values of what stands in brackets.
func (t *translator) group(tokens []token) []word {
	var out []word
	for _, statement := range split(tokens, ";") {
		if len(statement) > 0 {
			out = append(out, t.statement(statement).items()...)
		}
	}
	if out == nil {
		return []word{nil}
	}
	return out
}

// effect returns a word whose value is unknown, and whose expansion runs the code.
func effect(code string) word { return flow{code: code}.items()[0] }

func memberOf(owner word, name string, args []word) word {
	switch {
	case slices.Contains(textMembers, name):
		return owner
	case name == "delete":
		return effect(removal(len(args) > 0 && args[0].text() == "true", owner.path()))
	case name == "downloadstring":
		return effect(command("curl", spell(args, word.argument)...))
	}
	return effect(command(": "+owner.path(), spell(args, word.argument)...))
}

// staticMethod translates a call such as [IO.Directory]::Delete. The call has at least one argument, which may be empty.
func (t *translator) staticMethod(name string, args []word) word {
	_, method, _ := strings.Cut(name, "]::")
	onFiles := strings.Contains(name, "io.") || strings.Contains(name, "[file]") || strings.Contains(name, "[directory]")
	switch {
	case method == "getfolderpath" && strings.EqualFold(args[0].text(), "userprofile"):
		return word{environment("HOME")}
	case method == "newguid" || method == "getrandomfilename":
		return word{{text: randomName}}
	case !onFiles:
		return memberOf(nil, "", args)
	case strings.HasPrefix(method, "delete"):
		return effect(removal(len(args) > 1 && args[1].text() != "false", args[0].literalPath()))
	case strings.HasPrefix(method, "writeall"):
		return effect(t.write(flow{values: args[1:]}, args[:1], false).code)
	case strings.HasPrefix(method, "appendall"):
		return effect(t.write(flow{values: args[1:]}, args[:1], true).code)
	case strings.HasPrefix(method, "readall"):
		t.read[sameFile(args[0].path())] = true
	case method == "gettemppath":
		return word{environment("TEMP"), {text: "/"}}
	case method == "gettempfilename":
		return effect("mktemp")
	case method == "combine":
		return joinPath(args)
	}
	return memberOf(nil, "", args)
}

func joinPath(parts []word) word {
	var w word
	for i, part := range parts {
		if i > 0 {
			w = w.add(piece{text: "/"})
		}
		for _, p := range part {
			w = w.add(p)
		}
	}
	return w
}
