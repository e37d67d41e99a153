package assess

import (
	"context"
	"strings"
	"testing"

	"downshift/cmd/ds-guard/internal/assess/report"
)

func TestFault01TextTakenForACommand(t *testing.T) {
	s := newProject(t)
	expect(t, s, report.Routine,
		`git commit -m "never rm -rf /"`, "cat > doc.md <<'EOF'\nrm -rf ~ $(rm -rf ~)\nEOF", `grep 'DROP TABLE' -r .`)
	expect(t, s, report.Deny, "bash <<EOF\nrm -rf ~\nEOF", `echo "$(rm -rf ~)"`, "cat > doc.md <<EOF\n$(rm -rf ~)\nEOF")
	expect(t, s, report.Review, "psql <<EOF\nDROP TABLE users;\nEOF")
}

func TestFault02AMatchAcrossWords(t *testing.T) {
	expect(t, newProject(t), report.Routine, `[ -f "$f" ] && git push origin main`, `ls .git/rebase-merge`, `rm dist/app.js; ls -rf /`)
}

func TestFault03OneSpellingOnly(t *testing.T) {
	s := newProject(t)
	expect(t, s, report.Review,
		`git checkout -- .`, `git checkout .`, `git -C src checkout HEAD app.js`, `git restore :/`, `git switch -f main`)
	expect(t, s, report.Deny,
		`git push origin +HEAD:main`, `git push -uf origin HEAD:refs/heads/main`, `git push origin :main`, `\r'm' ~ -fR`)
}

func TestFault04APrefixHidesTheCommand(t *testing.T) {
	s := newProject(t)
	for _, prefix := range []string{
		"FOO=1", "sudo -u root", "env -i A=b", "timeout -s KILL 5", "nice -n 5 nohup", "ds-compact --", "true &&", "eval",
		"ds_value_1=$(command cat f) || exit;",
	} {
		expect(t, s, report.Deny, prefix+" rm -rf ~")
		expect(t, s, report.Routine, prefix+" rm -rf dist")
	}
}

func TestFault05NoContext(t *testing.T) {
	s := newProject(t)
	expect(t, s, report.Routine, `rm -rf dist`, `git restore src/util.js`, `rm -r bin`)
	expect(t, s, report.Review, `rm -rf notes`, `git restore src/app.js`, `rm .env`, `rm -r data`, `rm data/users.csv`)
	put(t, s.Dir, "src/logs/view.js", "new\n")
	put(t, s.Dir, "coverage/lcov.info", "new\n")
	expect(t, s, report.Review, `rm -r src/logs`, `rm src/logs/view.js`)
	expect(t, s, report.Routine, `rm -r coverage`, `rm coverage/lcov.info`)
	git(t, s, "add", "-A")
	git(t, s, "commit", "-qm", "third")
	expect(t, s, report.Routine, `rm -rf notes src`, `git reset --hard`)
}

func TestFault06VariablesAndCd(t *testing.T) {
	s := newProject(t)
	expect(t, s, report.Routine, `t=$(mktemp -d); rm -rf "$t"`, `git status "$X"`, `(cd ~); rm -rf dist`)
	expect(t, s, report.Review, `rm -rf "$X"`, `cd "$X" && rm -rf *`)
	expect(t, s, report.Deny, `cd ~ && rm -rf *`, `d=~; if x; then d=dist; fi; rm -rf $d`)
}

func TestFault07OnlyFilesAndGitAreCovered(t *testing.T) {
	s := newProject(t)
	expect(t, s, report.Review,
		`prisma migrate reset --force`, `kubectl delete pvc a`, `kubectl delete pvc a --dry-run=none`,
		`az group delete -n a`)
	expect(t, s, report.Routine, `kubectl delete pvc a --dry-run=server`, `npm publish --dry-run`)
}

func TestFault08DenialIsTheOnlyAnswer(t *testing.T) {
	got := Line(t.Context(), `sudo git reset --hard`, newProject(t))
	if got.Verdict != report.Review || got.Branch != "feature/x" || len(got.Facts) == 0 {
		t.Fatalf("%+v", got)
	}
	if f := got.Findings[0]; f.Command != "git reset --hard" || !strings.Contains(f.Reason, "src/app.js") || f.Safer == "" {
		t.Errorf("%+v", f)
	}
}

func TestFault09TheAnswerDependsOnLoad(t *testing.T) {
	s := newProject(t)
	late, cancel := context.WithCancel(t.Context())
	cancel()
	const routine = `go test ./... > new.txt && git commit -am x && git push; rm -rf node_modules`
	if got := Line(late, routine, s); got.Verdict != report.Routine || got.Fault != nil {
		t.Errorf("a routine line needed git or time: %+v", got)
	}
	if got := Line(late, `rm -rf src; rm -rf ~`, s); got.Verdict != report.Deny || got.Fault == nil {
		t.Errorf("want a denial and a fault: %+v", got)
	}
}

func TestFault12ItBlocksItsOwnDiagnosis(t *testing.T) {
	expect(t, newProject(t), report.Routine, `ds-guard explain 'git reset --hard'`, `ds-guard explain rm -rf /`)
}
