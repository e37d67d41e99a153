package remote

import (
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/cmd/ds-guard/internal/assess/table"
	"downshift/cmd/ds-guard/internal/naming"
)

// localBinaries are the programs with rules that a package manager starts by name, as in "yarn prisma".
var localBinaries = []string{
	"prisma", "drizzle-kit", "knex", "sequelize", "sequelize-cli", "typeorm", "rimraf", "cdk", "sst", "serverless",
	"vercel", "wrangler", "supabase", "lerna", "changeset",
}

var (
	taskValued   = []string{"-C", "-f", "-j", "--prefix", "--cwd", "--dir", "--filter", "-F", "-w", "--workspace"}
	packageVerbs = []string{
		"run", "run-script", "workspace", "add", "install", "i", "remove", "uninstall", "update", "upgrade", "info",
		"view", "why", "test", "build",
	}
)

// packageScript returns the words from the name of the script or program that a package manager would run.
func packageScript(c *script.Command) []script.Word {
	next := func(args []script.Word) script.Options {
		return script.Subcommand(args, taskValued, func(word string) bool {
			_, r := taskHarm(word)
			harmfulTask := r.Code != "" && !strings.Contains(word, "/")
			return harmfulTask || slices.Contains(packageVerbs, word) || slices.Contains(localBinaries, word)
		})
	}
	o := script.Subcommand(c.Args, taskValued, script.OneOf(packageVerbs...))
	if !slices.Contains(packageVerbs, o.Operand(0)) {
		o = next(c.Args)
	}
	if o.Operand(0) == "workspace" {
		o = next(o.After(2))
	}
	switch {
	case slices.Contains([]string{"run", "run-script"}, o.Operand(0)):
		return next(o.After(1)).Operands
	case c.Name == "npm":
		// Unlike yarn and pnpm, npm needs "run" before the name of a script.
		return nil
	}
	return o.Operands
}

// Task assesses a task runner. What a task does is not looked into, but its name often says.
func (k *Checker) Task(c *script.Command) {
	o := script.ParseOptions(c.Args, taskValued...)
	targets := o.Operands
	switch c.Name {
	case "npm", "pnpm", "yarn":
		targets = packageScript(c)
		if len(targets) > 0 && slices.Contains(localBinaries, targets[0].Text) {
			c.Exec(targets)
			return
		}
		targets = targets[:min(len(targets), 1)]
	case "make", "just", "task":
		if o.Has("-n", "--just-print", "--dry", "--list") {
			return
		}
	default:
		return
	}
	for _, target := range targets[:min(len(targets), 10)] {
		if !strings.Contains(target.Text, "=") {
			k.NamedTask(c, target.Text)
		}
	}
}

// NamedTask assesses a task or script by what it is called.
func (k *Checker) NamedTask(c *script.Command, name string) {
	if h, r := taskHarm(name); r.Code != "" && !table.IsDryRun(c.Args) {
		k.report.Weigh(c, h, r, name, table.WithoutProse(c.Args))
	}
}

// taskHarm sorts a task or script by the words in its name. The rule has no code if the name says nothing harmful.
func taskHarm(path string) (report.Harm, report.Rule) {
	name := report.Clip(path[strings.LastIndexByte(path, '/')+1:], 200)
	has := func(words ...string) bool { return naming.HasWord(name, words...) }
	if has("test", "tests", "spec", "check", "lint", "dry", "plan", "build", "docs", "local") {
		return report.Change, report.Rule{}
	}
	emptiesDatabase := has("db", "database", "schema", "migrate") && has("drop", "reset", "purge", "truncate", "fresh", "rollback")
	switch {
	case emptiesDatabase, has("destroy", "nuke", "wipe", "dropdb", "resetdb"):
		return report.Loss, report.Rule{
			Code:   "task.destructive",
			Reason: "The name of the task says that it destroys data or infrastructure.",
			Safer:  "read the task first",
		}
	case has("deploy", "release", "publish", "migrate", "seed", "rollback"):
		return report.Change, report.Rule{
			Code:   "task.deploy",
			Reason: "The name of the task says that it deploys or migrates.",
			Safer:  "read the task first",
		}
	}
	return report.Change, report.Rule{}
}
