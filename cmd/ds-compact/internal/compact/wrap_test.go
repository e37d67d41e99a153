package compact

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"downshift/cmd/ds-compact/internal/line"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func testPrefix() Prefix { return Prefix{Path: "/bin/ds-compact", Name: "ds-compact"} }

// wantWrapped takes lines in which "@" marks where the prefix must go, and "%" where it must go with its path.
func wantWrapped(t *testing.T, lines ...string) {
	t.Helper()
	for _, marked := range lines {
		text := strings.NewReplacer("@", "", "%", "").Replace(marked)
		want := strings.NewReplacer("@", "ds-compact -- ", "%", "/bin/ds-compact -- ").Replace(marked)
		if w, err := Wrap(text, nil, testPrefix); w.Line != want {
			t.Errorf("%q became %q (%v), want %q", text, w.Line, err, want)
		}
	}
}

func wantLeft(t *testing.T, reasons map[string]string) {
	t.Helper()
	for text, reason := range reasons {
		if w, err := Wrap(text, nil, testPrefix); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%q became %q (%v), want it left for %q", text, w.Line, err, reason)
		}
	}
}

func TestAcceptedForms(t *testing.T) {
	wantWrapped(t,
		"@go test ./...",
		"cd naïve/日本 && @go test -run ^TestA ./...",
		"CGO_ENABLED=0 A=b @go test",
		"@go vet ./... ; echo done && @go test",
		"git log | head -n 3; @go test | tail -20",
		"DOWNSHIFT_EXEC=0 go vet; @go test",
		"PATH=/x %go test",
		"@go vet && source env/bin/activate && %go test",
	)
	wantLeft(t, map[string]string{
		"":                                 "an empty command",
		"cd x && ls":                       "not a known",
		"DOWNSHIFT_EXEC=0 go test":         "DOWNSHIFT_EXEC",
		"export DOWNSHIFT_EXEC=0; go test": "DOWNSHIFT_EXEC",
		"go test" + strings.Repeat(" x", line.Limit): "16 KiB",
	})
	if _, err := Wrap("go test", nil, func() Prefix { return Prefix{} }); err == nil {
		t.Error("wrapped with a path that does not resolve")
	}
}

func TestPitfall13WatchersAreNotWrapped(t *testing.T) {
	wantLeft(t, map[string]string{"vitest --watch": "watch", "npx jest --watchAll": "watch", "go test &": "background"})
}

func TestPitfall18JudgingByTheFirstWord(t *testing.T) {
	wantWrapped(t, "@go test && ./other.sh")
	wantLeft(t, map[string]string{
		"go test\n./other.sh":              "a newline",
		"go test $(./other.sh)":            "an expansion",
		"go test `./other.sh`":             "an expansion",
		"go test <(./other.sh)":            "a subshell",
		"go test || ./other.sh":            "the operator ||",
		"go test & ./other.sh":             "background",
		"(go test)":                        "a subshell",
		"go test ~/x":                      "an expansion",
		"go test ./{a,b}":                  "an expansion",
		"go test *.go":                     "a glob",
		"go test -run 'A'":                 "a quote",
		`go test a\ b`:                     "a quote",
		"go test # note":                   "a comment",
		"go test <<EOF":                    "a heredoc",
		"go test;":                         "an empty command",
		"go test;; ls":                     "an empty command",
		"go\u00a0test; go test":            "a control character",
		"if true; then go test; fi":        "the shell word if",
		"alias go=x; go test":              "the shell word alias",
		"while true; do ls; go test; done": "the shell word while",
	})
}

func TestPitfall19NeverWrapTwice(t *testing.T) {
	wantLeft(t, map[string]string{"ds-compact -- go test": "already", "go vet && /x/ds-compact go test": "already"})
	for text, want := range map[string]string{
		`ds-compact -- make deploy`:                                          `make deploy`,
		`A=1 timeout -k 1 5 '/my bin/ds-compact' make "a b" &`:               `A=1 timeout -k 1 5 make "a b" &`,
		"ls || ds-compact -- ds-compact -- rm x >log\nds-compact y":          "ls || rm x >log\ny",
		`echo $(ds-compact -- make deploy)`:                                  `echo $(make deploy)`,
		`timeout -s KILL 9 ds-compact make; echo x | xargs ds-compact -- rm`: `timeout -s KILL 9 make; echo x | xargs rm`,
		`echo "a $(ds-compact -- make deploy)"`:                              `echo "a $(make deploy)"`,
		`"ds-compact" "--" make`:                                             `make`,
	} {
		if got, _ := line.Unwrap(text); got != want {
			t.Errorf("%q is seen as %q, want %q", text, got, want)
		}
	}
	for _, text := range []string{
		`echo ds-compact -- make`, `git commit -m "a; ds-compact -- make"`, `ds-compact explain make`, `ds-compact replay make`,
		"cat <<'EOF'\nds-compact -- make\nEOF", "ls # ; ds-compact make",
	} {
		if _, inner := line.Unwrap(text); inner != nil {
			t.Errorf("%q is taken to run %q", text, inner)
		}
	}
}

func TestPitfall20AProgramIsTheReader(t *testing.T) {
	for _, text := range []string{
		"go test -v | grep -c PASS", "go test > log", "go test >>log 2>&1", "go test &> log", "go test 2>&1 >log", "go test 1>&2",
		"go test | tail -f", "go test | tail -n +2", "go test | tail -5 log", "go test | tail -5 | wc -l",
		"go test |& tee log", "go test | tail -5 > log",
	} {
		if w, err := Wrap(text, nil, testPrefix); err == nil {
			t.Errorf("%q became %q", text, w.Line)
		}
		if _, err := Filterable(text, nil); err == nil {
			t.Errorf("the result of %q is filtered", text)
		}
	}
}

func TestPitfall21MangledShell(t *testing.T) {
	wantWrapped(t, "@go test 2>&1", "  cd\tx&&@go   test  2>&1|tail -5 ;@go vet  ")
}

func TestFilterable(t *testing.T) {
	for text, want := range map[string]string{
		"go test -v && go vet":       "gotest",
		"go build && go test":        "gotest",
		"go build && go vet":         "gobuild",
		"cargo test && cargo clippy": "cargotest",
	} {
		if source, err := Filterable(text, nil); err != nil || source.Family.Name != want {
			t.Errorf("%q: got %+v, %v; want %s", text, source.Family, err, want)
		}
	}
	for text, want := range map[string]bool{
		`go test -run "A|B" ./...`:        true,
		"cd $DIR && go test ./*/ || true": true,
		"(cd x; go test) 2>&1 | tail -30": true,
		"go build ./... && go test ./...": true,
		"go test \\\n  ./a # why\n":       true,
		"go test; cat notes.txt":          false,
		"git status && go test":           false,
		"go test && go list ./...":        false,
		"go test $(go list ./...)":        false,
		"DOWNSHIFT_EXEC=0 go test":        false,
		"ds-compact -- go test":           false,
		"go test &":                       false,
		"cd x":                            false,
	} {
		if _, err := Filterable(text, nil); (err == nil) != want {
			t.Errorf("%q: %v", text, err)
		}
	}
}

// TestRewrittenLinesRunTheSameCommands gives random lines to bash, with stand-ins that record how they were called.
func TestRewrittenLinesRunTheSameCommands(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip("no bash")
	}
	dir := t.TempDir()
	const recorder = `#!/bin/sh
printf '%s\n' "${0##*/} in ${PWD##*/} with A=$A: $(printf '<%s>' "$@")" >>"$LOG"
echo out; echo err >&2
case "$*" in *fail*) exit 3 ;; esac
`
	for name, script := range map[string]string{
		"go": recorder, "pytest": recorder, "other": recorder, "ds-compact": "#!/bin/sh\nshift\nexec \"$@\"\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(script), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	run := func(text string) string {
		log := filepath.Join(dir, "log")
		_ = os.Remove(log)
		cmd := exec.Command(bash, "-c", text)
		cmd.Dir, cmd.Env = dir, []string{"PATH=" + dir + ":/usr/bin:/bin", "LOG=" + log}
		out, _ := cmd.Output()
		calls, _ := os.ReadFile(log)
		return string(calls) + string(out) + cmd.ProcessState.String()
	}
	wrapped := 0
	rapid.Check(t, func(t *rapid.T) {
		text := randomLine(t)
		if w, err := Wrap(text, nil, testPrefix); err == nil {
			wrapped++
			if before, after := run(text), run(w.Line); before != after {
				t.Fatalf("%q did\n%s\nbut %q did\n%s", text, before, w.Line, after)
			}
		}
	})
	if wrapped < 25 {
		t.Errorf("only %d lines were wrapped", wrapped)
	}
}

func randomLine(t *rapid.T) string {
	pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "piece") }
	odd := func() string { // mostly nothing, and now and then any shell syntax
		if rapid.IntRange(0, 29).Draw(t, "odd") != 17 {
			return ""
		}
		return pick("'", `"a b"`, "$A", "*", "#", "\n", "&", "||", "\\ ", "(", "2>", "~", "=", ";", "|", "{a,b}", " 2>&1 ")
	}
	var text string
	for i := range rapid.IntRange(1, 4).Draw(t, "commands") {
		if i > 0 {
			text += pick(" && ", "&&", "; ", ";", "\t;\t")
		}
		text += pick("", "", " ", "A=1 ", "A=é B=2  ") + odd() + pick("go test", "pytest", "go  vet", "go test", "other", "cd ..")
		for range rapid.IntRange(0, 2).Draw(t, "arguments") {
			text += " " + pick("-v", "./...", "fail", "日本", "a=b", "2", "--", "x::y") + odd()
		}
		text += pick("", "", " 2>&1") + pick("", "", " | tail -1", "|tail -n 2")
	}
	return text
}

// FuzzLine checks that wrapping only inserts prefixes, which can be seen through again.
func FuzzLine(f *testing.F) {
	for _, seed := range []string{"cd x && A=1 go test 2>&1 | tail -5; pytest", "cat <<E\nx\nE\nds-compact -- a 'b", "1&>x 2>&1<&-"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = Filterable(text, nil)
		w, err := Wrap(text, nil, testPrefix)
		if err != nil {
			return
		}
		bare, inner := line.Unwrap(w.Line)
		sameCommand := func(a []string, c wrapped) bool { return slices.Equal(a, c.before[len(c.before)-len(a):]) }
		if bare != text || !slices.EqualFunc(inner, w.wrapped, sameCommand) {
			t.Errorf("%q became %q, which is seen as %q", text, w.Line, bare)
		}
	})
}
