package report

import (
	"path"
	"slices"
	"strings"

	"downshift/cmd/ds-compact/internal/compact"
	"downshift/cmd/ds-compact/internal/line"
	"downshift/cmd/ds-compact/internal/recognise"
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

// commandsOf returns the words of each command in a line, from the program on.
func commandsOf(text string) (all [][]string) {
	for _, c := range line.Scan(text[:min(len(text), line.Limit)]) {
		words := line.WithoutOpeners(c.Texts())
		if len(words) > 0 && words[0] == "sudo" {
			words = words[1:]
		}
		if _, argv := line.Split(words); len(argv) > 0 {
			all = append(all, argv)
		}
	}
	return all
}

// runsKnown reports whether some command of a line is a test or a build.
func runsKnown(text string, custom recognise.Custom) bool {
	return slices.ContainsFunc(commandsOf(text), func(argv []string) bool {
		f, _ := custom.Recognise(argv)
		return f != nil
	})
}

// nameOf returns the program and subcommand under which a line is listed: those of its first command that prints.
func nameOf(text string) string {
	all := commandsOf(text)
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
