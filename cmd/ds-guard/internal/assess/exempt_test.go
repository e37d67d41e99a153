package assess

import (
	"context"
	"testing"

	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/pkg/config"
)

func TestAWildcardInAWordStaysInOneArgument(t *testing.T) {
	s := newProject(t)
	s.Exempt = []string{"rm -rf notes/*", "psql -c DROP TABLE tmp_*", "echo * > notes/*", "./scripts/* now"}
	expect(t, s, report.Routine,
		`rm -rf notes/todo.md`, `sudo /bin/rm -rf notes/*`, `psql -c 'DROP TABLE tmp_a'`, `echo a b > notes/todo.md`,
		`./scripts/wipe now`)
	expect(t, s, report.Review, `rm -rf notes/todo.md src`, `rm -rf notes/../src`, `rm -rf notes/{a,../src}`, `rm -rf notes/$X`,
		`psql -c 'DROP TABLE tmp_a' -c 'DROP TABLE users'`, `echo a > notes/../.env`, `./scripts/../wipe now`)
	expect(t, s, report.Deny, `rm -rf notes/a ~`, `rm -rf notes/..`)
}

func TestALoneWildcardIsAnyArguments(t *testing.T) {
	s := newProject(t)
	s.Exempt = []string{"git clean *", "rm * notes", "yarn prisma *"}
	expect(t, s, report.Routine, `git clean`, `git clean -fd ../app "$X"`, `rm -r -f notes`, `yarn prisma migrate reset`)
	expect(t, s, report.Review, `rm -rf notes src`, `git clean -fd; git reset --hard`, `yarn prisma generate; prisma migrate reset`)

	late, cancel := context.WithCancel(t.Context())
	cancel()
	if got := Line(late, `git clean -fd; rm -rf ../other notes`, s); got.Verdict != report.Routine || got.Fault != nil || len(got.Facts) > 0 {
		t.Errorf("an exempt command asked git or left facts: %+v", got)
	}
}

func TestOnlyAnExactExemptionLiftsADenial(t *testing.T) {
	s := newProject(t)
	s.Rules = []config.GuardRule{{Command: "make ship*", Verdict: "deny"}, {Command: "make try"}}
	s.Exempt = []string{"rm *", "git push *", "make *", "cat * > /dev/*", "python3 *", "git push -f origin master", "make ship-docs"}
	expect(t, s, report.Deny,
		`rm -rf ~`, `rm -rf *`, `git push -f origin main`, `make ship`, `cat a > /dev/sda`,
		`python3 -c "import os; os.system('rm -rf ~')"`)
	expect(t, s, report.Routine, `rm -rf notes`, `git push -f`, `make try`, `git push -f origin master`, `make ship-docs`)
}
