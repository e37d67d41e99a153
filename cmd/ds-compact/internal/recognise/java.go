package recognise

import (
	"slices"
	"strings"

	"downshift/cmd/ds-compact/internal/family"
)

var gradleRefusals = []refusal{
	{reasonWatcher, []string{"-t", "--continuous"}},
	{reasonInteractive, []string{"--debug-jvm", "--scan"}},
	{reasonListing, []string{"-m", "--dry-run", "--status", "--task-graph", "-d", "--debug"}},
	{reasonHelp, []string{"-v", "-?"}},
}

var gradleValueFlags = []string{
	"--tests", "-x", "--exclude-task", "-p", "--project-dir", "-g", "--gradle-user-home", "--console",
	"--max-workers", "--warning-mode", "-I", "--init-script",
}

func recogniseGradle(args []string) (*family.Family, string) {
	if f, reason := accept(&family.Gradle, args, gradleRefusals); f == nil {
		return nil, reason
	}
	tasks := operands(args, gradleValueFlags)
	if len(tasks) == 0 {
		return nil, reasonTask
	}
	for i, task := range tasks {
		tasks[i] = task[strings.LastIndexByte(task, ':')+1:]
		// Here Debug and Release name Android's build variants, as in testDebugUnitTest.
		tasks[i] = strings.NewReplacer("Debug", "", "Release", "").Replace(tasks[i])
	}
	if reason := judgeTargets(tasks, reasonTask); reason != "" {
		return nil, reason
	}
	return &family.Gradle, ""
}

var mavenRefusals = []refusal{
	{reasonListing, []string{"-X", "--debug"}},
	{reasonInteractive, []string{"-Dmaven.surefire.debug", "-Dmaven.failsafe.debug"}},
	{reasonHelp, []string{"-v"}},
}

var (
	mavenValueFlags = []string{
		"-f", "--file", "-pl", "--projects", "-P", "--activate-profiles", "-s", "--settings", "-T", "--threads", "-rf",
		"--resume-from", "-D",
	}
	mavenPhases = []string{
		"clean", "validate", "compile", "test-compile", "test", "package", "integration-test", "verify",
		"surefire:test",
	}
)

func recogniseMaven(args []string) (*family.Family, string) {
	if f, reason := accept(&family.Maven, args, mavenRefusals); f == nil {
		return nil, reason
	}
	goals := operands(args, mavenValueFlags)
	for _, goal := range goals {
		if !slices.Contains(mavenPhases, goal) {
			return nil, reasonTask
		}
	}
	if len(goals) == 0 || len(goals) == 1 && goals[0] == "clean" {
		return nil, reasonTask
	}
	return &family.Maven, ""
}
