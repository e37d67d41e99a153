package render

import (
	"cmp"
	"slices"
	"strings"

	"downshift/cmd/ds-stats/internal/export"
	"downshift/cmd/ds-stats/internal/report"
	"downshift/cmd/ds-stats/internal/words"
	"downshift/pkg/cmdline/console"
	"downshift/pkg/eventlog"
)

// Session returns a few plain lines with one session's decisions and savings.
func Session(r *report.Report, moves []report.Move) []string {
	if r.Lines.Records == 0 {
		return []string{"Nothing is logged for this session yet."}
	}
	lines := slices.Concat(moveLines(moves), []string{
		labelled("Stayed", held(heldTable(r.Spawns))...),
		when(r.Spawns.Control > 0, "Left unrouted to measure the saving: "+words.Counted(r.Spawns.Control, "subagent")),
		labelled("Shortened", runs(export.Total(r.Compaction.Agents)), sessionWorth(r.EstimatedText.Compaction, r.TextSavings.Compaction)),
		labelled("Stashed", stashed(r), sessionWorth(r.EstimatedText.Stash, r.TextSavings.Stash)),
		labelled("Redaction", redaction(r.Redaction)...),
		labelled("Guard", sessionGuard(r.Guard)),
		labelled("Cache", cache(r.Cache)...),
		labelled("Saving by routing", routingSaving(r, moves)...),
	}, warnings(r), []string{footer(r)})
	lines = slices.DeleteFunc(lines, isEmpty)
	for i, line := range lines {
		lines[i] = console.Plain(line)
	}
	if len(lines) == 0 {
		return []string{"No tool has changed anything in this session."}
	}
	return lines
}

// labelled puts some parts on one line, and is empty when they all are.
func labelled(label string, parts ...string) string {
	text := list("; ", parts...)
	return when(text != "", label+": "+text)
}

// moveLines gives each move a line. Moves that read alike share one.
func moveLines(moves []report.Move) []string {
	var lines []string
	times := map[string]int64{}
	for _, m := range moves {
		line := moveLine(m)
		if times[line] == 0 {
			lines = append(lines, line)
		}
		times[line]++
	}
	for i, line := range lines {
		lines[i] += when(times[line] > 1, " ("+words.Number(times[line])+" times)")
	}
	return lines
}

func moveLine(m report.Move) string {
	models := cmp.Or(m.To, "another model") + " instead of " + cmp.Or(m.From, "its own model")
	if m.Cause != "" {
		return "Escalated: " + models + ": " + cmp.Or(export.CauseName(m.Cause), "for another reason")
	}
	why := []string{when(m.Class != "", "a "+strings.ToLower(m.Class)+" task")}
	for _, code := range m.Rules {
		switch code { // On a move, these two say why it went to this tier.
		case "R4":
			why = append(why, "the tier below is no cheaper")
		case "R9":
			why = append(why, "a floor allows no lower tier")
		default:
			why = append(why, eventlog.RuleName(code))
		}
	}
	label := "Moved down"
	if m.Up {
		label = "Moved up"
	}
	return labelled(label, list(": ", models, list(", ", why...)), when(m.Ignored, "the client did not apply it"))
}

func routingSaving(r *report.Report, moves []report.Move) []string {
	running := countRunning(moves)
	var known string
	if saved := r.Estimated.Saved; saved != nil {
		known = "an estimated " + gain(*saved) + ", assuming the same tokens on either model"
	}
	return []string{
		known,
		when(running > 0, "not known yet for "+words.Counted(running, "subagent")+" still running or without logged usage"),
		when(r.Estimate.Unpriced > 0, "leaves out "+words.Counted(r.Estimate.Unpriced, "unpriced move")),
	}
}

func countRunning(moves []report.Move) (n int) {
	for _, m := range moves {
		if m.Running {
			n++
		}
	}
	return n
}

func stashed(r *report.Report) string {
	s := r.Stash
	actions := list(", ", words.Counted(s.Stored, "result"), some(s.Retrieved, "read back"), some(s.Passed, "failed"))
	return when(s.Events > 0, actions+"; agents read "+size(s.After)+" in place of "+size(s.Before))
}

// sessionWorth puts one session's saved bytes into money. That takes its usage, which is logged when it ends.
func sessionWorth(e report.TextEstimate, sessions export.TextSaving) string {
	if e.Saved != nil {
		return "an estimated " + gain(*e.Saved)
	}
	return when(sessions.NoUsage > 0, "no dollar figure yet")
}

func sessionGuard(g export.Guard) string {
	counts := list(", ", when(g.Denied > 0, words.Counted(g.Denied, "call")+" stopped"), some(g.Asked, "asked you first"))
	return list("; ", counts, when(g.JudgeCalls > 0, words.Counted(g.JudgeCalls, "judge call")+" for "+console.USD(g.JudgeCost)))
}

// StatusLine returns one short line about a session. Its money is that of routing and of the cache, less the judge's cost.
func StatusLine(r *report.Report, moves []report.Move) string {
	bytes := r.BytesSaved + r.Stash.Before - r.Stash.After
	hidden := r.Redaction.Secrets + r.Redaction.Emails + r.Redaction.IPs
	parts := list(", ",
		some(r.Spawns.Down+r.Spawns.Up, "moved"),
		some(r.Escalations.Subagents, "escalated"),
		netMoney(r, countRunning(moves) > 0),
		when(bytes > 0, size(bytes)+" less to read"),
		when(bytes < 0, size(-bytes)+" more to read"),
		when(hidden > 0, words.Counted(hidden, "value")+" hidden"),
		when(r.Guard.Denied > 0, words.Counted(r.Guard.Denied, "call")+" stopped"),
		when(r.Faults+r.Rewrites.NotHonoured > 0, "run ds-doctor"))
	return "downshift: " + cmp.Or(parts, "nothing changed yet")
}

func netMoney(r *report.Report, stillRunning bool) string {
	if r.Estimated.Saved == nil && r.Cache.Saved == nil {
		return when(stillRunning, "saving not known yet")
	}
	net := -r.Guard.JudgeCost
	for _, saved := range []*float64{r.Estimated.Saved, r.Cache.Saved} {
		if saved != nil {
			net += *saved
		}
	}
	return "est. " + gain(net) + when(stillRunning, " so far")
}
