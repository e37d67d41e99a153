package recognise

import (
	"slices"
	"strings"
)

// A make target, package script or Gradle task is judged by the words of its name, as in "test:unit" or "buildDocs".
var (
	checkWords = []string{
		"test", "tests", "unittest", "unittests", "spec", "specs", "e2e", "check", "checks", "build", "compile", "all",
		"lint", "typecheck", "vet", "clippy", "verify", "coverage", "cover", "ci", "tsc", "assemble", "pytest", "jest",
		"vitest", "mocha", "rspec", "phpunit", "fmt", "format", "validate", "precommit",
	}
	// Any of these outweighs a check word: it names a server, a prompt, a listing or a change to something else.
	otherWords = []string{
		"dev", "serve", "server", "start", "preview", "live", "continuous", "ui", "debug", "inspect", "open",
		"interactive", "repl", "shell", "list", "help", "json", "xml", "print", "show", "deploy", "publish", "release",
		"push", "upload", "install", "uninstall", "migrate", "seed", "reset", "drop", "destroy", "delete", "ship", "up",
		"down", "logs", "cat",
	}
)

// judgeTargets returns "" if the names are all tests, builds or checks, perhaps after a clean. Otherwise it returns
// why not, which is otherReason unless the name tells more.
func judgeTargets(names []string, otherReason string) string {
	for _, name := range names {
		if name == "clean" && len(names) > 1 {
			continue
		}
		isCheck := false
		for _, word := range nameWords(name) {
			switch {
			case word == "watch" || word == "watcher":
				return reasonWatcher
			case slices.Contains(otherWords, word) && !isTestOf(name, word):
				return otherReason
			}
			vague := word != name && (word == "all" || word == "ci") // These say nothing in a longer name, such as "stop-all".
			if slices.Contains(checkWords, word) && !vague {
				isCheck = true
			}
		}
		if !isCheck {
			return otherReason
		}
	}
	return ""
}

// isTestOf reports whether a word in a name says only what is tested, as in "test:install".
func isTestOf(name, word string) bool {
	return name == "test:"+word && slices.Contains([]string{"install", "uninstall", "upload"}, word)
}

// isOtherWork reports whether a word that may be a task's name or only its argument names a watcher, a server or the like.
func isOtherWork(word string) bool {
	if strings.ContainsAny(word, "/.") { // a path
		return false
	}
	words := nameWords(word)
	return len(words) > 0 && (words[0] == "watch" || words[0] == "run" || slices.Contains(otherWords, words[0]))
}

// nameWords splits a name at punctuation and camel-case humps, into lower-case words.
func nameWords(name string) []string {
	var spaced strings.Builder
	afterLower := false
	for _, c := range []byte(name) {
		switch {
		case strings.IndexByte(":-_./", c) >= 0:
			c = ' '
		case afterLower && 'A' <= c && c <= 'Z':
			spaced.WriteByte(' ')
		}
		afterLower = 'a' <= c && c <= 'z'
		spaced.WriteByte(c)
	}
	return strings.Fields(strings.ToLower(spaced.String()))
}
