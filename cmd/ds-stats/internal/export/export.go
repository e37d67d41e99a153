// Package export defines the counts and sums from which every report is made, and their JSON form.
//
// An [Export] holds no id, hash, path, command or agent name, and any two can be added. Keys may be added within a
// [Version]; a key that changes its meaning needs a new one, and every older version must stay readable.
//
// This file specifies the format: each field's tag is its key. Amounts are in USD. A "spawn" is a subagent on which
// ds-route decided, and something is "priced" when all of its models have a price.
package export

import (
	"slices"

	"downshift/cmd/ds-stats/internal/measure"
)

// Schema and Version mark a file as an export.
const (
	Schema  = "ds-stats"
	Version = 1
)

// The reasons for staying that are not a guardrail's code. Other also stands for the names that do not fit in a table.
const (
	RightTier = "right_tier"
	Other     = "other"
)

// Export is all that is known of a period. No number is negative unless its field is tagged signed.
type Export struct {
	// Schema and Version have the values of the constants above.
	Schema  string `json:"schema"`
	Version int    `json:"version"`
	// From and To are the period's first and last day, in UTC.
	From       string   `json:"from"`
	To         string   `json:"to"`
	PricesAsOf []string `json:"prices_as_of"` // the dates of the price lists that were used
	// Sources counts the logs that were added up, and OwnPrices those whose user overrides a price.
	Sources   int64 `json:"sources"`
	OwnPrices int64 `json:"own_prices"`
	// SecondHand counts the logs for which a price was used that does not come from its vendor.
	SecondHand int64 `json:"second_hand_prices"`
	// Identical counts the exports that were added although an equal one already had been.
	Identical int64 `json:"identical"`
	// Parts lists what Merge added up. It has the names of files, so it is never exported.
	Parts []Part `json:"-"`

	LastSeen LastSeen `json:"last_seen"`
	// UsageLost counts the agents whose transcript could not be read in time. They are not among the Faults.
	UsageLost int64 `json:"usage_lost"`

	Lines    Lines    `json:"lines"`
	Faults   int64    `json:"faults"` // calls that a tool let pass because it could not read its settings
	Spawns   Spawns   `json:"spawns"`
	Rewrites Rewrites `json:"rewrites"`
	Models   Models   `json:"models"`
	Estimate Estimate `json:"estimate"`
	Sessions Sessions `json:"sessions"`
	Groups   Groups   `json:"groups"`

	Escalations Escalations `json:"escalations,omitzero"` // absent without any

	Compaction Compaction `json:"compaction"`
	Redaction  Redaction  `json:"redaction"`
	Stash      Stash      `json:"stash"`
	Guard      Guard      `json:"guard"`
	Cache      Cache      `json:"cache"`

	TextSavings TextSavings `json:"text_savings"`

	Daily map[string]Day `json:"daily"` // by date
}

// New returns an export of nothing, in which every map is ready for use.
func New() *Export {
	return &Export{
		Schema: Schema, Version: Version, PricesAsOf: []string{},
		Spawns:     Spawns{HeldBy: map[string]int64{}, RuleHits: map[string]int64{}},
		Models:     Models{Subagents: map[string]Model{}, Main: map[string]Model{}},
		Groups:     Groups{Moved: measure.Histogram{}, Control: measure.Histogram{}},
		Compaction: Compaction{Agents: map[string]Runs{}, People: map[string]Runs{}},
		Daily:      map[string]Day{},
	}
}

// Lines counts the log's Records in the period. It also counts the lines that were skipped in the period's monthly files,
// as Damaged, or as of an Unknown kind or version.
type Lines struct {
	Records int64 `json:"records"`
	Damaged int64 `json:"damaged"`
	Unknown int64 `json:"unknown"`
}

// LastSeen is the day of each tool's last record: Route for ds-route, and likewise Compact, Redact, Stash, Guard and Cache.
// It is empty for a tool without one, and in an older export.
type LastSeen struct {
	Route   string `json:"route,omitempty"`
	Compact string `json:"compact,omitempty"`
	Redact  string `json:"redact,omitempty"`
	Stash   string `json:"stash,omitempty"`
	Guard   string `json:"guard,omitempty"`
	Cache   string `json:"cache,omitempty"`
}

// Days returns the days that are not empty.
func (l LastSeen) Days() []string {
	days := []string{l.Route, l.Compact, l.Redact, l.Stash, l.Guard, l.Cache}
	return slices.DeleteFunc(days, func(day string) bool { return day == "" })
}

// Spawns counts ds-route's decisions. Each subagent moved Down or Up, was in the Control group, or stayed (Held).
// Those four add up to Total.
type Spawns struct {
	Total   int64 `json:"total"`
	Down    int64 `json:"down"`
	Up      int64 `json:"up"`
	Control int64 `json:"control"`
	Held    int64 `json:"held"`
	// ControlDown is the control spawns that would have moved down.
	ControlDown int64 `json:"control_down"`
	NoUsage     int64 `json:"no_usage"` // those of the Total whose usage is not logged
	// Undecided counts subagents that have usage and no decision. They are not in Total.
	Undecided int64 `json:"undecided"`
	// HeldBy splits Held by one reason each: the code of a guardrail, RightTier if none was hit, or Other.
	// Among several guardrails, the first in the order of tally.holdReasons counts.
	HeldBy   map[string]int64 `json:"held_by"`
	RuleHits map[string]int64 `json:"rule_hits"` // every guardrail hit of every decision, by code
}

// Rewrites says whether the client applied the moves. Honoured, NotHonoured and Unknown add up to all moves.
// A move is Honoured when the subagent's first model has the tier that was sent. Without usage, the model at its launch
// counts. An escalation does not undo that.
type Rewrites struct {
	Honoured    int64 `json:"honoured"`
	NotHonoured int64 `json:"not_honoured"`
	Unknown     int64 `json:"unknown"`
	Rechecked   int64 `json:"rechecked"` // moves that cost an extra request
}

// Escalations covers the subagents that were sent up while they ran. The costs, the Estimate and the Groups already
// include its amounts.
type Escalations struct {
	// Subagents counts each once, and ByCause each time that it was sent up.
	Subagents int64            `json:"subagents"`
	ByCause   map[string]int64 `json:"by_cause,omitempty"`
	// Dropped counts the responses that were paid for and not executed. DroppedCost leaves out the unpriced ones.
	Dropped     int64   `json:"dropped"`
	DroppedCost float64 `json:"dropped_usd"`
	// CarriedCost is the writes that filled the stronger model's cache, less reads in their place, for the spawns in the Estimate.
	CarriedCost float64 `json:"carried_usd" signed:"true"`
}

// Models is the usage of Subagents and of Main agents, by the model's name. A table has at most MaxNames entries, and
// the smallest are summed up as Other.
type Models struct {
	Subagents map[string]Model `json:"subagents"`
	Main      map[string]Model `json:"main"`
}

// Model is the use of one model: its Requests, its web Searches and its Cost. Input, Output, CacheRead, CacheWrite5m and
// CacheWrite1h are tokens.
type Model struct {
	Requests     int64   `json:"requests"`
	Input        int64   `json:"input"`
	Output       int64   `json:"output"`
	CacheRead    int64   `json:"cache_read"`
	CacheWrite5m int64   `json:"cache_write_5m"`
	CacheWrite1h int64   `json:"cache_write_1h"`
	Searches     int64   `json:"searches"`
	Cost         float64 `json:"cost_usd"`
	// Unpriced counts the requests that Cost leaves out.
	Unpriced int64 `json:"unpriced_requests"`
}

// Tokens returns the tokens of all kinds.
func (m Model) Tokens() int64 {
	return m.Input + m.Output + m.CacheRead + m.CacheWrite5m + m.CacheWrite1h
}

// Estimate prices the subagents that moved Down or Up and have usage. Up also has those that were not moved, and then
// rose to a floor. Unpriced counts the moves with usage that are in neither.
type Estimate struct {
	Down     Moves `json:"down"`
	Up       Moves `json:"up"`
	Unpriced int64 `json:"unpriced"`
}

// Moves is a number of Spawns, their Cost, and what their tokens would have cost on the Original models.
type Moves struct {
	Spawns   int64   `json:"spawns"`
	Cost     float64 `json:"cost_usd"`
	Original float64 `json:"original_usd"`
}

// Saved returns the estimated saving, which may be negative.
func (m Moves) Saved() float64 { return m.Original - m.Cost }

// Sessions covers the sessions whose main agent's usage is known, which are Priced or Unpriced.
// For the priced ones, Cost includes their subagents, and Saved is routing's estimated saving.
type Sessions struct {
	Priced   int64   `json:"priced"`
	Unpriced int64   `json:"unpriced"`
	Cost     float64 `json:"cost_usd"`
	Saved    float64 `json:"saved_usd" signed:"true"`
}

// Groups is the cost of each priced spawn with the verdict down, unless a rule of the user's gave that verdict.
// Moved has those that were moved, even if the client did not apply the move or they escalated. Control has the others.
// In a histogram, bin k starts at 2^(k/8) USD, and has the "count", "sum" and sum of "squares" of its costs.
type Groups struct {
	Moved   measure.Histogram `json:"moved"`
	Control measure.Histogram `json:"control"`
}

// Compaction is ds-compact's runs by format, at most MaxNames in a table. The runs of People and CI are kept apart from
// those of Agents, because no model reads their output.
type Compaction struct {
	Agents map[string]Runs `json:"agents"`
	People map[string]Runs `json:"people"`
}

// Runs sums up runs of commands. Before and After are the bytes without ds-compact and with it.
// The Unmeasured ones are among Runs and have no bytes.
type Runs struct {
	Runs       int64 `json:"runs"`
	Unmeasured int64 `json:"unmeasured"`
	Before     int64 `json:"bytes_before"`
	After      int64 `json:"bytes_after"`
}

// Saved returns the net bytes saved, which may be negative.
func (r Runs) Saved() int64 { return r.Before - r.After }

// Redaction sums up ds-redact's records, which Events counts. Secrets, Emails and IPs count each time that a value was
// hidden. Restored counts placeholders, Refused the calls and prompts that were stopped, and Withheld the texts that
// could not be redacted.
type Redaction struct {
	Events   int64 `json:"events"`
	Secrets  int64 `json:"secrets"`
	Emails   int64 `json:"emails"`
	IPs      int64 `json:"ips"`
	Restored int64 `json:"restored"`
	Refused  int64 `json:"refused"`
	Withheld int64 `json:"withheld"`
}

// Stash sums up ds-stash's records, which Events counts. A result was Stored, was Retrieved by the agent, or Passed
// through because the store failed. After is the bytes of summaries, retrievals and guidance. Before is what the client
// would have shown, which for a huge result is only a preview. So their difference is net.
type Stash struct {
	Events    int64 `json:"events"`
	Stored    int64 `json:"stored"`
	Retrieved int64 `json:"retrieved"`
	Passed    int64 `json:"passed"`
	Before    int64 `json:"bytes_before"`
	After     int64 `json:"bytes_after"`
}

// Guard sums up ds-guard's records. Events counts the calls that were not routine, of which some were Asked about or Denied.
// JudgeCalls leaves out remembered verdicts, and includes JudgeFailed. JudgeMillis and JudgeCost are their time and cost.
type Guard struct {
	Events      int64   `json:"events"`
	Asked       int64   `json:"asked"`
	Denied      int64   `json:"denied"`
	JudgeCalls  int64   `json:"judge_calls"`
	JudgeFailed int64   `json:"judge_failed"`
	JudgeMillis int64   `json:"judge_millis"`
	JudgeCost   float64 `json:"judge_cost_usd"`
}

// Cache sums up ds-cache's records. MissedPings, FailedPings and UnpricedPings are among the Pings.
// The amounts leave out the UnpricedPings and UnpricedPauses.
type Cache struct {
	Pings         int64 `json:"pings"`
	MissedPings   int64 `json:"missed_pings"`
	FailedPings   int64 `json:"failed_pings"`
	UnpricedPings int64 `json:"unpriced_pings"`
	// TimedOutPings are among the FailedPings. Each has the price of a hit, but may have been a miss.
	TimedOutPings int64 `json:"timed_out_pings"`
	// Pauses counts those with pings that a request ended. It found the cache thanks to them after the KeptPauses, and
	// should have after the MissedPauses.
	Pauses         int64 `json:"pauses"`
	KeptPauses     int64 `json:"kept_pauses"`
	MissedPauses   int64 `json:"missed_pauses"`
	UnpricedPauses int64 `json:"unpriced_pauses"`

	PingCost float64 `json:"ping_cost_usd"` // what all pings cost
	// Avoided is the writes that pings made needless, less the reads in their place. A user's prices can make it negative.
	Avoided float64 `json:"avoided_usd" signed:"true"`
	// SessionsSaved is the part of the net saving that falls in the priced Sessions.
	SessionsSaved float64 `json:"sessions_saved_usd" signed:"true"`
}

// BytesPerToken turns bytes into tokens for TextSavings. Real tool output has fewer, so the savings come out low.
const BytesPerToken = 4

// TextSavings is the estimated worth of the bytes that ds-compact (Compaction) and ds-stash (Stash) kept from agents.
// An older export lacks it, and so adds bytes to a merged report, but no money for them.
type TextSavings struct {
	Compaction TextSaving `json:"compaction"`
	Stash      TextSaving `json:"stash"`
}

// TextSaving counts the sessions in which a tool changed what an agent read. Each is Priced, Unpriced or has NoUsage.
// The last means that the usage of an agent that may have read the text is not logged. Saved covers the priced ones.
type TextSaving struct {
	Priced   int64   `json:"priced"`
	Unpriced int64   `json:"unpriced"`
	NoUsage  int64   `json:"no_usage"`
	Saved    float64 `json:"saved_usd" signed:"true"`
}

// Day is one day's part of the totals. A spawn's saving falls on the day of its decision.
// Moved counts those of the Spawns that moved. Saved is routing's estimated saving, BytesSaved is what ds-compact kept
// from agents, and CacheSaved is ds-cache's measured saving.
type Day struct {
	Spawns     int64   `json:"spawns"`
	Moved      int64   `json:"moved"`
	Saved      float64 `json:"saved_usd" signed:"true"`
	BytesSaved int64   `json:"bytes_saved" signed:"true"`
	CacheSaved float64 `json:"cache_saved_usd,omitempty" signed:"true"`
}
