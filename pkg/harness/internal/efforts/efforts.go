// Package efforts reads the levels of effort of clients that have more of them than Claude Code.
package efforts

import "downshift/pkg/catalog"

// Level reads a level of effort. The levels under low count as low. One above max is unknown, and so caps nothing.
func Level(level string) catalog.Effort {
	if level == "none" || level == "minimal" {
		return catalog.Low
	}
	known, _ := catalog.ParseEffort(level)
	return known
}
