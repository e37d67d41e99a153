package setup

import (
	"fmt"
	"io"
	"math"

	"downshift/pkg/config"
	"downshift/pkg/harness/claude"
	"downshift/pkg/tools"
)

// printOutlook says what the user will notice of the tools that a run has set up.
func (p *Plan) printOutlook(w io.Writer) {
	var anyTool, routes bool
	for _, programs := range p.programs {
		anyTool = anyTool || len(programs) > 0
		routes = routes || programs[tools.Route] != ""
	}
	if !anyTool {
		return
	}
	fmt.Fprintln(w)
	if programs := p.programs[claude.Client{}.Name()]; len(programs) > 0 {
		if occasions := noticeOccasions(programs); occasions != "" && config.Notices() {
			fmt.Fprintf(w, "In Claude Code you will see a dim line for each %s.\n", occasions)
		}
		fmt.Fprintln(w, "/downshift in Claude Code shows a session's decisions and savings.")
	}
	if share := controlShare(); routes && share > 0 {
		fmt.Fprintf(w, "%s left unrouted, to measure the saving (route.control_share).\n", shareInWords(share))
	}
	fmt.Fprintln(w, "ds-setup config list shows the settings, and ds-setup config set changes one.")
}

func noticeOccasions(programs tools.Programs) string {
	routes := programs[tools.Route] != ""
	shortens := programs[tools.Compact] != "" || programs[tools.Stash] != ""
	switch {
	case routes && shortens:
		return "move or much shortened result"
	case routes:
		return "move"
	case shortens:
		return "much shortened result"
	}
	return ""
}

// controlShare is 0 when ds-route is off, or cannot read its settings and so routes nothing.
func controlShare() float64 {
	settings, loadErr := config.Load()
	route, err := settings.Route()
	if loadErr != nil || err != nil || !route.Enabled {
		return 0
	}
	return route.ControlShare
}

func shareInWords(share float64) string {
	oneIn := math.Round(1 / share)
	switch {
	case share == 1:
		return "Every subagent is"
	case share == 0.1:
		return "One subagent in ten is"
	case math.Abs(oneIn*share-1) < 1e-9:
		return fmt.Sprintf("One subagent in %.0f is", oneIn)
	}
	return fmt.Sprintf("%.3g%% of subagents are", 100*share)
}
