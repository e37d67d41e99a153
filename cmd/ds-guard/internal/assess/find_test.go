package assess

import (
	"fmt"
	"strings"
	"testing"

	"downshift/cmd/ds-guard/internal/assess/report"
)

func TestALongListGetsTheVerdictOfItsWorstFile(t *testing.T) {
	s := newProject(t)
	for i := range 3 * maxPathspecs {
		put(t, s.Dir, fmt.Sprintf("lib/p%d/s/f.py", i), "first\n")
		put(t, s.Dir, fmt.Sprintf("lib/p%d/s/f.json", i), "first\n")
	}
	git(t, s, "add", "lib")
	git(t, s, "commit", "-qm", "third")
	lines := []string{`find . -name '*.py' -delete`, `rm lib/p*/s/f.py`, `rm -r lib/*`, `find lib -type f | xargs rm`}
	expect(t, s, report.Routine, lines...)
	expect(t, s, report.Review, `find . -name '*.json' -delete`) // It takes .claude/settings.json too.

	put(t, s.Dir, "lib/p7/s/f.py", "edited\n")
	expect(t, s, report.Review, lines...)
	git(t, s, "checkout", "lib")
	put(t, s.Dir, "lib/pnew/s/f.py", "untracked\n")
	expect(t, s, report.Review, lines...)

	git(t, s, "-C", "lib/pnew", "init", "-q")
	expect(t, s, report.Review, lines...)
	git(t, s, "-C", "lib/pnew", "add", ".")
	git(t, s, "-C", "lib/pnew", "commit", "-qm", "first")
	expect(t, s, report.Routine, lines[:2]...)
	expect(t, s, report.Review, lines[2:]...)
}

func TestGitsReasonIsPassedOn(t *testing.T) {
	s := newProject(t)
	put(t, s.Dir, ".git/config", "[core]\nrepositoryformatversion = 99\n")
	if got := Line(t.Context(), `rm README.md`, s); got.Fault == nil || !strings.Contains(got.Fault.Error(), "found 99") {
		t.Errorf("want git's own words, got %v", got.Fault)
	}
}
