package inline

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	// Unknown stands in a path for a part that cannot be known.
	Unknown = "\x00"
	// ownTemp stands for a temporary file or directory that the program has made.
	ownTemp = "\x01"
	// tempDir stands for the system's temporary directory, wherever that is.
	tempDir = "/tmp"
)

// These bound the work for one program: the steps in all, the depth of one value, the values of one expression, and the
// tokens that are read on either side of a name.
const (
	maxSteps  = 20_000
	maxDepth  = 20
	maxValues = 200
	maxReach  = 400
)

var (
	tempMakers = []string{
		"mkdtemp", "mkstemp", "mktemp", "NamedTemporaryFile", "TemporaryDirectory", "mkdtempSync", "makeTempDir",
		"makeTempDirSync", "makeTempFile", "makeTempFileSync", "mktmpdir", "Tempfile", "tempdir", "tempfile", "tempnam", "tmpnam",
	}
	tempDirGetters = []string{"gettempdir", "tmpdir", "sys_get_temp_dir"}
	// pathBuilders join their arguments into a path. With one argument they name the same file.
	pathBuilders = []string{"Path", "Pathname", "str", "String", "abspath", "realpath", "realpathSync", "normpath", "catfile", "catdir"}
	// placeholders matches a variable inside a string: {x}, ${x}, #{x} or $x.
	placeholders = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[$#]?\{[^}]*\}|\$\w+`) })
)

// Program works out which paths the expressions of a program stand for. It follows constants, literal lists and the
// program's own temporary files, and takes all else as unknown.
type Program struct {
	code   string
	tokens tokens
	// uses has the indexes of the tokens that mention each variable.
	uses         map[string][]int
	steps, depth int
	// movesFiles is the answer of [Program.movesIntoTemp].
	movesFiles bool
}

// NewProgram returns the program with this text, which is read only when a question needs it.
func NewProgram(code string) *Program { return &Program{code: code} }

func (p *Program) read() {
	if p.uses != nil {
		return
	}
	p.tokens = tokenize(p.code)
	p.uses = map[string][]int{}
	for i, t := range p.tokens {
		if t.isName() && (t.hasSigil() || !p.tokens.get(i-1).is(".")) {
			p.uses[t.text] = append(p.uses[t.text], i)
		}
	}
	p.movesFiles = p.movesIntoTemp()
}

// Removed returns the paths that a call of a removing function is given, less the program's own temporary files, and
// whether they can be known. Only a path in the temporary directory may hold [Unknown].
func (p *Program) Removed(k Call) (paths []string, known bool) {
	p.read()
	if p.steps > maxSteps {
		return nil, false
	}
	for _, value := range p.operands(k) {
		climbs := strings.Contains(value, "..")
		isVague := strings.Contains(value, Unknown) && (climbs || !strings.HasPrefix(value, tempDir+"/"))
		switch {
		case strings.HasPrefix(value, ownTemp) && !climbs && !p.movesFiles:
			continue
		case isVague, strings.Contains(value, ownTemp), !path.IsAbs(value) && strings.Contains(p.code, "chdir"):
			return nil, false
		}
		paths = append(paths, value)
	}
	return paths, true
}

// operands returns the values that a call acts on: its arguments, or else the object whose method it is.
func (p *Program) operands(k Call) []string {
	start, _ := slices.BinarySearchFunc(p.tokens, len(p.code)-len(k.Rest), func(t token, at int) int { return t.at - at })
	before, rest := p.tokens[max(start-maxReach, 0):start], p.tokens[start:min(start+maxReach, len(p.tokens))]
	if before.get(len(before) - 1).is("(") {
		before = before[:len(before)-1]
	} else {
		rest = rest.until(";", "\n", "or", "if")
	}
	arguments := rest.split()
	if len(arguments) == 0 || arguments[0].get(0).is("missing_ok") {
		if !before.get(len(before) - 2).is(".") {
			return unknowable()
		}
		return p.value(before[:len(before)-2].lastOperand())
	}
	values := p.value(arguments[0])
	for _, argument := range arguments[1:] {
		// Perl and Ruby take several files. Elsewhere, further arguments are options.
		if argument[0].quote != 0 || argument[0].hasSigil() || k.Name == "File.delete" {
			values = append(values, p.value(argument)...)
		}
	}
	return values
}

// movesIntoTemp reports whether the program may move other files into a temporary directory, which then holds the only copy.
func (p *Program) movesIntoTemp() bool {
	for i, t := range p.tokens {
		if !t.is("move", "moveSync", "mv", "rename", "renames", "renameSync", "replace") || !p.tokens.get(i+1).is("(") {
			continue
		}
		arguments := p.tokens[i+2 : min(i+maxReach, len(p.tokens))].split()
		var source tokens
		switch {
		case len(arguments) == 1 && p.tokens.get(i-1).is("."): // A path's own method is given only the target.
			source = p.tokens[max(i-maxReach, 0) : i-1].lastOperand()
		case len(arguments) == 0, t.is("replace") && !p.tokens.get(i-2).is("os"): // Strings have a replace too.
			continue
		default:
			source = arguments[0]
		}
		if !allOwn(p.value(source)) {
			return true
		}
	}
	return false
}

func unknowable() []string { return []string{Unknown} }

func allOwn(values []string) bool {
	return !slices.ContainsFunc(values, func(value string) bool { return !strings.HasPrefix(value, ownTemp) })
}

// value returns the texts that an expression may stand for. A list stands for each of its items.
func (p *Program) value(ts tokens) []string {
	p.steps++
	p.depth++
	defer func() { p.depth-- }()
	ts = ts.trim()
	chooses := len(ts.until("if", "?", "or", "and", "|", "&", "for")) < len(ts)
	if len(ts) == 0 || chooses || p.steps > maxSteps || p.depth > maxDepth {
		return unknowable()
	}
	if left := ts.until("+", "/"); len(left) < len(ts) {
		right := ts[len(left)+1:]
		if ts[len(left)].is("/") {
			return combine(p.value(left), p.value(right), joinPath)
		}
		if ts.get(len(left)-1).is("]", ")") && ts[0].is("[", "(") || right.get(0).is("[") {
			return slices.Concat(p.value(left), p.value(right))
		}
		return combine(p.value(left), p.value(right), concatenate)
	}
	for i, t := range ts.until("[") {
		// Perl and PHP join strings with a dot.
		if next := ts.get(i + 1); t.is(".") && (next.quote != 0 || next.hasSigil()) && ts[:i].openBracket() < 0 {
			return combine(p.value(ts[:i]), p.value(ts[i+1:]), concatenate)
		}
	}
	switch {
	case len(ts) == 1 && ts[0].quote != 0:
		return p.text(ts[0])
	case len(ts) == 1:
		return p.variable(ts[0].text)
	case ts[len(ts)-1].is(")", "]"):
		open := max(ts[:len(ts)-1].openBracket(), 0)
		return p.call(ts[:open], ts[open+1:].split())
	case ts[len(ts)-1].is("tempdir", "tempfile"): // Without a call, these are attributes that may name anything.
		return unknowable()
	}
	return p.call(ts, nil)
}

// call returns the values of a call, an attribute or an index. Without a function, the arguments are the items of a list.
func (p *Program) call(function tokens, arguments []tokens) []string {
	if len(function) == 0 || len(function) == 1 && function[0].is("array") {
		var items []string
		for _, item := range arguments {
			items = append(items, p.value(item)...)
		}
		if len(items) == 0 {
			return unknowable()
		}
		return items
	}
	if len(function.lastOperand()) < len(function) {
		return unknowable()
	}
	name := function[len(function)-1]
	owner := function[:max(len(function)-2, 0)]
	ofPathModule := len(owner) == 0 || owner[len(owner)-1].is("path", "File") || owner.get(0).is("require")
	switch {
	case name.is(tempMakers...), name.is("new", "create") && owner.get(0).is("Tempfile"):
		return []string{ownTemp}
	case name.is(tempDirGetters...):
		return []string{tempDir}
	case name.is("listdir", "readdirSync"): // The names are unknown, but none is absolute.
		return []string{"./" + Unknown}
	case len(arguments) > 0 && (name.is(pathBuilders...) || name.is("join", "resolve") && ofPathModule):
		values := p.value(arguments[0])
		for _, argument := range arguments[1:] {
			values = combine(values, p.value(argument), joinPath)
		}
		return values
	case name.is("name", "path") && allOwn(p.value(owner)), name.is(")") && allOwn(p.value(function)): // f.name, mkstemp()[1]
		return []string{ownTemp}
	}
	return unknowable()
}

// text returns the values of a string literal, with any variables in it filled in.
func (p *Program) text(t token) []string {
	if strings.Contains(t.text, `\`) || strings.HasPrefix(t.text, "~") {
		return unknowable()
	}
	values := []string{""}
	end := 0
	for _, span := range placeholders().FindAllStringIndex(t.text, -1) {
		placeholder := t.text[span[0]:span[1]]
		filled := unknowable()
		if t.formatted || t.quote != '\'' && placeholder[0] != '{' {
			if strings.HasSuffix(placeholder, "}") {
				_, placeholder, _ = strings.Cut(placeholder[:len(placeholder)-1], "{")
			}
			filled = p.value(tokenize(placeholder))
		}
		values = combine(values, []string{t.text[end:span[0]]}, concatenate)
		values = combine(values, filled, concatenate)
		end = span[1]
	}
	return combine(values, []string{t.text[end:]}, concatenate)
}

// combine joins each of the starts to each of the ends.
func combine(starts, ends []string, join func(start, end string) string) []string {
	if len(starts)*len(ends) > maxValues {
		return unknowable()
	}
	var values []string
	for _, start := range starts {
		for _, end := range ends {
			values = append(values, join(start, end))
		}
	}
	return values
}

func concatenate(start, end string) string { return start + end }

// joinPath joins two parts of a path. An end that is absolute, as an unknown one may be, replaces the start in some languages.
func joinPath(start, end string) string {
	if path.IsAbs(end) || end == Unknown {
		return Unknown
	}
	return start + "/" + end
}
