package report

import (
	"strings"

	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/cmd/ds-guard/internal/naming"
)

// Harm is how much a command destroys.
type Harm int

const (
	// Change is routine, except in production, where it is reviewed.
	Change Harm = iota
	// Loss is always reviewed.
	Loss
	// Ruin destroys wholesale: it is reviewed, and denied in production.
	Ruin
)

// Weigh adds a finding whose verdict depends on the harm, and on whether the command acts on production. The targets are
// texts that may name what it acts on.
func (b *Builder) Weigh(c *script.Command, h Harm, r Rule, targets ...string) {
	if !b.InProduction(c, targets...) {
		if h != Change {
			b.Review(r)
		}
		return
	}
	r.Reason = strings.TrimSuffix(r.Reason, ".") + ", and the target is named as production."
	if h == Ruin {
		b.Deny(r)
	} else {
		b.Review(r)
	}
}

// InProduction reports whether any of the targets, or what the command inherits from the line, names production. It
// notes that name as a fact.
func (b *Builder) InProduction(c *script.Command, targets ...string) bool {
	// Only a directory that the line itself went to counts: a checkout may be called anything.
	if entered, ok := strings.CutPrefix(c.Dir, b.dir); ok {
		targets = append(targets, entered)
	}
	for _, text := range append(targets, c.TargetHints()...) {
		if name := naming.Production(text); name != "" {
			b.Note("The name %q suggests production.", name)
			return true
		}
	}
	return false
}
