package windows

import (
	"runtime"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/lazy"
	"downshift/cmd/ds-guard/internal/assess/paths"
)

// unknown is a Bash word whose value cannot be known.
const unknown = `"${unknown}"`

// maxDepth bounds the nesting that is read, and maxWork the bytes of Bash that are made on the way.
const (
	maxDepth = 16
	maxWork  = 16 << 20
)

// A word is an argument in either language, as the pieces that are joined to make it.
type word []piece

// A piece is literal text, or else the Bash for a value, such as a variable.
type piece struct{ text, bash string }

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// join returns the word in Bash, with its literal text spelled by spell.
func (w word) join(spell func(string) string) string {
	var b strings.Builder
	for _, p := range w {
		if p.bash != "" {
			b.WriteString(p.bash)
		} else {
			b.WriteString(spell(p.text))
		}
	}
	if b.Len() == 0 {
		return "''"
	}
	return b.String()
}

// text returns the literal text of the word.
func (w word) text() string {
	var b strings.Builder
	for _, p := range w {
		b.WriteString(p.text)
	}
	return b.String()
}

// argument returns the word for a program that may take it for a path or for code. Code has spaces, and keeps its backslashes.
func (w word) argument() string {
	text := w.text()
	if strings.ContainsAny(text, " \n") && !hasDrive().MatchString(text) && !strings.HasPrefix(text, `.\`) {
		return w.join(quote)
	}
	return w.path()
}

// path returns the word as a path. Its wildcards match even in quotes, as they do on Windows.
func (w word) path() string {
	return w.asPath().join(func(text string) string { return notPatternSyntax().ReplaceAllStringFunc(text, quote) })
}

// literalPath returns the word as a path without wildcards.
func (w word) literalPath() string { return w.asPath().join(quote) }

var (
	notPatternSyntax = lazy.Regexp(`[^*?/]+`)
	hasDrive         = lazy.Regexp(`^[A-Za-z]:([\\/]|$)`)
)

// asPath returns the word with forward slashes, and with its drive or its ~ resolved.
func (w word) asPath() word {
	var out word
	for i, p := range w {
		text := strings.ReplaceAll(p.text, `\`, "/")
		if i == 0 && (text == "~" || strings.HasPrefix(text, "~/")) {
			out = append(out, environment("HOME"))
			text = text[1:]
		} else if i == 0 {
			text = nativePath(text)
		}
		if text != "" || p.bash != "" {
			out = append(out, piece{text: text, bash: p.bash})
		}
	}
	return out
}

// nativePath returns a Windows path as this machine names it. Outside Windows a drive is where WSL mounts it, except that
// the system's main directories keep the names that the rules know them by.
func nativePath(text string) string {
	text = strings.ReplaceAll(strings.TrimPrefix(text, `\\?\`), `\`, "/")
	if runtime.GOOS == "windows" || !hasDrive().MatchString(text) {
		return text
	}
	rest := "/" + strings.TrimLeft(text[2:], "/")
	folded := paths.FoldSystemDir(rest)
	if dir := strings.TrimRight(folded, "/*."); dir == "" || paths.IsSystemDir(dir) {
		return folded
	}
	return "/mnt/" + strings.ToLower(text[:1]) + rest
}

var notInName = lazy.Regexp(`^[0-9]|^$|[^A-Za-z0-9_]`)

// bashName returns a name that Bash accepts for a variable.
func bashName(name string) string { return notInName().ReplaceAllString(name, "_") }

func variable(name string) piece { return piece{bash: `"${` + bashName(name) + `}"`} }

// environment returns the value of an environment variable, whose name may be in any letter case.
func environment(name string) piece {
	name = strings.ToUpper(name)
	switch name {
	case "USERPROFILE", "HOMEPATH":
		return variable("HOME")
	case "HOMEDRIVE":
		return piece{bash: "''"}
	case "APPDATA":
		return piece{bash: `"$HOME"/AppData/Roaming`}
	case "LOCALAPPDATA":
		return piece{bash: `"$HOME"/AppData/Local`}
	case "TEMP", "TMP":
		return variable("TMPDIR")
	case "USERNAME":
		return variable("USER")
	case "CD":
		return variable("PWD")
	case "COMSPEC":
		return piece{text: "cmd"}
	case "SYSTEMDRIVE":
		return piece{text: "C:"}
	case "SYSTEMROOT", "WINDIR":
		return piece{text: "C:/Windows"}
	case "PROGRAMFILES":
		return piece{text: "C:/Program Files"}
	case "PROGRAMDATA":
		return piece{text: "C:/ProgramData"}
	}
	return variable(name)
}

// add appends a piece, and joins it to literal text before it.
func (w word) add(p piece) word {
	if last := len(w) - 1; last >= 0 && p.bash == "" && w[last].bash == "" && len(w[last].text) < 4096 {
		w[last].text += p.text
		return w
	}
	return append(w, p)
}

// spell returns each word in Bash.
func spell(words []word, how func(word) string) []string {
	out := make([]string, len(words))
	for i, w := range words {
		out[i] = how(w)
	}
	return out
}

// command joins the start of a Bash command and its arguments.
func command(start string, args ...string) string { return start + " " + strings.Join(args, " ") }

// native returns the Bash that starts a program which both languages leave to the system.
func native(program word, args []word) string {
	text := program.text()
	name := quote(programName(text))
	// A script of the project is judged by its name, which the rules look for only behind a directory.
	if len(program) != 1 || program[0].bash != "" || strings.HasPrefix(text, ".") {
		name = program.literalPath()
	}
	if name == "'format'" && len(args) > 0 && hasDrive().MatchString(args[0].text()) {
		return formatsDisk
	}
	return command(name, spell(args, word.argument)...)
}

const formatsDisk = "mkfs /dev/disk"

// removal returns the Bash that removes the targets.
func removal(recursive bool, targets ...string) string {
	if recursive {
		return command("rm -r --", targets...)
	}
	return command("rm --", targets...)
}

// A listing is a search for files, as Get-ChildItem or "del /s" makes it. Its strings are Bash words.
type listing struct {
	roots, names, tests []string
	recursive           bool
	// filtered is set when a test that is not understood leaves some of the files out.
	filtered bool
}

// addRoot adds a place to search. A wildcard in its last part is a name to search for.
func (l *listing) addRoot(path string) {
	at := strings.LastIndexByte(path, '/') + 1
	base := path[at:]
	if strings.ContainsAny(base, "*?") && !strings.Contains(base, `"`) {
		path = path[:at] + "."
		if base != "*" && base != "*'.'*" {
			l.names = append(l.names, base)
		}
	}
	l.roots = append(l.roots, path)
}

// words returns Bash words for the files that the search finds.
func (l *listing) words() []string {
	search := command("find", l.roots...)
	if !l.recursive {
		search += " -maxdepth 1"
	}
	search = command(search, l.tests...)
	end := `)"`
	if l.filtered {
		end = ` | grep filter)"`
	}
	if len(l.names) == 0 {
		return []string{`"$(` + search + end}
	}
	if len(l.names)*len(search) > maxWork/16 {
		return []string{unknown}
	}
	var words []string
	for _, name := range l.names {
		words = append(words, `"$(`+search+" -iname "+name+end)
	}
	return words
}
