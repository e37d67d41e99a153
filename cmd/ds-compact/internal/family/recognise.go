package family

import (
	"slices"
	"strings"
)

// Recognise takes a command's words, without leading NAME=value words, and returns its family. The family is nil
// when the output must pass untouched; reason then says why, in a clause that never quotes the command.
func Recognise(argv []string) (f *Family, reason string) {
	for len(argv) > 0 {
		program, args := programName(argv[0]), argv[1:]
		inner, launches := launched(program, args)
		if !launches {
			return recogniseProgram(program, args)
		}
		launcherArgs := args[:len(args)-len(inner)]
		if f, reason := accept(&Family{}, launcherArgs, launcherRefusals[program]); f == nil { // as in "npx --help jest"
			return nil, reason
		}
		argv = inner
	}
	return nil, reasonUnknown
}

// programs maps the names of programs to the function that judges their arguments.
var programs = []struct {
	names     []string
	recognise func(args []string) (*Family, string)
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

func recogniseProgram(program string, args []string) (*Family, string) {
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
