package assess

import (
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/cmd/ds-guard/internal/assess/windows"
)

var (
	shells = []string{"sh", "bash", "zsh", "dash", "ksh", "ash", "fish", "csh", "tcsh", "source", "."}
	// environmentPrinters print shell code that only sets variables or completions.
	environmentPrinters = []string{
		"ssh-agent", "direnv", "pyenv", "rbenv", "nodenv", "goenv", "jenv", "fnm", "mise", "rtx", "asdf", "brew", "conda",
		"mamba", "micromamba", "opam", "luarocks", "starship", "zoxide", "dircolors", "minikube", "docker-machine",
		"keychain", "poetry", "pixi", "go", "gimme", "aws", "kubectl", "helm", "gh",
	}
	// toolVariables conventionally hold the name of a build tool.
	toolVariables = []string{
		"cc", "cxx", "ld", "ar", "make", "cmake", "go", "gobin", "cargo", "python", "python3", "py", "pip", "pytest",
		"node", "npm", "npx", "yarn", "pnpm", "java", "mvn", "gradle", "ruby", "perl", "editor", "visual", "pager",
		"browser", "shell", "bin",
	}
)

var (
	runsDownload = report.Rule{
		Code:   "shell.download",
		Reason: "It runs a download that nobody has read.",
		Safer:  "curl -fsSLo script URL, then read the script",
	}
	runsUnknown = report.Rule{
		Code:   "shell.unknown",
		Reason: "It runs a command whose text cannot be known in advance.",
		Safer:  "print the command first, then run it as written",
	}
)

// unseenCode reports a command that runs code which is neither in the line nor a file of the user's.
func (a *assessor) unseenCode(c *script.Command) {
	a.unseenScript(c, windows.Follow(c, a.report))
	switch {
	case slices.Contains(shells, c.Name):
		// Package script gives a shell's script as its input.
		a.unseenScript(c, c.Input)
	case c.Program.Unknown && strings.HasSuffix(c.Program.Pattern, "*"):
		a.unknownProgram(c.Program)
	case strings.Contains(c.Program.Text, "/"):
		if c.Written(c.Program).Downloaded() {
			a.report.Review(runsDownload)
		}
		a.remote.NamedTask(c, c.Name)
	}
}

// unseenScript assesses a shell whose script is not in the line. The script may be nil.
func (a *assessor) unseenScript(c *script.Command, in *script.Stream) {
	if in == nil {
		return
	}
	switch {
	case in.Downloaded():
		a.report.Review(runsDownload)
	case in.File != "":
		a.remote.NamedTask(c, in.File)
	case !printsEnvironment(in.From):
		a.report.Review(runsUnknown)
	}
}

// unknownProgram assesses a command whose program is a variable or the output of another command.
func (a *assessor) unknownProgram(program script.Word) {
	variable := strings.ToLower(strings.Trim(program.Text, "${}"))
	switch {
	case printsDownload(program.From):
		a.report.Review(runsDownload)
	case !printsEnvironment(program.From) && !slices.Contains(toolVariables, variable):
		a.report.Review(runsUnknown)
	}
}

// printsDownload reports whether what c prints came from the network. c may be nil.
func printsDownload(c *script.Command) bool { return (&script.Stream{From: c}).Downloaded() }

// printsEnvironment reports whether c prints shell code that only sets variables. c may be nil.
func printsEnvironment(c *script.Command) bool {
	if c == nil {
		return false
	}
	readsEnvFile := slices.Contains([]string{"cat", "grep", "sed"}, c.Name) && strings.Contains(script.Join(c.Args), ".env")
	return readsEnvFile || slices.Contains(environmentPrinters, c.Name)
}
