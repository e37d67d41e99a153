package doctor

import (
	"cmp"
	"errors"
	"os/exec"
	"strings"

	"downshift/pkg/cmdline/console"
	"downshift/pkg/install/checkup"
	"downshift/pkg/program"
	"downshift/pkg/tools"
)

func (x exam) binaries() {
	x.Topic = "Binaries"
	x.Pass("ds-doctor %s", console.Version())
	// The last two are no hooks, but they are found in the same way.
	for _, tool := range append(tools.All(), "setup", "stats") {
		path, err := exec.LookPath(program.Find(tool, ""))
		if err != nil {
			continue
		}
		out, err := x.Run("", path, "--version")
		version, ours := strings.CutPrefix(out, tool.Binary()+" version ")
		if err != nil || !ours {
			x.Fail(checkup.Reinstall(tool), "%s does not give its version (%v)", path, cmp.Or(err, errors.New("it is some other program")))
			continue
		}
		x.Pass("%s %s, at %s", tool.Binary(), version, path)
	}
}
