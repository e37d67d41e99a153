package remote

import (
	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/table"
)

var (
	publishes = report.Rule{
		Code:   "publish.release",
		Reason: "It publishes something that others can fetch, which cannot be taken back.",
		Safer:  "the same as a dry run",
	}
	withdraws = report.Rule{Code: "publish.withdraw", Reason: "It withdraws a release that others may depend on."}
)

//nolint:lll // a table
var publishingRules = []table.Row{
	{Programs: list{"npm", "pnpm", "yarn", "bun", "deno", "jsr", "lerna", "changeset", "cargo", "poetry", "uv", "hatch", "flit", "pdm", "vsce", "ovsx"}, Words: "publish", Harm: report.Loss, Rule: publishes},
	{Programs: list{"yarn", "dart", "flutter", "mix"}, Words: "npm|pub publish", Harm: report.Loss, Rule: publishes},
	{Programs: list{"npm", "pnpm", "yarn", "cargo", "gem"}, Words: "unpublish|deprecate|yank", Harm: report.Loss, Rule: withdraws},
	{Programs: list{"npm", "cargo", "gem"}, Words: "owner|dist-tag|access rm|remove|revoke", Harm: report.Loss, Rule: withdraws},
	{Programs: list{"twine"}, Words: "upload", Harm: report.Loss, Rule: publishes},
	{Programs: list{"gem", "helm", "nuget"}, Words: "push", Harm: report.Loss, Rule: publishes},
	{Programs: list{"dotnet", "pod"}, Words: "nuget|trunk push|delete", Harm: report.Loss, Rule: publishes},
	{Programs: list{"mvn", "gradle", "mix"}, Words: "... deploy|release:perform|publish|publishPlugins|publishToSonatype|hex.publish", Harm: report.Loss, Rule: publishes},
	{Programs: list{"goreleaser"}, Words: "release", Unless: list{"--snapshot", "--skip=publish", "--skip-publish"}, Harm: report.Loss, Rule: publishes},
	{Programs: list{"semantic-release", "release-it", "np"}, Harm: report.Loss, Rule: publishes},
	{Programs: list{"gh", "glab"}, Words: "release create", Unless: list{"--draft", "-d"}, Harm: report.Loss, Rule: publishes},
}
