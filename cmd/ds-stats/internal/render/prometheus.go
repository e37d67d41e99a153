package render

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"downshift/cmd/ds-stats/internal/export"
	"downshift/cmd/ds-stats/internal/report"
	"downshift/pkg/cmdline/console"
)

// metrics writes gauges only: every figure covers a moving period, so it can fall.
type metrics struct {
	strings.Builder
	name, help string // of the current gauge; help is written before its first sample, and then cleared
}

func (m *metrics) gauge(name, help string) *metrics {
	m.name, m.help = "downshift_"+name, help
	return m
}

// amount writes a sample. The labels are names and values in turn.
func (m *metrics) amount(value float64, labels ...string) *metrics {
	if m.help != "" {
		fmt.Fprintf(m, "# HELP %s %s\n# TYPE %[1]s gauge\n", m.name, m.help)
		m.help = ""
	}
	var pairs []string
	for pair := range slices.Chunk(labels, 2) {
		// Names are printable ASCII, which Go and Prometheus quote alike.
		pairs = append(pairs, pair[0]+"="+strconv.Quote(pair[1]))
	}
	m.WriteString(m.name)
	if pairs != nil {
		m.WriteString("{" + strings.Join(pairs, ",") + "}")
	}
	m.WriteString(" " + strconv.FormatFloat(value, 'f', -1, 64) + "\n")
	return m
}

func (m *metrics) count(value int64, labels ...string) *metrics {
	return m.amount(float64(value), labels...)
}

// optional writes a sample if the figure is known. A zero in its place would claim that nothing was saved.
func (m *metrics) optional(value *float64, labels ...string) *metrics {
	if value != nil {
		m.amount(*value, labels...)
	}
	return m
}

func prometheus(w io.Writer, r *report.Report, _ console.Style) error {
	var m metrics
	days := dayNumber(r.To) - dayNumber(r.From) + 1
	m.gauge("period_seconds", "Length of the period that every other metric covers.").count(days * secondsPerDay)
	m.gauge("sources", "Logs that were added up.").count(r.Sources)
	if len(r.PricesAsOf) > 0 {
		m.gauge("prices_timestamp_seconds", "Date of the oldest list prices used.").count(dayNumber(slices.Min(r.PricesAsOf)) * secondsPerDay)
	}
	m.gauge("log_lines", "Lines of the log that were read or skipped.").
		count(r.Lines.Records, "state", "read").count(r.Lines.Damaged, "state", "damaged").count(r.Lines.Unknown, "state", "unknown")
	m.gauge("faults", "Calls let pass because settings could not be read.").count(r.Faults)
	m.gauge("agents_with_lost_usage", "Agents whose transcript could not be read in time.").count(r.UsageLost)
	m.gauge("sources_with_second_hand_prices", "Logs for which a price was used that is not from its vendor.").count(r.SecondHand)
	m.gauge("identical_exports", "Exports that were counted although an equal one already was.").count(r.Identical)
	m.exports(r.Exports)
	m.spawns(r)
	m.escalations(r.Escalations)
	m.savings(r)
	m.models(r.Models)
	m.compaction(r.Compaction)
	m.textSavings(r)
	m.optionalTools(r)
	m.cache(r.Cache)
	_, err := io.WriteString(w, m.String())
	return err
}

func (m *metrics) spawns(r *report.Report) {
	s, moves := r.Spawns, r.Rewrites
	m.gauge("spawns", "Subagents by what ds-route did.").count(s.Down, "outcome", "down").count(s.Up, "outcome", "up").
		count(s.Control, "outcome", "control").count(s.Held, "outcome", "held")
	m.gauge("held_spawns", "Subagents that stayed on their model, each under one reason.")
	for _, reason := range slices.SortedFunc(maps.Keys(s.HeldBy), shorterFirst) {
		m.count(s.HeldBy[reason], "reason", reason)
	}
	m.gauge("spawns_without_usage", "Subagents whose usage is not known yet.").count(s.NoUsage)
	m.gauge("rewrites", "Moves by what the client made of them.").count(moves.Honoured, "result", "honoured").
		count(moves.NotHonoured, "result", "not_honoured").count(moves.Unknown, "result", "unknown")
	m.gauge("rechecked_rewrites", "Moves that cost an extra request, which is not priced.").count(moves.Rechecked)
}

// shorterFirst puts R10 after R9.
func shorterFirst(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }

func (m *metrics) escalations(e export.Escalations) {
	m.gauge("escalated_subagents", "Subagents that were sent up while they ran.").count(e.Subagents)
	m.gauge("escalations", "Times that a subagent was sent up, by cause.")
	for _, cause := range slices.Sorted(maps.Keys(e.ByCause)) {
		m.count(e.ByCause[cause], "cause", cause)
	}
	m.gauge("dropped_responses", "Responses that were paid for and not executed.").count(e.Dropped)
	m.gauge("escalation_cost_usd", "Dropped responses, and writing the cache again. The other amounts already include it.").
		amount(e.DroppedCost, "for", "dropped").amount(e.CarriedCost, "for", "carried")
}

func (m *metrics) savings(r *report.Report) {
	m.gauge("estimated_saving_usd", "The same tokens at the original prices, less their cost.").optional(r.Estimated.Saved)
	m.gauge("estimated_saving_ratio", "The estimate as a share of the cost without ds-route.").
		optional(r.Estimated.ShareOfSubagents, "of", "subagents").optional(r.Estimated.ShareOfSessions, "of", "sessions")
	m.gauge("unpriced_moves", "Moved subagents that the estimate leaves out for lack of a price.").count(r.Estimate.Unpriced)
	m.gauge("measured_spawns", "Priced subagents in the comparison.").
		count(r.Measured.Moved.Spawns, "group", "moved").count(r.Measured.Control.Spawns, "group", "control")
	if i := r.Measured.PerSpawn; i != nil {
		m.gauge("measured_saving_per_spawn_usd", "Mean cost of control subagents less that of moved ones, and its 95% interval.").
			amount(i.Value, "stat", "value").amount(i.Low, "stat", "low").amount(i.High, "stat", "high")
	}
}

// each visits some tables' entries in a fixed order.
func each[T any](tables map[string]map[string]T, visit func(table, name string, entry T)) {
	for _, table := range slices.Sorted(maps.Keys(tables)) {
		for _, name := range slices.Sorted(maps.Keys(tables[table])) {
			visit(table, name, tables[table][name])
		}
	}
}

func (m *metrics) models(models export.Models) {
	agents := map[string]map[string]export.Model{"main": models.Main, "subagent": models.Subagents}
	m.gauge("cost_usd", "Cost at list prices. A model without a price has no sample.")
	each(agents, func(agent, name string, use export.Model) {
		if use.Cost > 0 || use.Unpriced == 0 {
			m.amount(use.Cost, "agent", agent, "model", name)
		}
	})
	m.gauge("unpriced_requests", "Requests that the cost leaves out.")
	each(agents, func(agent, name string, use export.Model) { m.count(use.Unpriced, "agent", agent, "model", name) })
	m.gauge("tokens", "Tokens by kind.")
	each(agents, func(agent, name string, use export.Model) {
		kinds := []string{"input", "output", "cache_read", "cache_write_5m", "cache_write_1h"}
		for i, tokens := range []int64{use.Input, use.Output, use.CacheRead, use.CacheWrite5m, use.CacheWrite1h} {
			m.count(tokens, "agent", agent, "model", name, "kind", kinds[i])
		}
	})
}

func (m *metrics) compaction(c export.Compaction) {
	readers := map[string]map[string]export.Runs{"agent": c.Agents, "person": c.People}
	for _, g := range []struct {
		name, help string
		value      func(export.Runs) int64
	}{
		{"compaction_runs", "Runs of known commands.", func(r export.Runs) int64 { return r.Runs }},
		{"compaction_unmeasured_runs", "Runs without sizes.", func(r export.Runs) int64 { return r.Unmeasured }},
		{"compaction_original_bytes", "Output without ds-compact.", func(r export.Runs) int64 { return r.Before }},
		{"compaction_saved_bytes", "Output saved, net.", export.Runs.Saved},
	} {
		m.gauge(g.name, g.help)
		each(readers, func(reader, family string, runs export.Runs) {
			m.count(g.value(runs), "reader", reader, "family", family)
		})
	}
}

func (m *metrics) textSavings(r *report.Report) {
	compaction, stash := r.EstimatedText.Compaction, r.EstimatedText.Stash
	m.gauge("estimated_text_saving_usd", "A low estimate of the cache writes and reads that shorter results saved, net.").
		optional(compaction.Saved, "tool", "ds-compact").optional(stash.Saved, "tool", "ds-stash")
	m.gauge("estimated_text_saving_ratio", "That estimate as a share of the cost of all priced sessions without the tool.").
		optional(compaction.ShareOfSessions, "tool", "ds-compact").optional(stash.ShareOfSessions, "tool", "ds-stash")
	m.gauge("text_sessions", "Sessions with changed results. The estimate covers the priced ones.")
	sessions := func(tool string, s export.TextSaving) {
		m.count(s.Priced, "tool", tool, "state", "priced")
		m.count(s.Unpriced, "tool", tool, "state", "unpriced")
		m.count(s.NoUsage, "tool", tool, "state", "no_usage")
	}
	sessions("ds-compact", r.TextSavings.Compaction)
	sessions("ds-stash", r.TextSavings.Stash)
}

func (m *metrics) exports(rows []report.Row) {
	m.gauge("export_records", "Records in each merged export.")
	for _, row := range rows {
		m.count(row.Records, "export", row.Name)
	}
	m.gauge("export_last_record_timestamp_seconds", "Day of each export's last record.")
	for _, row := range rows {
		if row.LastRecord != nil {
			m.count(dayNumber(*row.LastRecord)*secondsPerDay, "export", row.Name)
		}
	}
	m.gauge("export_quiet_tools", "Tools that stopped logging a week or more before each export's last record.")
	for _, row := range rows {
		m.count(int64(len(row.QuietTools)), "export", row.Name)
	}
	m.gauge("export_estimated_saving_usd", "Each export's estimated saving by routing, and by shorter results.")
	for _, row := range rows {
		m.optional(row.RoutingSaved, "export", row.Name, "by", "routing").optional(row.TextSaved, "export", row.Name, "by", "text")
	}
	m.gauge("export_measured_cache_saving_usd", "Each export's measured saving by ds-cache, net.")
	for _, row := range rows {
		m.optional(row.CacheSaved, "export", row.Name)
	}
}

func (m *metrics) optionalTools(r *report.Report) {
	if d := r.Redaction; d.Events > 0 {
		m.gauge("redacted_values", "Values hidden from the model.").
			count(d.Secrets, "kind", "secret").count(d.Emails, "kind", "email").count(d.IPs, "kind", "ip")
	}
	if s := r.Stash; s.Events > 0 {
		m.gauge("stashed_results", "Results replaced by a summary.").count(s.Stored)
		m.gauge("stash_saved_bytes", "Bytes saved, net of summaries, retrievals and guidance.").count(s.Before - s.After)
	}
	if g := r.Guard; g.Events > 0 {
		m.gauge("guard_stops", "Calls that ds-guard stopped.").count(g.Asked, "outcome", "asked").count(g.Denied, "outcome", "denied")
		m.gauge("guard_judge_calls", "Requests to the judge.").count(g.JudgeCalls)
		m.gauge("guard_judge_seconds", "Time that the judge took.").amount(float64(g.JudgeMillis) / 1000)
		m.gauge("guard_judge_cost_usd", "Cost of the judge, by its own report.").amount(g.JudgeCost)
	}
}

func (m *metrics) cache(c report.Cache) {
	if c.Pings+c.Pauses == 0 {
		return
	}
	m.gauge("cache_pings", "Requests that ds-cache had the client send.").count(c.Pings-c.MissedPings-c.FailedPings, "outcome", "hit").
		count(c.MissedPings, "outcome", "missed").count(c.FailedPings, "outcome", "failed")
	m.gauge("cache_pauses", "Pauses with pings, by what the next request found.").count(c.KeptPauses, "outcome", "kept").
		count(c.MissedPauses, "outcome", "missed").count(c.Pauses-c.KeptPauses-c.MissedPauses, "outcome", "other")
	m.gauge("cache_unpriced_records", "Pings and pauses that the amounts leave out.").
		count(c.UnpricedPings, "kind", "ping").count(c.UnpricedPauses, "kind", "pause")
	m.gauge("cache_timed_out_pings", "Failed pings that have the price of a hit. With any, the cost of pings is a lower bound.").
		count(c.TimedOutPings)
	if c.Saved == nil {
		return
	}
	m.gauge("cache_ping_cost_usd", "Cost of the pings. Do not add it to the main agent's cost, which has it.").amount(c.PingCost)
	m.gauge("measured_cache_saving_usd", "Cache writes that pings avoided, less the reads in their place and every ping.").amount(*c.Saved)
	m.gauge("measured_cache_saving_ratio", "That saving as a share of the cost of all priced sessions without ds-cache.").
		optional(c.ShareOfSessions)
}
