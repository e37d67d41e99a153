// Package doctor has ds-doctor's checks for GitHub Copilot CLI.
package doctor

import (
	"bufio"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"downshift/pkg/harness/copilot"
	"downshift/pkg/harness/copilot/setup"
	"downshift/pkg/harness/internal/checkout"
	"downshift/pkg/harness/internal/commented"
	"downshift/pkg/hookline"
	"downshift/pkg/install/checkup"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/shell"
	"downshift/pkg/tools"
)

// oldest is the first version that lets a call go on when a hook times out, and takes a refusal with exit code 2.
var oldest = []int{1, 0, 70}

// An administrator's settings and hooks are here on Linux.
const (
	managedSettings = copilot.ManagedDir + "/managed-settings.json"
	managedHooks    = copilot.ManagedDir + "/policy.d"
)

const allOff = "disableAllHooks"

// Client is this client's entry in ds-doctor's table.
type Client struct{}

// Check adds the client's findings. Wherever the client starts, it takes a project's files from the top of the repository.
func (Client) Check(x *checkup.Exam) {
	start, top, earlier := x.Dir, checkout.Top(x.Dir), len(x.Findings)
	trial := func(tool tools.Tool, scratch string) checkup.Trial { return trialOf(tool, x.Located[tool], scratch) }
	x.Dir = top
	x.CheckClient(checkup.Client{Title: setup.Title, Setup: setup.Client{}, Trial: trial, More: checkMore})
	checkOtherFiles(x)
	x.Dir = start
	if start == top {
		return
	}
	for i, f := range x.Findings[earlier:] {
		if command, ok := strings.CutPrefix(f.Fix, "Run: "); ok {
			x.Findings[earlier+i].Fix = "Run: cd " + shell.Quote(top) + " && " + command
		}
	}
	checkBelowTop(x, top)
}

// checkBelowTop fails when ds-setup has set up a directory below the top of the repository.
func checkBelowTop(x *checkup.Exam, top string) {
	path := copilot.HooksFile(x.Dir)
	var names []string
	for _, tool := range slices.Sorted(maps.Keys(programsIn(path))) {
		names = append(names, string(tool))
	}
	if len(names) == 0 {
		return
	}
	command := "ds-setup --harness " + setup.Client{}.Name() + " --scope project"
	x.Fail(fmt.Sprintf("Run: %[1]s --uninstall && cd %s && %[1]s --with %[3]s", command, shell.Quote(top), strings.Join(names, ",")),
		"the client does not load %s, which is not at the top of the repository", path)
}

func checkMore(x *checkup.Exam, project string, programs tools.Programs) {
	checkVersion(x)
	checkOwnFile(x, copilot.HooksFile(project))
	checkTurnedOff(x)
	checkManaged(x, programs)
	if project != "" && !copilot.Trusted(project) {
		x.Warn("Start copilot here, and have it remember that you trust the folder",
			"%s is not a trusted folder, so its hooks do not run", project)
	}
	if programs[tools.Route] != "" {
		checkModels(x)
	}
	result, _ := rawjson.Parse([]byte(resultEvent(x.Dir, "true", "")))
	x.CheckIdleTools(setup.Client{}.Name(), copilot.Client{}.Lineup(result.Object(), hookline.Self{}))
}

// checkVersion goes by the latest session. The program on PATH only starts the newest version that it has fetched into
// the user's cache, so it would tell an older one in our scratch home.
func checkVersion(x *checkup.Exam) {
	text := jsonfile.At(latestStart(), "data", "copilotVersion").Text()
	version := make([]int, 3)
	if _, err := fmt.Sscanf(text, "%d.%d.%d", &version[0], &version[1], &version[2]); err != nil {
		return
	}
	if slices.Compare(version, oldest) < 0 {
		x.Fail("Run copilot update, and start a session", "the latest session ran version %.20s, and our hooks need %d.%d.%d",
			text, oldest[0], oldest[1], oldest[2])
		return
	}
	x.Pass("version %.20s", text)
}

// latestStart returns the first event of the session that began last, or nil.
func latestStart() (latest rawjson.Object) {
	var newest time.Time
	for _, session := range copilot.Sessions().Recent() {
		event := firstEvent(copilot.Sessions().Path(session))
		if began, _ := time.Parse(time.RFC3339, event.Get("timestamp").Text()); began.After(newest) {
			latest, newest = event, began
		}
	}
	return latest
}

func firstEvent(path string) rawjson.Object {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	lines := bufio.NewScanner(file)
	lines.Scan()
	event, _ := rawjson.Parse(lines.Bytes())
	return event.Object()
}

// projectSettings returns the project's files from which the client takes hooks and the switch for all hooks.
func projectSettings(project string) []string {
	own := filepath.Join(project, ".github", "copilot")
	return append(copilot.ImportedFiles(project), filepath.Join(own, "settings.json"), filepath.Join(own, "settings.local.json"))
}

// checkOwnFile fails when the client runs no hook of our file, which ds-setup only warns of.
func checkOwnFile(x *checkup.Exam, path string) {
	const problem = "the client runs no hook of %s"
	if jsonfile.Read(path) == nil {
		x.Fail("Remove the comments and trailing commas from "+path, problem, path)
	}
	if commented.Read(path).Get(allOff).True() {
		x.Fail(checkup.RemoveKey(allOff, path), problem, path)
	}
}

func checkTurnedOff(x *checkup.Exam) {
	for _, path := range projectSettings(x.Dir) {
		if copilot.Trusted(x.Dir) && commented.Read(path).Get(allOff).True() {
			x.Fail(checkup.RemoveKey(allOff, path), "%s turns off every hook here, your own included", path)
		}
	}
	user := filepath.Join(copilot.Dir(), "settings.json")
	// The client's help says that this turns off every hook, but with -p they still run.
	if commented.Read(user).Get(allOff).True() {
		x.Warn(checkup.RemoveKey(allOff, user), "%s asks the client to run no hook", user)
	}
	if copilot.SomeHooksOff() {
		x.Warn(`Type /env in copilot to see which hooks run, or remove "disabledHooks" from `+user,
			"some hooks are turned off, and ours may be among them")
	}
}

// checkManaged fails when only an administrator's hooks run, and those lack a tool that is set up.
func checkManaged(x *checkup.Exam, programs tools.Programs) {
	const onlyManaged = "allowManagedHooksOnly"
	const fix = "Ask your administrator to copy our hooks into " + managedHooks +
		`. There each needs its "command" beside its "matcher", with no inner "hooks" list`
	if !jsonfile.Read(managedSettings).Get(onlyManaged).True() {
		return
	}
	managed := tools.Programs{}
	for _, path := range hookFilesIn(managedHooks) {
		if !hasGroups(path) {
			maps.Copy(managed, programsIn(path))
		}
	}
	for tool := range programs {
		if managed[tool] == "" {
			x.Fail(fix, "%s sets %q, so none of your hooks runs", managedSettings, onlyManaged)
		}
	}
}

// hasGroups reports whether a file nests hooks as Claude Code does. The client skips such a file of an administrator's.
func hasGroups(path string) bool {
	for _, event := range jsonfile.Read(path).Get("hooks").Object() {
		for h := range event.Value.Elements() {
			if h.Object().Get("hooks") != nil {
				return true
			}
		}
	}
	return false
}
