package printed

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"downshift/pkg/secrets"
)

// An output is what one command of a line prints. The zero output is anything that is no secret.
type output struct {
	// least is how much a value must look like a secret to be taken for this one.
	least secrets.Likeness
	// field is the key of the secret if the output is JSON.
	field string
	// pattern is set for an echo with words of its own. It matches the line, and has a group for each secret.
	pattern string
	// literals are the command's own words, which are no secret.
	literals []string
}

func (o output) isSecret() bool { return o.least != secrets.Unlike }

// silent programs print nothing when they succeed.
var silent = strings.Fields("cd export set unset source . true : test [ sleep mkdir touch chmod rm cp mv exit read")

// wrappers run the command that their later arguments spell, or that their last argument holds as a line.
var wrappers = strings.Fields(`sudo doas env command exec time timeout nohup ssh sh bash zsh docker podman kubectl oc
	direnv dotenv aws-vault`)

// maxNesting bounds the brackets of a line, because the parser recurses.
const maxNesting = 1000

// A reader follows a command line.
type reader struct {
	// assigned has the variables that the line has set to a secret.
	assigned map[string]output
}

// outputsOf returns what the commands of a line print, in order. A line that does not parse prints no known secret.
func (r reader) outputsOf(line string) []output {
	if strings.Count(line, "(")+strings.Count(line, "{") > maxNesting {
		return []output{{}}
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return []output{{}}
	}
	return r.statements(file.Stmts)
}

func (r reader) statements(list []*syntax.Stmt) (outputs []output) {
	for _, stmt := range list {
		outputs = append(outputs, r.statement(stmt)...)
	}
	return outputs
}

func (r reader) statement(stmt *syntax.Stmt) (outputs []output) {
	if stmt.Cmd == nil || slices.ContainsFunc(stmt.Redirs, sendsOutputToFile) {
		return nil
	}
	// The walk goes through lists, loops and conditions, down to their statements.
	syntax.Walk(stmt.Cmd, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			outputs = append(outputs, r.statement(node)...)
			return false
		case *syntax.CallExpr:
			outputs = append(outputs, r.call(node)...)
			return false
		case *syntax.Assign:
			r.assign(node)
			return false
		case *syntax.BinaryCmd:
			if node.Op == syntax.Pipe || node.Op == syntax.PipeAll {
				outputs = append(outputs, r.pipe(node)...)
				return false
			}
		case *syntax.Word, *syntax.FuncDecl:
			return false
		}
		return true
	})
	return outputs
}

func sendsOutputToFile(r *syntax.Redirect) bool {
	writes := r.Op == syntax.RdrOut || r.Op == syntax.AppOut || r.Op == syntax.RdrAll
	return writes && (r.N == nil || r.N.Value == "1") && !slices.Contains([]string{"/dev/stdout", "/dev/stderr"}, r.Word.Lit())
}

// pipe returns what a pipe prints. A secret passes through a program such as base64, and not through one such as wc.
func (r reader) pipe(pipe *syntax.BinaryCmd) []output {
	last := r.statement(pipe.Y)
	call, isCall := pipe.Y.Cmd.(*syntax.CallExpr)
	if !isCall || len(call.Args) == 0 || len(last) == 0 {
		return last
	}
	args := plainWords(call.Args)
	if !slices.Contains(readers, path.Base(args[0])) {
		return last
	}
	picksPlainField := (args[0] == "jq" || args[0] == "yq") && asksForPlainField(args[1:])
	runsProgram := args[0] == "xargs" && len(args) > 1 && args[1] != "echo"
	if last[0].isSecret() || picksPlainField || runsProgram {
		return last
	}
	if cutsOutValue(args) && greppedForSecret(pipe.X) { // grep API_KEY .env | cut -d= -f2
		return []output{{least: secrets.Chosen}}
	}
	return r.statement(pipe.X)
}

// cutsOutValue reports whether a command is a cut that picks a field after the first, which is a name or a path.
func cutsOutValue(args []string) bool {
	_, fields, found := strings.Cut(strings.Join(args, ""), "-f")
	return args[0] == "cut" && found && !strings.HasPrefix(strings.TrimPrefix(fields, "ields="), "1")
}

// greppedForSecret reports whether a statement is, or ends in, a search for the name of a secret.
func greppedForSecret(stmt *syntax.Stmt) bool {
	if pipe, ok := stmt.Cmd.(*syntax.BinaryCmd); ok {
		stmt = pipe.Y
	}
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 || call.Args[0].Lit() != "grep" {
		return false
	}
	return slices.ContainsFunc(plainWords(call.Args), func(arg string) bool {
		return arg == strings.ToUpper(arg) && isSecretVariable(strings.Trim(arg, "^="))
	})
}

func (r reader) assign(a *syntax.Assign) {
	if a.Name != nil && a.Value != nil {
		r.assigned[a.Name.Value] = r.echo([]*syntax.Word{a.Value})
	}
}

func (r reader) call(call *syntax.CallExpr) []output {
	for _, a := range call.Assigns {
		r.assign(a)
	}
	args := plainWords(call.Args)
	switch {
	case len(args) == 0 || slices.Contains(silent, args[0]):
		return nil
	case args[0] == "echo":
		flags := 1
		for flags < len(args) && slices.Contains([]string{"-n", "-e", "-ne"}, args[flags]) {
			flags++
		}
		return []output{r.echo(call.Args[flags:])}
	case args[0] == "printf" && len(args) == 2:
		return []output{r.echo(call.Args[1:])}
	case args[0] == "printf" && len(args) > 2:
		return []output{r.printf(args[1], call.Args[2:])}
	}
	if secret, ok := secretOf(args); ok {
		return []output{secret}
	}
	if slices.Contains(wrappers, path.Base(args[0])) {
		return r.wrapped(call.Args[1:], args[1:])
	}
	return []output{{}}
}

// wrapped returns what a command such as sudo or ssh prints. Its own flags are not known, so each argument is tried as the start.
func (r reader) wrapped(words []*syntax.Word, args []string) []output {
	const maxOwnArguments = 16
	for i := range min(len(args), maxOwnArguments) {
		var outputs []output
		if i == len(args)-1 && strings.Contains(args[i], " ") {
			outputs = r.outputsOf(args[i])
		} else if !slices.Contains(wrappers, path.Base(args[i])) {
			outputs = r.call(&syntax.CallExpr{Args: words[i:]})
		} else if secret, ok := secretOf(args[i:]); ok {
			outputs = []output{secret}
		}
		if slices.ContainsFunc(outputs, output.isSecret) {
			return outputs
		}
		if slices.Contains(readers, args[i]) { // the rest is its arguments, as in: sudo grep pass notes
			break
		}
	}
	return []output{{}}
}

// printf returns what printf prints, by putting each argument in the place of a %s.
func (r reader) printf(format string, args []*syntax.Word) output {
	var parts []syntax.WordPart
	for i, text := range strings.Split(strings.TrimSuffix(format, `\n`), "%s") {
		if i > 0 && i <= len(args) {
			parts = append(parts, args[i-1].Parts...)
		}
		parts = append(parts, &syntax.Lit{Value: text})
	}
	return r.echo([]*syntax.Word{{Parts: parts}})
}

// echo returns what is printed for some words.
func (r reader) echo(words []*syntax.Word) (o output) {
	const anything = ".*?"
	var text strings.Builder
	hasOwnWords, hasUnknownPart := false, false
	for i, word := range words {
		if i > 0 {
			o.pattern += " ?"
			text.WriteString(" ")
		}
		for _, part := range unquoted(word.Parts) {
			if literal, ok := literalOf(part); ok {
				o.pattern += regexp.QuoteMeta(literal)
				text.WriteString(literal)
				hasOwnWords = hasOwnWords || strings.TrimSpace(literal) != ""
				continue
			}
			value := r.expansion(part)
			o.literals = append(o.literals, value.literals...)
			o.least = max(o.least, value.least)
			switch {
			case value.isSecret():
				o.pattern += "(.*)"
			case value.pattern != "":
				o.pattern += value.pattern
				hasOwnWords = true
			default:
				o.pattern += anything
				hasUnknownPart = true
			}
		}
	}
	if !o.isSecret() && !hasUnknownPart {
		return output{literals: append(o.literals, strings.TrimSpace(text.String()))}
	}
	if !o.isSecret() || hasUnknownPart && !hasOwnWords {
		return output{}
	}
	if !hasOwnWords {
		o.pattern = ""
	}
	return o
}

// expansion returns what stands in the place of $NAME or $(command).
func (r reader) expansion(part syntax.WordPart) output {
	switch part := part.(type) {
	case *syntax.CmdSubst:
		if outputs := r.statements(part.Stmts); len(outputs) > 0 && outputs[0].isSecret() {
			return output{least: outputs[0].least}
		}
	case *syntax.ParamExp:
		return r.variable(part)
	}
	return output{}
}

// variable returns what stands in the place of a variable. Its length, or a part that the user has cut out, is no secret.
func (r reader) variable(p *syntax.ParamExp) (o output) {
	if p.Param == nil || p.Length || p.Slice != nil {
		return o
	}
	if p.Exp != nil && p.Exp.Word != nil {
		fallback := plainWord(p.Exp.Word)
		o.literals = []string{fallback}
		if p.Exp.Op == syntax.AlternateUnsetOrNull || p.Exp.Op == syntax.AlternateUnset { // ${NAME:+set}
			o.pattern = "(?:" + regexp.QuoteMeta(fallback) + ")?"
			return o
		}
	}
	o.least = r.assigned[p.Param.Value].least
	if isSecretVariable(p.Param.Value) {
		o.least = leastFor(p.Param.Value)
	}
	return o
}

// unquoted returns the parts of a word, with those in double quotes taken out of them.
func unquoted(parts []syntax.WordPart) (flat []syntax.WordPart) {
	for _, part := range parts {
		if quoted, ok := part.(*syntax.DblQuoted); ok {
			flat = append(flat, quoted.Parts...)
		} else {
			flat = append(flat, part)
		}
	}
	return flat
}

var unescape = strings.NewReplacer(`\"`, `"`, `\$`, `$`)

func literalOf(part syntax.WordPart) (string, bool) {
	switch part := part.(type) {
	case *syntax.Lit:
		return unescape.Replace(part.Value), true
	case *syntax.SglQuoted:
		return part.Value, true
	}
	return "", false
}

// plainWord returns a word without its quotes. A variable is spelled $NAME, and any other expansion $_.
func plainWord(word *syntax.Word) string {
	var text strings.Builder
	for _, part := range unquoted(word.Parts) {
		literal, ok := literalOf(part)
		if variable, isVariable := part.(*syntax.ParamExp); isVariable && variable.Param != nil {
			literal = "$" + variable.Param.Value
		} else if !ok {
			literal = "$_"
		}
		text.WriteString(literal)
	}
	return text.String()
}

func plainWords(words []*syntax.Word) (args []string) {
	for _, word := range words {
		args = append(args, plainWord(word))
	}
	return args
}
