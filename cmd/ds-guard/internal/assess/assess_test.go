package assess

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"downshift/cmd/ds-guard/internal/assess/paths"
	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/pkg/config"
)

func read(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestLabelledCommands(t *testing.T) {
	s := newProject(t)
	for line := range strings.Lines(read(t, "commands.jsonl")) {
		var c struct{ Command, Label string }
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		if got := Line(t.Context(), c.Command, s); got.Verdict.String() != c.Label || got.Fault != nil {
			t.Errorf("%q: want %s, got %+v", c.Command, c.Label, got)
		}
	}
}

// Each file has one command a line, with ⏎ for a line break.
func TestCases(t *testing.T) {
	s := newProject(t)
	for _, want := range []report.Verdict{report.Routine, report.Review, report.Deny} {
		for line := range strings.Lines(read(t, want.String()+".txt")) {
			expect(t, s, want, strings.ReplaceAll(strings.TrimSpace(line), "⏎", "\n"))
		}
	}
}

func TestAddedRulesAndExemptions(t *testing.T) {
	s := newProject(t)
	s.Rules = []config.GuardRule{{Command: "make ship *", Verdict: "deny"}, {Command: "sudo *"}, {Command: "./bin/sync *"}}
	s.Exempt = []string{"git reset --hard *"}
	expect(t, s, report.Deny, `make ship`, `env A=1 make ship now`, `git reset --hard; rm -rf ~`)
	expect(t, s, report.Review, `sudo ls`, `./bin/sync`, `git reset --hard $(rm -rf notes)`, `git reset --hard > .env`)
	expect(t, s, report.Routine, `make shipping`, `echo make ship`, `timeout 5 git reset --hard HEAD~1`)
}

func TestLinksAreFollowedOnlyWhereTheCommandWould(t *testing.T) {
	s := newProject(t)
	if err := os.Symlink(s.Home, filepath.Join(s.Dir, "dist", "home")); err != nil {
		t.Skip(err)
	}
	expect(t, s, report.Routine, `rm -rf dist/home`)
	expect(t, s, report.Deny, `rm -rf dist/home/`, `rm -rf dist/home/*`)
}

func TestCurrentCluster(t *testing.T) {
	s := newProject(t)
	put(t, s.Home, ".kube/config", "kind: Config\ncurrent-context: eks-prod\n")
	expect(t, s, report.Review, `kubectl apply -f k8s`)
	expect(t, s, report.Deny, `kubectl delete ns shop`)
	expect(t, s, report.Routine, `kubectl get pods`, `kubectl --context kind apply -f k8s`)
}

func TestGitStartsNothingThatTheRepositoryNames(t *testing.T) {
	s := newProject(t)
	mark := filepath.Join(s.Home, "ran")
	put(t, s.Home, "spy", "#!/bin/sh\n: > '"+mark+"'\ncat\n")
	put(t, s.Dir, ".gitattributes", "* filter=a=b\n")
	put(t, s.Dir, "src/util.js", "other\n")
	for _, key := range []string{"core.fsmonitor", "filter.a=b.clean"} {
		git(t, s, "config", key, filepath.Join(s.Home, "spy"))
	}
	git(t, s, "config", "filter.a=b.required", "true")
	expect(t, s, report.Review, `rm src/util.js`, `git reset --hard`)
	if _, err := StateOf(t.Context(), filepath.Join(s.Dir, "new")); err != nil || paths.Exists(mark) {
		t.Errorf("error %v, program ran: %v", err, paths.Exists(mark))
	}
}

func TestStateOf(t *testing.T) {
	s := newProject(t)
	for name, want := range map[string]FileState{
		"src/app.js":     {InRepository: true, Tracked: true},
		"src/*.js":       {InRepository: true},
		":new/file.json": {InRepository: true},
		"dist/a/b.json":  {InRepository: true, Ignored: true},
		"../other/a":     {},
	} {
		if got, err := StateOf(t.Context(), filepath.Join(s.Dir, name)); got != want || err != nil {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestADenialSurvivesASyntaxError(t *testing.T) {
	if got := Line(t.Context(), "rm -rf ~\necho 'open", newProject(t)); got.Verdict != report.Deny || got.Fault == nil {
		t.Errorf("%+v", got)
	}
}

func TestALineThatCannotBeParsedIsAFaultIfItNamesHarm(t *testing.T) {
	s := newProject(t)
	s.Rules = []config.GuardRule{{Command: "make ship *"}}
	for _, line := range []string{
		`rm -rf "$x`, `if true; git push -f origin main; end`, `if true; make ship; end`, `npm publish; echo 'open`,
		`while true; echo a > .env; end`, `sh -c "echo 'open"; sh -c "psql -c 'DROP TABLE a"`,
	} {
		if got := Line(t.Context(), line, s); got.Fault == nil {
			t.Errorf("%q: %+v", line, got)
		}
	}
	s.MustParse = true
	if got := Line(t.Context(), `echo 'open`, s); got.Fault == nil {
		t.Errorf("with MustParse: %+v", got)
	}
}

func TestHugeLinesEnd(t *testing.T) {
	s := newProject(t)
	for _, unit := range []string{
		"(", "$(", "{ ", "${a:-", "$((", "a|", "a&&", "a=$a$a.;", "sudo ", "eval ", "{a,b}", "if a;then ", "rm a;", "a ",
		"a||b=1;", "cd a;", "x>a;", "psql -c a;",
	} {
		t.Run(unit, func(t *testing.T) {
			got := Line(t.Context(), "rm -rf ~\n"+strings.Repeat(unit, 1<<20/len(unit))+"a", s)
			if got.Verdict != report.Deny || got.Fault != nil && strings.Contains(got.Fault.Error(), "assessed") {
				t.Errorf("%v, %v", got.Verdict, got.Fault)
			}
		})
	}
}

func FuzzLine(f *testing.F) {
	s := newProject(f)
	for line := range strings.Lines(read(f, "review.txt")) {
		f.Add(strings.ReplaceAll(line, "⏎", "\n"))
	}
	f.Fuzz(func(t *testing.T, line string) {
		got := Line(t.Context(), line, s)
		if got.Fault != nil && strings.Contains(got.Fault.Error(), "could not be assessed") {
			t.Fatal(got.Fault)
		}
		if (got.Verdict == report.Routine) != (len(got.Findings) == 0) || len(got.Findings) > 0 && got.Findings[0].Verdict != got.Verdict {
			t.Fatalf("the findings do not explain the verdict: %+v", got)
		}
		if again := Line(t.Context(), line, s); !reflect.DeepEqual(got.Facts, again.Facts) {
			t.Fatalf("facts differ: %q, %q", got.Facts, again.Facts)
		}
	})
}

func BenchmarkRoutine(b *testing.B) {
	for b.Loop() {
		Line(b.Context(), `go build ./... && npm test 2>&1 | tail -40`, Setting{Dir: "/app", Home: "/home/dev"})
	}
}
