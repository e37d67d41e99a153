package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"downshift/pkg/cmdline/console"
	"downshift/pkg/install"
)

// run starts a program in the scratch home, with nothing of the user's environment but PATH.
func (x *exam) run(stdin string, argv ...string) (stdout string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = x.scratch, strings.NewReader(stdin), &stderr, time.Second
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + x.scratch, "USERPROFILE=" + x.scratch, "XDG_RUNTIME_DIR=" + x.scratch, "DOWNSHIFT_CONTROL_SHARE=0",
	}
	out, err := cmd.Output()
	switch said := strings.TrimSpace(stderr.String()); {
	case ctx.Err() != nil:
		err = errors.New("no answer in 10 s")
	case said != "" && (err != nil || len(out) <= len("{}\n")):
		err = fmt.Errorf("%.200s", said)
	}
	return strings.TrimSpace(string(out)), err
}

func reinstall(tool install.Tool) string {
	return "Install " + tool.Binary() + " again (make install TOOLS=" + string(tool) + "). Then run: ds-setup"
}

func (x *exam) binaries() {
	x.topic = "Binaries"
	x.ok("ds-doctor %s", console.Version())
	// The last two are no hooks, but they are found in the same way.
	for _, tool := range append(install.Tools(), "setup", "stats") {
		path, err := exec.LookPath(install.FindProgram(tool, ""))
		if err != nil {
			continue
		}
		out, err := x.run("", path, "--version")
		version, ours := strings.CutPrefix(out, tool.Binary()+" version ")
		if err != nil || !ours {
			x.fail(reinstall(tool), "%s does not give its version (%v)", path, cmp.Or(err, errors.New("it is some other program")))
			continue
		}
		x.ok("%s %s, at %s", tool.Binary(), version, path)
	}
}
