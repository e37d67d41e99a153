package recognise

import (
	"slices"
	"strings"

	"downshift/cmd/ds-compact/internal/family"
)

// A taskRunner describes the command line of a program that runs a project's tasks by name.
type taskRunner struct {
	valueFlags []string // its flags that take the next word as their value
	refusals   []refusal
	// tasks returns the names of the tasks to run. It gets the words before "--", and those of them that are operands.
	tasks func(args, words []string) []string
}

func (t taskRunner) recognise(args []string) (*family.Family, string) {
	own, passed := cutArguments(args)
	if f, reason := accept(&family.TaskScript, own, t.refusals); f == nil {
		return nil, reason
	}
	if slices.Contains(passed, "-w") || endsInWatchFlag(own) {
		return nil, reasonWatcher
	}
	tasks := t.tasks(own, withoutSettings(operands(own, t.valueFlags)))
	if len(tasks) == 0 { // The default task may be anything, and is often a list or a menu.
		return nil, reasonTask
	}
	if reason := judgeTargets(tasks, reasonTask); reason != "" {
		return nil, reason
	}
	return acceptReporters(&family.TaskScript, args, scriptRefusals, scriptReporters)
}

// cutArguments separates a program's own arguments from those after "--", which it passes on.
func cutArguments(args []string) (own, passed []string) {
	if i := slices.Index(args, "--"); i >= 0 {
		return args[:i], args[i+1:]
	}
	return args, nil
}

// withoutSettings removes the NAME=value words.
func withoutSettings(words []string) []string {
	return slices.DeleteFunc(words, func(word string) bool { return strings.Contains(word, "=") })
}

// withoutVerb removes the first word if it is one of verbs.
func withoutVerb(words []string, verbs ...string) []string {
	if len(words) > 0 && slices.Contains(verbs, words[0]) {
		return words[1:]
	}
	return words
}

var miseFlags = []string{"-C", "--cd", "-E", "--env", "-j", "--jobs", "-o", "--output", "-s", "--shell", "-t", "--tool", "--timeout"}

var mise = taskRunner{
	valueFlags: miseFlags,
	refusals:   []refusal{{reasonListing, []string{"-n"}}, {reasonInteractive, []string{"--raw", "-r"}}},
	// The words after a task are its arguments, until ":::" starts the next task.
	tasks: func(_, words []string) (tasks []string) {
		words = withoutVerb(words, "run", "r")
		for i, word := range words {
			if i == 0 || words[i-1] == ":::" || isOtherWork(word) {
				tasks = append(tasks, word)
			}
		}
		return tasks
	},
}

var just = taskRunner{
	valueFlags: []string{"-f", "--justfile", "-d", "--working-directory", "-E", "--dotenv-path", "--dotenv-filename", "--shell", "--color"},
	refusals: []refusal{
		{reasonListing, []string{"-n", "-l", "--list", "-s", "--show", "--summary", "--dump", "--evaluate", "--variables", "--groups"}},
		{reasonHelp, []string{"--usage"}},
		{reasonInteractive, []string{"--choose", "-e", "--edit"}},
		{reasonTask, []string{"-c", "--command"}},
	},
	// Only the justfile says whether a later word is an argument or another recipe, so its name decides.
	tasks: func(_, words []string) (tasks []string) {
		for i, word := range words {
			isFirst := i == 0 || i == 1 && words[0] == "clean"
			if isFirst || isOtherWork(word) {
				tasks = append(tasks, word)
			}
		}
		return tasks
	},
}

var goTask = taskRunner{
	valueFlags: []string{"-d", "--dir", "-t", "--taskfile", "-o", "--output", "-C", "--concurrency"},
	refusals: []refusal{
		{reasonListing, []string{"-n", "--dry", "-l", "-a", "--list-all", "--summary", "--status"}},
		{reasonWatcher, []string{"-w"}},
		{reasonInteractive, []string{"--interactive"}},
	},
	tasks: func(_, words []string) []string { return words },
}

var turbo = taskRunner{
	valueFlags: []string{
		"-F", "--filter", "--cwd", "--concurrency", "--cache", "--cache-dir", "--env-mode", "--log-order", "--log-prefix",
		"--output-logs", "--team", "--token",
	},
	refusals: []refusal{{reasonListing, []string{"--dry", "--graph"}}},
	tasks:    func(_, words []string) []string { return afterLast("#", withoutVerb(words, "run")) }, // as in "web#build"
}

var nxTargetFlags = []string{"-t", "--target", "--targets"}

var nx = taskRunner{
	refusals: []refusal{{reasonListing, []string{"--graph"}}, {reasonInteractive, []string{"--tui"}}},
	tasks: func(args, words []string) []string {
		switch {
		case len(words) == 0:
			return nil
		case words[0] == "run-many" || words[0] == "affected":
			return nxTargets(args)
		case words[0] == "run" && len(words) > 1:
			_, target, _ := strings.Cut(words[1], ":") // as in "web:test:ci"
			return []string{target}
		}
		return words[:1]
	},
}

// nxTargets reads "-t lint test" and "--targets=lint,test".
func nxTargets(args []string) (targets []string) {
	inList := false
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") {
			flag, value, _ := strings.Cut(arg, "=")
			inList = slices.Contains(nxTargetFlags, flag)
			arg = value
		}
		if inList && arg != "" {
			targets = append(targets, strings.Split(arg, ",")...)
		}
	}
	return targets
}

var lerna = taskRunner{
	valueFlags: []string{"--scope", "--ignore", "--since", "--concurrency", "--loglevel", "--npm-client"},
	tasks: func(_, words []string) []string {
		if len(words) < 2 || words[0] != "run" {
			return nil
		}
		return strings.Split(words[1], ",")
	},
}

// afterLast returns the part of each word after its last separator.
func afterLast(separator string, words []string) (parts []string) {
	for _, word := range words {
		parts = append(parts, word[strings.LastIndex(word, separator)+1:])
	}
	return parts
}
