package script

import (
	"cmp"
	"strings"
	"testing"
)

func TestWorkingDirectory(t *testing.T) {
	root := tempDir(t, "a/b", "c")
	dir := func(c *Command) string { return cmp.Or(strings.Replace(c.Dir, root, ".", 1), "unknown") }
	for _, c := range []lineCase{
		{`cd a; probe; cd b; probe; cd ../../c; probe`, "./a; ./a/b; ./c"},
		{`cd && probe`, "/home/dev"},
		{`cd a; cd -; probe`, "."},
		{`pushd a; probe; popd; probe`, "./a; ."},
		{`(cd a); cd a | cd c; probe`, "."},
		{`command cd a; probe`, "./a"},
		{`nohup cd a; probe`, "."},
		{`env -C a probe; probe`, "./a; ."},
		{`cd $x; probe`, "unknown"},
		{`cd a c; probe`, "unknown"},

		// A cd that may fail counts only for what cannot run after the failure.
		{`cd missing && probe; probe`, "./missing; unknown"},
		{`cd missing || exit 1; probe`, "./missing"},
		{`cd missing || { echo no; return; }; probe`, "./missing"},
		{`set -eu; cd missing; probe`, "./missing"},
		{`mkdir -p new; cd new; probe`, "./new"},

		// Branches must agree.
		{`if x; then cd a; fi; probe`, "unknown"},
		{`if x; then cd a; else cd a; fi; probe`, "./a"},
		{`x || cd a; probe`, "unknown"},

		{`ssh host 'probe; cd /srv; probe'`, "unknown; /srv"},
	} {
		if got := showAll(followIn(t, c.line, root).named("probe"), dir); got != c.want {
			t.Errorf("%q\n got: %s\nwant: %s", c.line, got, c.want)
		}
	}
}

func TestAVariableHasEveryValueThatItMayHave(t *testing.T) {
	checkProbes(t, arguments, []lineCase{
		{`x=a; if t; then x=b; fi; probe $x`, "b|a"},
		{`if t; then x=a; else x=a; fi; probe $x`, "a"},
		{`if t; then x=a; fi; probe $x`, "a|<$x>"},
		{`x=a; case $t in 1) x=b;; 2) x=c;; esac; probe $x`, "a|b|c"},
		{`x=a; t || x=b; probe $x`, "a|b"},
		{`x=a; x+=b; probe $x`, "<$x>"},
		{`x=a; read x; probe $x`, "<$x>"},
		{`for x; do probe $x; done`, "<$x>"},
		{`x=a; ssh host 'probe $x'`, "<$x>"},
	})
}

func TestALongLoopIsFollowedOnce(t *testing.T) {
	probes := follow(t, "for x in "+strings.Repeat("a ", maxRepeats+1)+"; do probe $x; done").named("probe")
	if len(probes) != 1 || len(probes[0].Args) != maxRepeats+1 {
		t.Errorf("got %s", showAll(probes, arguments))
	}
}

func TestAFileThatATestShowsToBeAbsent(t *testing.T) {
	checkProbes(t, func(c *Command) string { return cmp.Or(c.Absent, "none") }, []lineCase{
		{`[ -f a ] || probe; probe`, "/app/a; none"},
		{`[ -f a ] && probe`, "none"},
		{`test ! -e a && probe`, "/app/a"},
		{`! test -s a && probe`, "/app/a"},
		{`x && [[ ! -f a ]] && probe`, "/app/a"},
		{`if [ ! -f a ]; then probe; else probe; fi`, "/app/a; none"},
		{`if [[ -f a ]]; then probe; else probe; fi; probe`, "none; /app/a; none"},
		{`[ -d a ] || probe`, "none"},
		{`[ -f "$x" ] || probe`, "none"},
	})
}

func TestTargetHints(t *testing.T) {
	hints := func(c *Command) string { return strings.Join(strings.Fields(strings.Join(c.TargetHints(), " ")), " ") }
	checkProbes(t, hints, []lineCase{
		{`export A=1; B=2; C=3 probe`, "C=3 A=1"},
		{`env A=1 B=$x probe`, "B=$x A=1"},
		{`export A=1; ssh -p 22 host probe`, "-p 22 host"},
	})
}
