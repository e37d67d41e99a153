package assess

import (
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/script"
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
	runsDownload = rule{"shell.download", "It runs a download that nobody has read.", "curl -fsSLo script URL, then read the script"}
	runsUnknown  = rule{"shell.unknown", "It runs a command whose text cannot be known in advance.", "print the command first, then run it as written"}
)

// unseenCode reports a command that runs code which is neither in the line nor a file of the user's.
func (a *assessor) unseenCode(c *script.Command) {
	switch {
	case slices.Contains(shells, c.Name):
		if c.Input.Downloaded() {
			a.report(Review, runsDownload)
		} else if in := c.Input; in != nil && in.File != "" {
			a.namedTask(c, in.File)
		} else if in != nil && (in.From == nil || !slices.Contains(environmentPrinters, in.From.Name)) && !readsEnvFile(in.From) {
			a.report(Review, runsUnknown)
		}
	case c.Program.Unknown && strings.HasSuffix(c.Program.Pattern, "*"):
		from := c.Program.From
		switch {
		case (&script.Stream{From: from}).Downloaded():
			a.report(Review, runsDownload)
		case from != nil && (slices.Contains(environmentPrinters, from.Name) || readsEnvFile(from)):
		case !slices.Contains(toolVariables, strings.ToLower(strings.Trim(c.Program.Text, "${}"))):
			a.report(Review, runsUnknown)
		}
	case strings.Contains(c.Program.Text, "/"):
		if c.Written(c.Program).Downloaded() {
			a.report(Review, runsDownload)
		}
		a.namedTask(c, c.Name)
	}
}

func readsEnvFile(c *script.Command) bool {
	return c != nil && slices.Contains([]string{"cat", "grep", "sed"}, c.Name) && strings.Contains(script.Join(c.Args), ".env")
}
