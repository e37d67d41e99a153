//go:build e2e

package opencode

import (
	"testing"

	"downshift/scripts/e2e/world"
)

func TestOpenCodeInBothScopesLogsOnce(t *testing.T) {
	w := newWorld(t, "")
	w.Write("~/bin/go", "#!/bin/sh\ncat <<'END'\n"+world.PassingTests(60)+"PASS\nok  \tshop\t0.01s\nEND\n")
	w.Write("token", "TOKEN="+world.NewSecret()+"\n")
	w.Install("~/bin", "ds-route", "ds-compact", "ds-redact", "ds-guard")
	w.register("--with guard,redact")
	w.register("--scope project --with guard,redact")
	w.run(script{mainLane: {task("explore", world.Lookup), bash("go test -v"), bash("cat token"), bash("git push -f origin main")}}, "Go")
	for _, kind := range []string{"decision", "launch", "usage", "session", "compaction", "redaction", "guard"} {
		if records := w.Records(kind); len(records) != 1 {
			t.Errorf("%d records of the kind %q", len(records), kind)
		}
	}
}
