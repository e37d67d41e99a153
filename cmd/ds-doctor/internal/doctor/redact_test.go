package doctor

import (
	"os"
	"path/filepath"
	"testing"

	"downshift/pkg/tools"
)

func TestAKeyThatCannotBeRead(t *testing.T) {
	x, state := newExam(t)
	must(t, os.MkdirAll(filepath.Join(state, keyFile), 0o700)) // even root cannot read a directory
	x.redactKey(state)
	checkFindings(t, x, fail("key cannot be read", "Delete "+filepath.Join(state, keyFile)))
}

func TestRedactionIsTriedOnTheUsersDiskAndLeavesNothing(t *testing.T) {
	needPOSIX(t)
	const (
		hides     = `echo '{"stdout":"DB_PASSWORD=[REDACTED-SECRET-1]"}'`
		withholds = `echo '{"systemMessage":"[ds-redact withheld this text because it could not be redacted: ` +
			`write '$DOWNSHIFT_STATE_DIR'/k: no space left. The user can run ds-doctor.]"}'`
	)
	for name, c := range map[string]struct {
		script string
		want   finding
	}{
		"it hides":     {hides, pass("can keep a sample secret")},
		"it withholds": {withholds, fail("/.downshift/k: no space left", "Free space")},
		"open vaults":  {`mkdir -p "$DOWNSHIFT_STATE_DIR/vaults"; ` + hides, fail("vaults is not a private directory", "Delete")},
	} {
		t.Run(name, func(t *testing.T) {
			x, state := newExam(t)
			write(t, filepath.Join(state, vaultsDir), "", 0o600)
			program := filepath.Join(t.TempDir(), "ds-redact")
			write(t, program, "#!/bin/sh\n: >\"$DOWNSHIFT_STATE_DIR/redact.key\"\n"+c.script, 0o700)
			x.Located = tools.Programs{tools.Redact: program}
			x.redaction()
			checkFindings(t, x, c.want)
			if left, _ := os.ReadDir(state); len(left) != 1 {
				t.Errorf("the state directory holds %v", left)
			}
		})
	}
}
