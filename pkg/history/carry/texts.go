package carry

import (
	"slices"

	"downshift/pkg/history"
	"downshift/pkg/history/replay"
)

// Real texts have between two and four bytes a token.
const (
	fewestTokensPerByte = 1.0 / 4
	mostTokensPerByte   = 1.0 / 2
)

// Costs returns what each of an agent's Texts cost: when it was written, and on every later request that carried it,
// rewrites included. Leaving out a part of a text would have saved that part of its cost.
func Costs(agent *history.Agent, prices *replay.Prices) []float64 {
	steps := Steps(agent, prices)
	rates := Rates(steps)
	costs := make([]float64, len(agent.Texts))
	for i, size := range Tokens(agent, steps) {
		if size.Step < len(steps) {
			rate := rates[size.Step]
			costs[i] = size.Tokens * (rate.CarriedUSD + rate.RewriteUSD)
		}
	}
	return costs
}

// Size is how large a text is, and where it enters its conversation.
type Size struct {
	Tokens float64
	// Step is the index of the step at which its tokens are new. It is past the last for a text that was never sent.
	Step int
}

// Tokens returns the size of each of an agent's Texts. No transcript has that, but the growth of the prompt from one
// request to the next is measured. What the model's own output does not explain of it is shared among the texts in
// between, by their bytes. Together they never get more than the growth.
func Tokens(agent *history.Agent, steps []Step) []Size {
	sizes := make([]Size, len(agent.Texts))
	bytesAt := make([]float64, len(steps)+1)
	for i, t := range agent.Texts {
		at := t.Next
		for at < len(steps) && steps[at].Prompt() == 0 {
			at++
		}
		sizes[i].Step = at
		bytesAt[at] += float64(t.Size)
	}
	for i, t := range agent.Texts {
		if at := sizes[i].Step; at < len(steps) && t.Size > 0 {
			sizes[i].Tokens = float64(t.Size) * steps[at].tokensPerByte(bytesAt[at])
		}
	}
	return sizes
}

// tokensPerByte returns the density of the texts that are new at this step, which have so many bytes together.
func (s *Step) tokensPerByte(bytes float64) float64 {
	// A first request says nothing of it, because most of that request is the system prompt and the tools.
	density := fewestTokensPerByte
	if !s.First {
		density = min(max(float64(s.New-s.Answer)/bytes, fewestTokensPerByte), mostTokensPerByte)
	}
	return min(density, float64(s.New)/bytes)
}

// Rate is what one token costs from the step at which it is new until it is dropped.
type Rate struct {
	// CarriedUSD is for sending it, and then reading it on each request. RewriteUSD is what rewrites cost on top.
	CarriedUSD, RewriteUSD float64
}

// Rates returns the rate of each step's new tokens. All new tokens at their rates add up to all that the steps cost,
// but for their output.
func Rates(steps []Step) []Rate {
	rates := make([]Rate, len(steps))
	var next *Step // the step after this one, if it carries this one's tokens
	var later Rate // the rate, from there on, of a token that is old there
	for i := range slices.Backward(steps) {
		s := &steps[i]
		if s.Prompt() == 0 {
			continue
		}
		var after Rate
		if next != nil {
			// Where the prompt has shrunk, as after a rewind, only that share of the earlier tokens is still there.
			kept := float64(next.Old) / float64(s.Prompt())
			after = Rate{kept * later.CarriedUSD, kept * later.RewriteUSD}
		}
		if s.New > 0 {
			rates[i] = Rate{after.CarriedUSD + s.NewUSD/float64(s.New), after.RewriteUSD}
		}
		next = nil
		if !s.First {
			next = s
			later = Rate{after.CarriedUSD + s.CarriedUSD/float64(s.Old), after.RewriteUSD + s.RewriteUSD/float64(s.Old)}
		}
	}
	return rates
}
