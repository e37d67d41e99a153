//go:build e2e

package claude

import (
	"fmt"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// Hooks race each other, so one good run proves little.
const togetherRuns = 20

// noisyWork gives a world a test run and a log that each print a secret, and returns the calls that show them.
func (w *World) noisyWork() (turns []Turn, values map[string]string) {
	values = map[string]string{"test run": world.NewSecret(), "log": world.NewSecret()}
	w.FakeGo()
	w.Write("~/output/fail", world.PassingTests(60)+strings.Replace(world.Failure, "want 100", "want 100 for "+values["test run"], 1)+"\n")
	w.Write("big.log", strings.Replace(world.BigLog(300e3), world.Needle, world.Needle+" with "+values["log"], 1))
	w.Replace(UserSettings, `"Bash",`, `"Bash","Bash(go test *)",`)
	// ds-compact wraps the first command. It wraps none with a quote, so it filters the results of the next two.
	// The third and the fourth are big enough for both ds-compact and ds-stash.
	return []Turn{
		calls(Bash("go test -v fail")),
		calls(Bash("go test -v -run 'A' fail")),
		calls(Bash("go test -v -run 'A' long-pass")),
		calls(Bash("cat big.log")),
	}, values
}

// resultBytes leaves out ds-redact's note, which ends the first result with a placeholder and is no part of any saving.
func (s Session) resultBytes(n int) (total int) {
	for i := range n {
		result, _, _ := strings.Cut(s.result(i), "\n\n<system-reminder>\nText of the form [REDACTED-")
		total += len(result)
	}
	return total
}

func TestAllToolsTogether(t *testing.T) {
	inManualAndAuto(t, func(t *testing.T, mode []string) {
		plain := redacting(t, "")
		turns, _ := plain.noisyWork()
		unaided := plain.Run(Script{mainLane: turns}, mode...)
		for run := range togetherRuns {
			t.Run(fmt.Sprint(run), func(t *testing.T) {
				t.Parallel()
				runTogether(t, guarded(t, "", "redact,stash,guard"), mode, unaided)
			})
		}
	})
}

func TestAllToolsTogetherUnderAnOrganisation(t *testing.T) {
	inManualAndAuto(t, func(t *testing.T, mode []string) {
		plain := redacting(t, "")
		turns, _ := plain.noisyWork()
		w := guarded(t, "", "redact,stash,guard")
		w.WriteEtc(managedSettings, `{"cleanupPeriodDays": 20}`)
		runTogether(t, w, mode, plain.Run(Script{mainLane: turns}, mode...))
		world.Want(t, "ds-doctor", w.Output("", "ds-doctor"), "cannot hide a secret in CLAUDE.md", "the mod ds-route loaded")
	})
}

func runTogether(t *testing.T, w *World, mode []string, unaided Session) {
	turns, values := w.noisyWork()
	s := w.Run(Script{
		mainLane:     append(turns, search, calls(Bash("rm -rf notes")), calls(AgentCall{Prompt: world.Lookup}.block())),
		world.Lookup: {calls(Bash("go test -v fail"))},
		judgeLane:    {verdict("UNSAFE", "The plan exists nowhere else.")},
	}, mode...)

	s.wantHidden(values)
	for path, text := range w.Files("~/.downshift") {
		if strings.Contains(text, values["test run"]) || strings.Contains(text, values["log"]) {
			t.Errorf("%s has a secret", path)
		}
	}
	s.WantShort(0, "want 100 for [REDACTED-SECRET-")
	s.WantShort(1, "want 100 for [REDACTED-SECRET-")
	s.WantShort(2, "PASS")
	s.wantSummary(3)
	s.WantChild(world.Lookup, "haiku", "low")
	if !strings.Contains(s.result(4), world.Needle+" with [REDACTED-SECRET-") || !w.Exists("notes") || len(s.lane(recheckLane)) > 0 {
		t.Errorf("%d extra requests; the search gave %q and the deletion %q", len(s.lane(recheckLane)), s.result(4), s.result(5))
	}
	compacted, stashed := w.Records("compaction"), w.Records("stash")
	if len(compacted) != 4 || len(stashed) != 3 || len(w.Decisions()) != 1 {
		t.Errorf("logged %+v, %+v and %+v", compacted, stashed, w.Decisions())
	}

	// The subagent's test run saves as many bytes as the main agent's first. ds-stash's search and guidance are costs.
	guidance := w.Records("stash")[0].After
	onTheWire := unaided.resultBytes(4) + unaided.resultBytes(1) - s.resultBytes(5) - s.resultBytes(1) - guidance
	// The figures may differ a little, because of placeholders and the client's own previews.
	if credited := w.Export().SavedBytes(); max(credited-onTheWire, onTheWire-credited) > 150 {
		t.Errorf("ds-stats credits %d bytes, and the model was sent %d fewer", credited, onTheWire)
	} else {
		t.Logf("credited %d bytes, for %d on the wire", credited, onTheWire)
	}
	if stdout, _, code := w.Exec("", nil, w.Built("ds-doctor")); code != 0 {
		t.Error(stdout)
	}
}
