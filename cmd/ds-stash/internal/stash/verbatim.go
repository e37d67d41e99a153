package stash

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"

	"downshift/cmd/ds-stash/internal/present"
	"downshift/pkg/hook"
)

var (
	// dataExtensions make a file data, which may be summarised, and not source.
	dataExtensions = []string{"log", "out", "err", "csv", "tsv", "jsonl", "ndjson", "har", "trace", "dump", "lst", "geojson"}
	// maybeDataExtensions do so only if one of dataWords is in the name of the file or of its folder.
	maybeDataExtensions = []string{"txt", "xml"}
	dataWords           = []string{
		"log", "logs", "output", "outputs", "dump", "dumps", "export", "exports", "data", "report", "reports", "results",
		"trace", "traces", "tmp",
	}
	// settingsWords, in the name of a JSON file or of its folder, make it source. Other JSON files are taken for data.
	settingsWords = []string{
		"package", "composer", "tsconfig", "jsconfig", "config", "settings", "schema", "manifest", "openapi", "swagger",
		"locales", "i18n", "lang", "translations",
	}
	// printers show a file as it is.
	printers = []string{"cat", "bat", "nl", "less", "more", "head", "tail", "sed", "tac"}
	// gitPrinters are the subcommands of git that show source.
	gitPrinters = []string{"diff", "show", "blame"}
	// commandPrefixes may stand before the name of a command.
	commandPrefixes = []string{"sudo", "do", "then", "xargs"}
	// answeringCommands are the commands of ds-stash whose output is already short.
	answeringCommands = []string{"search", "get", "list", "put"}
)

func containsAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

// Verbatim reports whether the agent needs a result as it is: source, a diff, lines that it named, or a text that
// one of our tools has already shortened.
func Verbatim(e hook.Event, r *hook.Result) bool {
	switch {
	case strings.HasPrefix(r.Text, present.Marker), isDiff(r.Text), strings.HasPrefix(r.Text, "#!"):
		return true
	case r.File != "":
		return r.Ranged || !isData(r.File)
	case e.Shell == nil:
		return false
	}
	lastLine := r.Text[strings.LastIndexByte(strings.TrimRight(r.Text, "\n"), '\n')+1:]
	if strings.HasPrefix(lastLine, "[ds-compact: ") {
		return true
	}
	// Lines that the agent named are stored after all if they overflow, because the harness would show only a preview.
	shownWhole := r.Overflow == ""
	return slices.ContainsFunc(commands(e.Shell.Command), func(words []string) bool {
		return words[0] == "ds-compact" || printsSource(words) || shownWhole && namesLines(words)
	})
}

// isDiff looks for a hunk near the start, after whatever header git or a forge puts first.
func isDiff(text string) bool {
	start := "\n" + text[:min(len(text), 8<<10)]
	hasHunk := strings.Contains(start, "\n+++ ") && strings.Contains(start, "\n@@ -")
	return hasHunk || strings.Contains(start, "\ndiff --git ")
}

// isData reports whether a file, by its path, holds logs or records and not something that the agent may edit.
func isData(file string) bool {
	file = strings.ToLower(filepath.ToSlash(file))
	name := strings.TrimRight(path.Base(file), "0123456789.-_") // app.log.1
	extension := strings.TrimPrefix(path.Ext(name), ".")
	folder := path.Base(path.Dir(file))
	words := strings.FieldsFunc(folder+"/"+name, func(r rune) bool { return !isLower(r) && (r < '0' || r > '9') })
	switch {
	case extension == "json":
		isSettings := containsAny(words, settingsWords) || strings.HasPrefix(name, ".")
		return !isSettings || strings.Contains(name, "lock")
	case slices.Contains(maybeDataExtensions, extension):
		return containsAny(words, dataWords)
	case extension == "":
		namedLog := strings.HasSuffix(name, "log") && name != "changelog"
		return namedLog || strings.Contains(file, "/var/log/")
	}
	return slices.Contains(dataExtensions, extension)
}

func isLower(r rune) bool { return 'a' <= r && r <= 'z' }

// commands returns the words of each command in a line. It splits only roughly, because a mistake does no more than
// change whether a result is stored.
func commands(line string) (all [][]string) {
	separators := strings.NewReplacer("\n", ";", "$(", ";", "(", ";", ")", ";", "`", ";")
	for rest := []rune(separators.Replace(line[:min(len(line), 4<<10)])); len(rest) > 0; {
		parser := shellwords.NewParser()
		words, err := parser.Parse(string(rest))
		for len(words) > 1 && (strings.Contains(words[0], "=") || slices.Contains(commandPrefixes, words[0])) {
			words = words[1:]
		}
		if len(words) > 0 {
			words[0] = strings.TrimSuffix(path.Base(words[0]), ".exe")
			all = append(all, words)
		}
		if err != nil || parser.Position < 0 {
			break
		}
		rest = rest[min(parser.Position+1, len(rest)):]
	}
	return all
}

// printsSource reports whether a command prints a diff or a source file.
func printsSource(words []string) bool {
	switch words[0] {
	case "git":
		return containsAny(words, gitPrinters)
	case "diff":
		return true
	}
	return slices.Contains(printers, words[0]) && slices.ContainsFunc(words[1:], isSourceFile)
}

// isSourceFile reports whether an argument names source: a file that is not data, or all the files of a folder.
func isSourceFile(word string) bool {
	extension := strings.ToLower(path.Ext(word))
	hasExtension := len(extension) > 1 && isLower(rune(extension[1])) && extension != ".txt"
	isBuildFile := strings.HasSuffix(word, "file") || strings.HasSuffix(word, "CMakeLists.txt") // Makefile, Dockerfile
	isWholeFolder := strings.HasSuffix(word, "/*") && !strings.Contains(word, "log")
	return (hasExtension || isBuildFile || isWholeFolder) && word[0] != '-' && !isData(word)
}

// namesLines reports whether a command picks lines by their numbers.
func namesLines(words []string) bool {
	hasNumber := slices.ContainsFunc(words[1:], func(word string) bool {
		return strings.Trim(word, "-+n=,p0123456789") == "" && strings.ContainsAny(word, "0123456789")
	})
	switch words[0] {
	case "sed":
		return hasNumber
	case "head", "tail":
		return hasNumber && !slices.Contains(words, "-c")
	case "awk":
		return slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "NR") })
	}
	return false
}

// retrieval reports whether a call ran ds-stash itself, and which handles it named.
func retrieval(e hook.Event) (handles []string, own bool) {
	if e.Shell == nil || !strings.Contains(e.Shell.Command, name) {
		return nil, false
	}
	for _, words := range commands(e.Shell.Command) {
		if len(words) > 1 && words[0] == name && slices.Contains(answeringCommands, words[1]) {
			own = true
			handles = append(handles, slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, "ds_") })...)
		}
	}
	return handles, own
}
