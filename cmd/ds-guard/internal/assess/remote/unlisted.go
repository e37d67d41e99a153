package remote

import (
	"path/filepath"
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/paths"
	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/cmd/ds-guard/internal/assess/table"
	"downshift/cmd/ds-guard/internal/naming"
)

var (
	// withoutSubcommands are programs whose first operands are text, files, packages or tasks.
	withoutSubcommands = `
		echo printf print say logger yes test [ [[ : true false read export unset set local declare alias type which whereis
		whatis apropos man info help tldr command hash compgen complete grep egrep fgrep zgrep rg ag ack ugrep pt fd fdfind
		locate mdfind pgrep ast-grep sg semgrep fzf look cat bat less more head tail wc sort uniq cut tr diff cmp comm jq yq
		gojq xxd od strings file stat du df ls eza exa lsd tree cd pushd z mkdir rmdir touch mktemp basename dirname realpath
		readlink open xdg-open code vi vim nvim nano emacs gzip gunzip unzip sh bash zsh dash ksh fish source . pytest py.test
		jest vitest mocha ava rspec phpunit ctest tox nox bats behave eslint prettier biome ruff black mypy pylint flake8 tsc
		gofmt goimports gcc g++ cc clang rustc javac cmake ninja go pydoc pydoc3 perldoc ri godoc dig host nslookup ping
		redis-cli psql mysql mariadb sqlite3 duckdb mongo mongosh claude codex gemini llm tmux xdotool ds-guard`
	// harmlessWords are subcommands after which a word is a name or a search term. A cache is filled again.
	harmlessWords = []string{
		"help", "search", "find", "grep", "query", "explain", "doc", "docs", "man", "info", "show", "view", "describe", "get",
		"list", "ls", "cat", "status", "run", "test", "bench", "build", "check", "lint", "fmt", "format", "add", "install", "new",
		"create", "init", "generate", "gen", "g", "make", "checkout", "switch", "commit", "open", "edit", "can-i", "completion",
		"invoke", "click", "press", "type", "send-keys", "cache", "caches", "preview", "plan",
	}
	// bareOptions take no value, so a subcommand may follow them.
	bareOptions = []string{"--json", "--prod", "--production", "--confirm", "--all", "--global", "--non-interactive", "--insecure"}
)

// maxSubcommands is how deep subcommands nest, as in "tool storage bucket policy delete".
const maxSubcommands = 4

// Unlisted assesses a program by the name of its subcommand, unless the tables of this package or the others have it.
func (k *Checker) Unlisted(c *script.Command, program string, others []table.Row) {
	verb := destroyingSubcommand(c.Args)
	if verb == "" || program == "kubectl" || table.IsDryRun(c.Args) || slices.Contains(strings.Fields(withoutSubcommands), program) {
		return
	}
	if table.Lists(program, others, containerRules, infrastructureRules, cloudRules, migrationRules, publishingRules) {
		return
	}
	harm := report.Loss
	if naming.HasWord(verb, "delete") && k.isOwnProgram(c) {
		harm = report.Change
	}
	k.report.Weigh(c, harm, report.Rule{
		Code:   "task.destructive",
		Reason: "Its subcommand, " + report.Clip(verb, 200) + ", says that it destroys something.",
		Safer:  "list or describe the target first",
	}, table.WithoutProse(c.Args))
}

// isOwnProgram reports whether c starts what the project builds, such as ./bin/todo, whose delete an agent tries out as
// it writes it. A script such as db.sh, or a tool that was installed into the project, is not that.
func (k *Checker) isOwnProgram(c *script.Command) bool {
	isScript := !slices.Contains([]string{"", ".exe"}, filepath.Ext(c.Name))
	if isScript || !strings.Contains(c.Program.Text, "/") {
		return false
	}
	program := c.Path(c.Program)
	if program == "" {
		return false
	}
	program = paths.Physical(program)
	project := k.finder.Landmarks().Project
	if !paths.Within(program, project) {
		return false
	}
	dir := filepath.Dir(paths.Relative(program, project))
	return !paths.InCache(dir) && !paths.IsFetched(dir) && !paths.AnyPartNamed(dir, "venv", "script", "scripts", "tools")
}

// destroyingSubcommand returns the subcommand that is named like "delete", "apps:destroy" or "purge-queue", or "".
func destroyingSubcommand(args []script.Word) string {
	depth := 0
	for i, arg := range args {
		isValue := i > 0 && script.MayTakeValue(args[i-1]) && !slices.Contains(bareOptions, args[i-1].Text)
		if arg.Text == "--" || depth == maxSubcommands {
			break
		}
		if isValue || strings.HasPrefix(arg.Text, "-") || arg.UnknownStart {
			continue
		}
		words := naming.Words(arg.Text)
		if len(words) == 0 || strings.ContainsAny(arg.Text, " ./=*") {
			break
		}
		if slices.Contains(harmlessWords, arg.Text) || slices.Contains(words, "cache") {
			break
		}
		if slices.ContainsFunc(words, script.OneOf("delete", "destroy", "purge")) {
			next := args[min(i+1, len(args)-1)].Text
			if slices.Contains(harmlessWords, words[0]) || next == "cache" || next == "caches" {
				break
			}
			return arg.Text
		}
		depth++
	}
	return ""
}
