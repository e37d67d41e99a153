// Package formats knows how files and command lines spell a value. The model cannot see a hidden value, so it can
// neither escape it nor undo an escape.
//
// [Read] says what a value means, given the text around it. [InFile] and [InCommand] say how to spell a value at each
// [Mark] of a text.
//
// How a value with special characters is spelled depends on the place:
//
//   - JSON, YAML, TOML, XML and shell scripts escape it, and change its quotes if need be. A Compose file doubles "$".
//   - A .env file puts it in quotes that shells and dotenv libraries read alike.
//   - The login or the query of a URL percent-encodes it.
//   - Markdown, plain text and a file with nothing else in it take it as it is, except in a URL.
//   - Any other file, or one that does not parse, refuses it if one of those characters could matter there.
//
// The same holds for a file that a command writes with echo, printf, cat or tee, and for JSON, a URL or a form that is
// given to curl. A value that a command first assigns to a variable is not followed to where that variable is used.
package formats

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Mark stands in a text where a value will go. It is a word of letters and digits, which every format takes as it is.
const Mark = "dsq7value" + "w3k"

// A Place is where a value stands in a text.
type Place struct {
	quoting
	// left and right are the bytes beside the value. The start and the end of a line count as a newline.
	left, right byte
}

// Spell returns the text that reads as the value at this place. Its error says what to do instead.
func (p Place) Spell(value string) (string, error) { return p.spell(value) }

// Requote is for a value that fills a pair of quotes which cannot hold it. It returns that quote, and a text to stand
// in place of both the value and the pair. The text is "" if there is none.
func (p Place) Requote(value string) (quote, text string) {
	if p.requote == nil {
		return "", ""
	}
	text, _ = p.requote(value)
	return string(p.left), text
}

// Like reports whether the same bytes mean the same value at both places.
func (p Place) Like(other Place) bool {
	return p.name == other.name && p.left == other.left && p.right == other.right
}

// A speller returns the text that stands for a value, or "" and an error that says what to do instead.
type speller func(value string) (string, error)

// A quoting is a way in which a format holds text, such as a JSON string.
type quoting struct {
	name  string
	spell speller
	// requote, if it is set, spells the value together with quotes that replace the present ones.
	requote speller
}

// holding returns the quoting of a value that is first spelled for inner, such as a URL, and then for q.
func (q quoting) holding(inner quoting) quoting {
	if inner.name == asItIs.name {
		return q
	}
	after := func(outer speller) speller {
		return func(value string) (string, error) {
			text, err := inner.spell(value)
			if err != nil {
				return "", err
			}
			return outer(text)
		}
	}
	both := quoting{name: q.name + ", " + inner.name, spell: after(q.spell)}
	if q.requote != nil {
		both.requote = after(q.requote)
	}
	return both
}

// A format returns the quoting of each numbered mark in a text. It leaves out those that it cannot place.
type format func(text string) map[string]quoting

// InFile returns the place of each Mark in the whole text of a file, in order.
func InFile(path, text string) []Place { return places(text, formatOf(path, text)) }

// InCommand returns the place of each Mark in a command line, in order. The shell is given each value in a variable,
// so these places spell it only for the file or the program that the shell hands it to.
func InCommand(line string) []Place { return places(line, commandLine) }

// Nowhere returns a place about which nothing is known, for the given reason. It takes only a plain value.
func Nowhere(reason error) Place {
	return Place{quoting: plainOnly("nowhere", reason.Error()+". Read the file again, or Write the whole file")}
}

func places(text string, f format) (all []Place) {
	pieces := strings.Split(text, Mark)
	var numbered strings.Builder
	for i, piece := range pieces[:len(pieces)-1] {
		numbered.WriteString(piece + numberedMark(i))
	}
	numbered.WriteString(pieces[len(pieces)-1])
	quotings := withFallback(f, numbered.String())
	for i := range len(pieces) - 1 {
		left, right := "\n"+pieces[i], pieces[i+1]+"\n"
		p := Place{quoting: quotings[numberedMark(i)], left: left[len(left)-1], right: right[0]}
		if p.right == '\r' {
			p.right = '\n'
		}
		all = append(all, p)
	}
	return all
}

// withFallback places every mark of a text. One that the format leaves out is treated as in a file of unknown kind.
func withFallback(f format, text string) map[string]quoting {
	quotings := f(text)
	if quotings == nil {
		quotings = map[string]quoting{}
	}
	for _, m := range marksIn(text) {
		if _, placed := quotings[m.name]; !placed {
			quotings[m.name] = unknownQuoting(m, specialInSettings)
		}
	}
	return quotings
}

// A mark is a numbered Mark in a text. The number lets it be found again in what a parser makes of that text.
type mark struct {
	name          string
	at            int
	before, after string // the rest of its line
}

func numberedMark(n int) string { return fmt.Sprintf("%s%dx", Mark, n) }

var markPattern = lazyPattern(Mark + `\d+x`)

func marksIn(text string) (marks []mark) {
	if !strings.Contains(text, Mark) {
		return nil
	}
	for _, span := range markPattern().FindAllStringIndex(text, -1) {
		before, after := LineAround(text, span[0], span[1])
		marks = append(marks, mark{name: text[span[0]:span[1]], at: span[0], before: before, after: after})
	}
	return marks
}

// LineAround returns what stands before and after text[start:end] on its line. Of a very long line it returns a part.
func LineAround(text string, start, end int) (before, after string) {
	const reach = 4 << 10
	before = text[max(0, start-reach):start]
	if newline := strings.LastIndexByte(before, '\n'); newline >= 0 {
		before = before[newline+1:]
	} else if field := strings.Index(before, `,"`); start > reach && field >= 0 {
		before = before[field:] // such a line is mostly JSON, and no string of it is open here
	}
	after, _, _ = strings.Cut(text[end:min(len(text), end+reach)], "\n")
	return before, strings.TrimSuffix(after, "\r")
}

// lazyPattern compiles a pattern at its first use, because most runs of the hook need none.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	shebang     = lazyPattern(`^#!.*\b(sh|bash|dash|ksh|zsh)\b`)
	composeName = lazyPattern(`^(docker-)?compose\b.*\.ya?ml$`)
)

// formatOf tells a file's format by its name, or else by its text.
func formatOf(path, text string) format {
	name := strings.ToLower(filepath.Base(path))
	hasExtension := func(list string) bool { return slices.Contains(strings.Fields(list), filepath.Ext(name)) }
	trimmed := strings.TrimSpace(text)
	switch {
	case hasExtension(".json .jsonc .jsonl .ndjson .ipynb"):
		return jsonFile
	case composeName().MatchString(name):
		return composeFile
	case hasExtension(".yaml .yml"):
		return yamlFile
	case hasExtension(".toml"):
		return tomlFile
	case hasExtension(".sh .bash .zsh .ksh .envrc .bashrc .zshrc .zshenv .profile .bash_profile .zprofile"), shebang().MatchString(text):
		return shellScript
	case hasExtension(".xml .plist .csproj .xsd .svg"), strings.HasPrefix(trimmed, "<?xml"):
		return xmlFile
	case hasExtension(".go .py .js .jsx .mjs .cjs .ts .tsx .java .cs .rs .c .h .cpp .swift .tf .tfvars"):
		return sourceCode(specialInCode)
	case hasExtension(".kt .php"):
		return sourceCode(specialInCode + "$")
	case hasExtension(".ini .cfg .cnf .properties .pypirc .npmrc") && !strings.Contains(name, "php"): // PHP reads ! and | as operators
		return settingsFile
	case hasExtension(".dockerfile"), name == "dockerfile", strings.HasPrefix(name, "dockerfile."):
		return dockerfile
	case hasExtension(".env"), strings.HasPrefix(name, ".env."), name == ".dev.vars":
		return envFile
	case strings.HasPrefix(trimmed, "{") && json.Valid([]byte(text)):
		return jsonFile
	case hasExtension(".md .txt .rst .log .pem .key"), trimmed == Mark, markPattern().FindString(trimmed) == trimmed:
		return prose
	}
	return func(string) map[string]quoting { return nil }
}

// eachMark returns the quotings that a function gives the marks of a text.
func eachMark(text string, of func(mark) quoting) map[string]quoting {
	quotings := map[string]quoting{}
	for _, m := range marksIn(text) {
		quotings[m.name] = of(m)
	}
	return quotings
}
