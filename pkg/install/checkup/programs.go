package checkup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"downshift/pkg/config/configfile"
	"downshift/pkg/hookline"
	"downshift/pkg/program"
	"downshift/pkg/tools"
)

// Registered is a program of ours as a client's settings name it.
type Registered struct {
	Program string
	// File names it, and may be "" where the client has only one.
	File string
	// InProject is set when that file may have arrived with a repository.
	InProject bool
	// Fix puts the registration right.
	Fix string
}

// Locate returns the path of a registered program if it may be run, and otherwise reports why not.
func (x *Exam) Locate(r Registered) (path string, ok bool) {
	tool, _ := tools.Of(r.Program)
	installed, _ := exec.LookPath(program.Find(tool, ""))
	path, err := x.Resolve(r.Program)
	missing := err != nil && !errors.Is(err, exec.ErrDot)
	if missing && installed == "" {
		r.Fix = Reinstall(tool)
	}
	switch {
	case missing && r.File == "":
		x.Fail(r.Fix, "%s is registered, but is not found", r.Program)
	case missing:
		x.Fail(r.Fix, "%s names %s, which is not found", r.File, r.Program)
	case r.InProject && !program.SameFile(installed, path): // being asked to check a repository is no reason to run what it brought
		x.Warn(r.Fix, "%s names %s, which is not the binary that you installed, so it was not run", cmp.Or(r.File, "the project"), r.Program)
	default:
		if x.Located == nil {
			x.Located = tools.Programs{}
		}
		x.Located[tool] = path
		return path, true
	}
	return "", false
}

// Resolve finds a program as the client's shell would. A variable that ends in _PROJECT_DIR is one that a client sets
// for its hooks.
func (x *Exam) Resolve(name string) (string, error) {
	if path, err := exec.LookPath(name); err == nil {
		return filepath.Abs(path)
	}
	return exec.LookPath(hookline.Expand(name, func(variable string) string {
		if strings.HasSuffix(variable, "_PROJECT_DIR") {
			return x.Dir
		}
		return os.Getenv(variable)
	}))
}

// Run starts a program in the scratch home, with nothing of the user's environment but PATH.
func (x *Exam) Run(stdin string, argv ...string) (stdout string, err error) {
	return x.RunWith(nil, stdin, argv...)
}

// RunOnUserState is [Exam.Run] with the user's own state directory. It is for a command that only reads.
func (x *Exam) RunOnUserState(argv ...string) (stdout string, err error) {
	dir, err := configfile.StateDir()
	if err != nil {
		return "", err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return "", err
	}
	return x.RunWith([]string{"DOWNSHIFT_STATE_DIR=" + dir}, "", argv...)
}

// RunWith is [Exam.Run] with more variables, each as NAME=VALUE.
func (x *Exam) RunWith(moreEnv []string, stdin string, argv ...string) (stdout string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	cmd.Dir = x.Scratch
	cmd.WaitDelay = time.Second
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + x.Scratch, "USERPROFILE=" + x.Scratch, "XDG_RUNTIME_DIR=" + x.Scratch,
		"DOWNSHIFT_CONTROL_SHARE=0",
	}
	cmd.Env = append(cmd.Env, moreEnv...)
	out, err := cmd.Output()
	switch said := strings.TrimSpace(stderr.String()); {
	case ctx.Err() != nil:
		err = errors.New("no answer in 10 s")
	case said != "" && (err != nil || len(out) <= len("{}\n")):
		err = fmt.Errorf("%.200s", said)
	}
	return strings.TrimSpace(string(out)), err
}
