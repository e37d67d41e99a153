// Package recognise says which family a command belongs to, and refuses those whose output must pass untouched, such as
// watchers and listings. Call [Command] with a command's words.
package recognise

import (
	"slices"
	"strings"

	"downshift/cmd/ds-compact/internal/family"
)

// Command takes a command's words, without leading NAME=value words, and returns its family. The family is nil
// when the output must pass untouched; reason then says why, in a clause that never quotes the command.
func Command(argv []string) (f *family.Family, reason string) { return Custom(nil).Recognise(argv) }

// Recognise is like [Command], and also knows the user's commands.
func (c Custom) Recognise(argv []string) (f *family.Family, reason string) {
	if len(argv) == 0 {
		return nil, reasonUnknown
	}
	program, args := programName(argv[0]), argv[1:]
	if inner, launches := launched(program, args); launches {
		launcherArgs := args[:len(args)-len(inner)]
		if f, reason := accept(&family.Family{}, launcherArgs, launcherRefusals[program]); f == nil { // as in "npx --help jest"
			return nil, reason
		}
		f, reason = c.Recognise(inner)
		args = nil // They have been judged as the inner command.
	} else {
		f, reason = recogniseProgram(program, args)
	}
	if slices.Contains([]string{reasonUnknown, reasonTarget, reasonScript, reasonTask}, reason) {
		f, reason = c.recognise(argv, reason)
	}
	if f != nil && picksTests(f, args) {
		f = f.WithPicks()
	}
	return f, reason
}

// linters print findings and no noise, so they are no family.
var linters = []string{
	"tsc", "vue-tsc", "eslint", "oxlint", "biome", "ruff", "mypy", "pyright", "flake8", "golangci-lint", "staticcheck", "shellcheck",
	"rubocop",
}

// IsLinter reports whether a command only checks or formats code. It may share a line with a test or a build.
func IsLinter(argv []string) bool {
	for len(argv) > 0 {
		program, args := programName(argv[0]), argv[1:]
		inner, launches := launched(program, args)
		if launches {
			argv = inner
			continue
		}
		switch program {
		case "go", "cargo":
			return len(args) > 0 && args[0] == "fmt"
		case "gofmt", "prettier": // Without one of these flags they print the file.
			return containsAny(args, "-l", "-w", "--check", "--write")
		}
		return slices.Contains(linters, program)
	}
	return false
}

// programs maps the names of programs to the function that judges their arguments.
var programs = []struct {
	names     []string
	recognise func(args []string) (*family.Family, string)
}{
	{[]string{"go"}, recogniseGo},
	{[]string{"pytest", "py.test", "pytest-3"}, recognisePytest},
	{[]string{"unittest"}, recogniseUnittest},
	{[]string{"vitest"}, recogniseVitest},
	{[]string{"jest"}, recogniseJest},
	{[]string{"mocha", "_mocha"}, recogniseMocha},
	{[]string{"node", "nodejs", "tsx"}, recogniseNode},
	{[]string{"playwright"}, recognisePlaywright},
	{[]string{"npm", "pnpm", "yarn"}, recogniseNpm},
	{[]string{"bun"}, recogniseBun},
	{[]string{"mise"}, mise.recognise},
	{[]string{"just"}, just.recognise},
	{[]string{"task", "go-task"}, goTask.recognise},
	{[]string{"turbo"}, turbo.recognise},
	{[]string{"nx"}, nx.recognise},
	{[]string{"lerna"}, lerna.recognise},
	{[]string{"git"}, recogniseGit},
	{[]string{"cargo"}, recogniseCargo},
	{[]string{"make", "gmake"}, recogniseMake},
	{[]string{"cmake"}, recogniseCMake},
	{[]string{"ctest"}, recogniseCTest},
	{[]string{"rspec"}, recogniseRSpec},
	{[]string{"phpunit", "phpunit.phar"}, recognisePHPUnit},
	{[]string{"mvn", "mvnw"}, recogniseMaven},
	{[]string{"gradle", "gradlew"}, recogniseGradle},
	{[]string{"dotnet"}, recogniseDotnet},
	{[]string{"swift"}, recogniseSwift},
	{[]string{"xcodebuild"}, recogniseXcodebuild},
	{[]string{"next", "vite", "astro"}, recogniseWeb},
	{[]string{"tsup"}, recogniseTsup},
}

func recogniseProgram(program string, args []string) (*family.Family, string) {
	for _, p := range programs {
		if slices.Contains(p.names, program) {
			return p.recognise(args)
		}
	}
	return nil, reasonUnknown
}

// programName reduces a word such as ".venv/bin/python3.12" or "jest@30" to the name in the tables.
func programName(word string) string {
	name := word[strings.LastIndexAny(word, `/\`)+1:]
	name, _, _ = strings.Cut(name, "@")
	for _, extension := range [...]string{".exe", ".cmd", ".bat", ".js", ".mjs"} {
		name = strings.TrimSuffix(name, extension)
	}
	if bare := strings.TrimRight(name, "0123456789."); slices.Contains([]string{"python", "pypy", "php"}, bare) {
		return bare
	}
	return name
}
