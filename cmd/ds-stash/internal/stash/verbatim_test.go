package stash

import (
	"slices"
	"strings"
	"testing"

	"downshift/pkg/hook"
)

func shellEvent(command string) hook.Event { return hook.Event{Shell: &hook.Shell{Command: command}} }

func TestWhichCommandsStayVerbatim(t *testing.T) {
	for want, commands := range map[bool][]string{
		true: {
			"cat src/app.ts", "cat src/*", "cat m.R CMakeLists.txt", "cd x && nl Makefile", "cat package.json",
			"sudo cat 'a b.py' | grep -v '^#'", "git -C x diff HEAD~1", "git show abc",
			"sed -n '100,900p' app.log", "tail -n 400 app.log", "kubectl logs x | head -300", "awk 'NR>5 && NR<900' a.csv",
			"A=1 /bin/ds-compact -- make",
		},
		false: {
			"cat app.log", "cat /var/log/syslog", "cat server.log.1 out.txt", "kubectl get pods -A", "cat data/users.json",
			"python report.py", "git log",
			"sed 's/a.b/c/' app.log", "tail -c 90000 app.log", "grep -rn TODO src", "cat package-lock.json",
		},
	} {
		for _, command := range commands {
			if Verbatim(shellEvent(command), &hook.Result{Text: "output"}) != want {
				t.Errorf("%s: want verbatim = %v", command, want)
			}
		}
	}
	if Verbatim(shellEvent("tail -n 90000 app.log"), &hook.Result{Overflow: "file"}) {
		t.Error("lines that the client would not show anyway are left")
	}
}

func TestWhichResultsStayVerbatim(t *testing.T) {
	for r, want := range map[*hook.Result]bool{
		{File: "/p/main.go"}:                     true,
		{File: "/p/README.md"}:                   true,
		{File: "/p/locales/pt.json"}:             true,
		{File: "/p/requirements.txt"}:            true,
		{File: "/p/CHANGELOG"}:                   true,
		{File: "/p/app.log", Ranged: true}:       true,
		{File: "/p/App.LOG"}:                     false,
		{File: "/p/orders.csv"}:                  false,
		{File: "/p/build-output.txt"}:            false,
		{File: "/p/.eslintrc.json"}:              true,
		{Text: "#!/bin/sh\n"}:                    true,
		{Text: "From x\n\ndiff --git a/b b/b\n"}: true,
		{Text: "--- a\n+++ b\n@@ -1 +1 @@\n"}:    true,
		{Text: "a\n+++ starting\n"}:              false,
	} {
		if Verbatim(hook.Event{}, r) != want {
			t.Errorf("%+v: want verbatim = %v", r, want)
		}
	}
	if !Verbatim(shellEvent("go test"), &hook.Result{Text: "FAIL\n[ds-compact: 9 routine lines omitted]"}) {
		t.Error("a filtered test report is stored")
	}
}

func TestPitfallRetrievalLoop(t *testing.T) {
	handles, own := retrieval(shellEvent(`'/my bin/ds-stash' get ds_a1 --raw | jq .; ds-stash search "ds_b2" x`))
	if !own || !slices.Equal(handles, []string{"ds_a1", "ds_b2"}) {
		t.Errorf("own = %v, handles = %v", own, handles)
	}
	if _, own := retrieval(shellEvent(`grep -r "ds-stash get" docs`)); own {
		t.Error("a mention is taken for a retrieval")
	}
}

func TestPitfallStandingCost(t *testing.T) {
	for _, program := range []string{name, strings.Repeat("/long", 100) + "/" + name} {
		if text := guidance(program); len(text) > 600 || !strings.Contains(text, "ds-stash search") {
			t.Errorf("%d bytes: %s", len(text), text)
		}
	}
}
