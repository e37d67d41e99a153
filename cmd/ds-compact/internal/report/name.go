package report

import (
	"path"
	"slices"
	"strings"

	"downshift/cmd/ds-compact/internal/compact"
)

var (
	// withSubcommands are the programs whose first argument says what they do. Any other's may be a file or a pattern.
	withSubcommands = []string{
		"apt", "apt-get", "aws", "az", "brew", "bun", "bundle", "bunx", "cargo", "composer", "deno", "docker", "dotnet", "gcloud", "gh",
		"git", "go", "gradle", "gradlew", "helm", "just", "kubectl", "make", "mise", "mvn", "mvnw", "npm", "npx", "nx", "pip", "pnpm",
		"poetry", "task", "terraform", "turbo", "uv", "uvx", "yarn",
	}
	// valueFlags take the next word, which is therefore no subcommand.
	valueFlags = []string{"-C", "-c", "-F", "-R", "-f", "-n", "--cwd", "--dir", "--filter", "--prefix", "--repo"}
	// asides are commands that seldom give the bulk of a line's output.
	asides = []string{"echo", "printf", "[["}
)

// nameOf returns the program and subcommand under which a line is listed: those of its first command that prints.
func nameOf(text string) string {
	all := compact.CommandsOf(text)
	if len(all) == 0 {
		return "(none)"
	}
	first := slices.IndexFunc(all, func(argv []string) bool { return !compact.IsSilent(argv) && !slices.Contains(asides, argv[0]) })
	argv := all[max(0, first)]
	name := path.Base(argv[0])
	if !slices.Contains(withSubcommands, name) {
		return name
	}
	for i := 1; i < len(argv); i++ {
		word := argv[i]
		if slices.Contains(valueFlags, word) {
			i++
		} else if !strings.HasPrefix(word, "-") {
			name += " " + word
			if word != "run" { // "npm run" says little without its script
				break
			}
		}
	}
	return name
}
