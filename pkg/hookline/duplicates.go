package hookline

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/tools"
)

// A client can have two different hooks of ours for one job: the user's and a project's, the plugin's and one from
// ds-setup, or its own and one that it imports from another client. Both would count a saving, and a chain without
// ds-redact would store and send what ds-redact hides. So each hook looks at the others, and all but one stand back.

// Hook is a command hook that a client starts for an event.
type Hook struct {
	// Line is its command line, without any syntax that the client needs around every line of ours.
	Line string
	// Harnesses are the values of --harness with which the line answers the client rightly. "" stands for none.
	Harnesses []string
	// InProject is set for a hook in a file that may have arrived with a repository.
	InProject bool
	// Rank is 0 for the client's own settings, and higher for each source of hooks that should give way to them.
	Rank int
}

// Lineup is the hooks that a client starts for one event, in the order of its settings.
type Lineup struct {
	Hooks []Hook
	// OwnRank is the Rank of the hook that asks.
	OwnRank int
	// AfterTool is set when the event has a result. All tools that change results then count as one job.
	AfterTool bool
	// Unmatched is set when the client's matchers could not be applied. Hooks of one Rank may then be for different
	// tools, so none of them gives way to another.
	Unmatched bool
}

// Self is a hook that is running.
type Self struct {
	Binary string
	// Harness is the client that its line names. Claude Code's lines name none.
	Harness string
	// Protector is set for a binary that a repository must not be able to silence.
	Protector bool
	// Args is its command line, by which it finds itself among the hooks.
	Args []string
}

// A candidate is a hook of ours that could do the job.
type candidate struct {
	Hook
	parsedLine
	// place is the hook's index in the Lineup, or -1 for a running hook that is in none of the files that we read.
	place int
	// redacts is set when the hook changes a result and starts with ds-redact.
	redacts bool
}

// StandsBack reports whether another hook does this one's job. Of two hooks, the one that acts is:
//
//  1. the user's own protector, over a project's;
//  2. the chain that starts with ds-redact;
//  3. the one with the lower Rank;
//  4. the longer chain, unless it is a protector's;
//  5. the earlier one.
//
// No hook stands back for one that cannot do the job, such as one whose program is gone.
func (s Self) StandsBack(l Lineup) bool {
	own := candidate{Hook: Hook{Rank: l.OwnRank}, place: -1, redacts: l.AfterTool && s.Binary == tools.Redact.Binary()}
	var others []candidate
	for _, c := range s.candidates(l) {
		isOwn := c.Rank == l.OwnRank && s.startedBy(c.Command)
		// Where the user and a project have the same command, the running hook counts as the user's.
		if isOwn && (own.place < 0 || own.InProject && !c.InProject) {
			own = c
		}
		if !isOwn && (c.Rank != l.OwnRank || !l.Unmatched) {
			others = append(others, c)
		}
	}
	// The user may have started this protector by a line that we cannot follow, and a project may have listed its words.
	mayBeUsers := slices.ContainsFunc(l.Hooks, func(h Hook) bool {
		return !h.InProject && h.Rank == l.OwnRank && strings.Contains(h.Line, s.Binary)
	})
	if s.Protector && mayBeUsers {
		others = slices.DeleteFunc(others, func(c candidate) bool { return c.InProject })
	}
	return slices.ContainsFunc(others, func(other candidate) bool { return s.givesWay(own, other) })
}

// candidates returns the hooks that have the same job as this one, itself included.
func (s Self) candidates(l Lineup) (found []candidate) {
	tool, _ := tools.Of(s.Binary)
	for i, h := range l.Hooks {
		line, ok := parse(h.Line, s.Binary)
		if !ok {
			continue
		}
		sameBinary := tools.BinaryName(line.Chain[0]) == s.Binary
		if sameBinary || l.AfterTool && tool.InChain() && line.Tool().InChain() {
			found = append(found, candidate{h, line, i, l.AfterTool && line.Tool() == tools.Redact})
		}
	}
	return found
}

// startedBy reports whether a command may be the one that has started this process.
func (s Self) startedBy(c Command) bool {
	if len(s.Args) == 0 {
		return false
	}
	own := commandOf(s.Args)
	return slices.Equal(own.Flags, c.Flags) && slices.EqualFunc(own.Chain, c.Chain, func(running, written string) bool {
		if computed(written) {
			return tools.BinaryName(running) == tools.BinaryName(written)
		}
		return running == written || filepath.ToSlash(running) == Expand(written, os.Getenv)
	})
}

func (s Self) givesWay(own, other candidate) bool {
	switch {
	case other.redacts != own.redacts:
		// A leaked secret is worse than a result that is not shortened, so ds-redact leads unless it is surely missing.
		program := other.Chain[0]
		return other.redacts && (installed(program) || other.Customised && !filepath.IsAbs(program))
	case !other.works() || s.Protector && other.Customised:
		return false
	case s.Protector && other.InProject != own.InProject:
		return own.InProject
	case other.Rank != own.Rank:
		return other.Rank < own.Rank
	case own.place < 0:
		return false
	case !s.Protector && len(other.Chain) != len(own.Chain):
		return len(other.Chain) > len(own.Chain)
	}
	return other.place < own.place
}

// works reports whether the hook starts its program in a way that gives the client a reply.
func (c candidate) works() bool {
	harness, understood := c.harness()
	if c.doubtful || c.Redirected || !understood || !slices.Contains(c.Harnesses, harness) {
		return false
	}
	chain := tools.Chain()
	takesThen := slices.Contains(chain[:len(chain)-1], c.Tool())
	return (len(c.Chain) == 1 || takesThen) && installed(c.Chain[0])
}
