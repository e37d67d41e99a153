package bill

import (
	"downshift/pkg/history"
	"downshift/pkg/history/carry"
)

// Cause is a reason for a part of the bill. All but Subagents are parts of the main conversations.
type Cause string

// The causes. Their values are their keys in JSON.
const (
	StandingPrompt    Cause = "standing_prompt"
	FilesRead         Cause = "files_read"
	CommandOutput     Cause = "command_output"
	OtherResults      Cause = "other_results"
	ModelOutput       Cause = "model_output"
	RewriteAfterBreak Cause = "rewrite_after_break"
	OtherRewrites     Cause = "other_rewrites"
	Subagents         Cause = "subagents"
	UserPrompts       Cause = "user_prompts"
	Attached          Cause = "attached_by_client"
	UnlistedInput     Cause = "unlisted_input"
	AdvisorCalls      Cause = "advisor_calls"
	UnlistedRequests  Cause = "unlisted_requests"
)

var causes = []struct {
	cause          Cause
	label, meaning string
}{
	{StandingPrompt, "Standing prompt", "The system prompt, tools and instructions, which start every request."},
	{FilesRead, "Files read", "What the agent read with its tool for files."},
	{CommandOutput, "Command output", "What its shell commands printed."},
	{OtherResults, "Other tool results", "Searches, web pages, MCP tools and subagents' reports."},
	{ModelOutput, "The model's own output", "Its thinking, text and calls: when written, and whenever carried."},
	{RewriteAfterBreak, "Cache lost in pauses", "A pause outlasted the cache, so the conversation was written to it again."},
	{OtherRewrites, "Other cache rewrites", "It was written again for another reason, such as a change of model or tools."},
	{Subagents, "Subagents", "All that they used."},
	{UserPrompts, "Your prompts", "What you typed or pasted."},
	{Attached, "Added by the client", "Reminders, skills, files that you mentioned, and summaries."},
	{UnlistedInput, "Images, unlisted input", "Growth of the prompt that no text in the transcript explains."},
	{AdvisorCalls, "Advisor calls", "Another model that the main agent consulted."},
	{UnlistedRequests, "Background requests", "Those that only the client's own totals show, such as compactions and pings."},
}

// AllCauses lists the causes.
func AllCauses() (all []Cause) {
	for _, row := range causes {
		all = append(all, row.cause)
	}
	return all
}

// Describe returns a cause's name for people, and a sentence on what it is.
func (c Cause) Describe() (label, meaning string) {
	for _, row := range causes {
		if row.cause == c {
			return row.label, row.meaning
		}
	}
	return string(c), ""
}

// addCauses shares out the cost of a main agent. Each token of a prompt goes to one cause, with all that it cost later,
// so the causes add up to the whole.
func (b *Bill) addCauses(agent *history.Agent, steps []carry.Step) {
	rates := carry.Rates(steps)
	explained := make([]float64, len(steps))
	for i, size := range carry.Tokens(agent, steps) {
		if size.Step < len(steps) {
			explained[size.Step] += size.Tokens
			b.Causes[causeOf(agent.Texts[i], &steps[size.Step])] += size.Tokens * rates[size.Step].CarriedUSD
		}
	}
	for i := range steps {
		s := &steps[i]
		rest := max(0, float64(s.New)-explained[i])
		if s.First {
			b.Causes[StandingPrompt] += rest * rates[i].CarriedUSD
		} else {
			answer := min(rest, float64(s.Answer))
			b.Causes[ModelOutput] += answer * rates[i].CarriedUSD
			b.Causes[UnlistedInput] += (rest - answer) * rates[i].CarriedUSD
		}
		b.Causes[ModelOutput] += s.OutputUSD
		if s.Expired {
			b.Causes[RewriteAfterBreak] += s.RewriteUSD
		} else {
			b.Causes[OtherRewrites] += s.RewriteUSD
		}
	}
	for _, r := range agent.Extra {
		if !r.Counts {
			continue
		}
		usd, _ := b.prices.Cost(r, "")
		if r.Advisor {
			b.Causes[AdvisorCalls] += usd
		} else {
			b.Causes[UnlistedRequests] += usd
		}
	}
}

func causeOf(t history.Text, enters *carry.Step) Cause {
	switch {
	case t.Kind == history.FileRead:
		return FilesRead
	case t.Kind == history.CommandOutput:
		return CommandOutput
	case t.Kind == history.OtherResult:
		return OtherResults
	case enters.Compacted: // the summary has the form of a prompt
		return Attached
	case t.Kind == history.Prompt:
		return UserPrompts
	case enters.First: // instruction files and the list of skills are attached to the first prompt
		return StandingPrompt
	}
	return Attached
}
