package recognise

import (
	"slices"
	"strings"

	"downshift/cmd/ds-compact/internal/family"
)

// pickFlags has, by family, the flags that pick tests by name.
var pickFlags = map[string][]string{
	"gotest":     {"-run", "--run", "-test.run"},
	"pytest":     {"-k"},
	"unittest":   {"-k"},
	"cargotest":  {"--exact"},
	"mocha":      {"-g", "--grep", "-f", "--fgrep"},
	"playwright": {"-g", "--grep"},
	"rspec":      {"-e", "--example", "-E", "--example-matches"},
	"ctest":      {"-R", "--tests-regex"},
	"gradle":     {"--tests"},
	"maven":      {"-Dtest"},
	"dotnet":     {"--filter"},
}

// otherPickFlags are those of every other family, and of whatever a script may hide.
var otherPickFlags = []string{
	"-run", "-k", "-t", "--testNamePattern", "--test-name-pattern", "-g", "--grep", "--filter", "--tests", "-Dtest", "-only-testing",
}

var cargoValueFlags = []string{
	"-p", "--package", "--features", "-F", "--test", "--bin", "--example", "--target", "--manifest-path", "--profile", "-j", "--jobs",
	"--exclude", "--test-threads", "--skip", "--color", "--target-dir",
}

// picksTests reports whether a command's arguments pick tests by name.
func picksTests(f *family.Family, args []string) bool {
	if f.HidesRunner() {
		args = scriptArguments(f, args)
	}
	flags, listed := pickFlags[f.Name]
	if !listed {
		flags = otherPickFlags
	}
	if len(flagValues(args, flags)) > 0 || slices.ContainsFunc(args, namesTest) {
		return true
	}
	switch f.Name {
	case family.TaskScript.Name: // A word after the task's name may be passed on as a pattern, as in "just test-one TestA".
		words := withoutVerb(operands(args, nil), "run")
		return len(words) > 1 && !slices.Contains(checkWords, words[len(words)-1])
	case "cargotest":
		words := operands(args, cargoValueFlags)
		return len(words) > slices.Index(words, "test")+1
	case "unittest": // as in "tests.test_a.Case.test_b"
		return slices.ContainsFunc(args, func(arg string) bool { return strings.Count(arg, ".") > 1 })
	}
	return false
}

// scriptArguments leaves out the flags that are the launcher's own, such as "make -k", "nx -t" and "pnpm --filter".
func scriptArguments(f *family.Family, args []string) []string {
	if _, passed := cutArguments(args); passed != nil {
		return passed
	}
	if f.Name == family.MakeBuild.Name || f.Name == family.GitHooks.Name || containsAny(args, "run-many", "affected") {
		return nil
	}
	return skipFlags(args, packageFlags)
}

// namesTest matches pytest's "a.py::test_b", a file with a line number, and xcodebuild's "-only-testing:A/b".
func namesTest(arg string) bool {
	file, position, found := strings.Cut(arg, ":")
	if !found || position == "" {
		return false
	}
	isLine := strings.Trim(position, "0123456789") == ""
	return file == "-only-testing" || strings.Contains(file, ".") && (position[0] == ':' || isLine)
}
