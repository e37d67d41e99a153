package assess

import (
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/script"
)

var (
	emptiesDatabase = rule{"database.drop", "It removes a database or the data in it.", "dump the database first"}
	rollsBack       = rule{"database.rollback", "It undoes migrations, which drops what they created.", "dump the database first"}
	migrates        = rule{"database.migrate", "It changes the schema or data of a database.", ""}
)

var migrationRules = []toolRule{
	{programs: list{"prisma"}, words: "migrate reset", harm: ruin, rule: emptiesDatabase},
	{programs: list{"prisma", "drizzle-kit"}, words: "... push", flags: list{"--force-reset", "--accept-data-loss", "--force"}, harm: ruin, rule: emptiesDatabase},
	{programs: list{"prisma", "drizzle-kit"}, words: "... push|deploy|seed", rule: migrates},
	{programs: list{"rails", "rake"}, words: "... db:drop*|db:reset*|db:purge*|db:truncate_all|db:schema:load|db:structure:load|db:migrate:reset|db:seed:replant", unless: list{"RAILS_ENV=test"}, harm: ruin, rule: emptiesDatabase},
	{programs: list{"rails", "rake"}, words: "... db:rollback|db:migrate:down|db:migrate:redo|VERSION=0", harm: loss, rule: rollsBack},
	{programs: list{"rails", "rake", "sequelize", "sequelize-cli"}, words: "db:migrate|db:seed|db:seed:all", rule: migrates},
	{programs: list{"manage.py"}, words: "flush|reset_db|reset_schema", harm: ruin, rule: emptiesDatabase},
	{programs: list{"manage.py"}, words: "migrate * zero", unless: list{"--plan"}, harm: loss, rule: rollsBack},
	{programs: list{"manage.py"}, words: "migrate|loaddata", unless: list{"--plan", "--check"}, rule: migrates},
	{programs: list{"artisan", "sail"}, words: "... migrate:fresh|migrate:reset|migrate:refresh|db:wipe", harm: ruin, rule: emptiesDatabase},
	{programs: list{"artisan", "sail", "knex"}, words: "... migrate:rollback|migrate:down", harm: loss, rule: rollsBack},
	{programs: list{"artisan", "knex"}, words: "migrate|migrate:latest|db:seed", rule: migrates},
	{programs: list{"console", "symfony"}, words: "... doctrine:*:drop|doctrine:fixtures:load", harm: ruin, rule: emptiesDatabase},
	{programs: list{"alembic", "flask"}, words: "... downgrade", unless: list{"--sql"}, harm: loss, rule: rollsBack},
	{programs: list{"alembic", "flask"}, words: "... upgrade", unless: list{"--sql"}, rule: migrates},
	{programs: list{"sequelize", "sequelize-cli", "typeorm", "mikro-orm"}, words: "db:drop|schema:drop|schema:fresh|migration:fresh", harm: ruin, rule: emptiesDatabase},
	{programs: list{"sequelize", "sequelize-cli", "typeorm", "mikro-orm"}, words: "*:undo|*:undo:all|migration:revert|migration:down", harm: loss, rule: rollsBack},
	{programs: list{"mix"}, words: "ecto.drop|ecto.reset", harm: ruin, rule: emptiesDatabase},
	{programs: list{"mix"}, words: "ecto.rollback", harm: loss, rule: rollsBack},
	{programs: list{"flyway", "liquibase", "mvn", "gradle"}, words: "... flyway:clean|flywayClean|dropAll|drop-all|liquibase:dropAll", harm: ruin, rule: emptiesDatabase},
	{programs: list{"goose", "migrate", "dbmate", "sqlx", "diesel", "atlas", "flyway", "liquibase", "sqitch"}, words: "create|new"},
	{programs: list{"goose", "migrate", "dbmate", "sqlx", "diesel", "atlas", "flyway"}, words: "... drop|reset|clean", harm: ruin, rule: emptiesDatabase},
	{programs: list{"goose", "migrate", "dbmate", "sqlx", "diesel", "flyway", "liquibase", "sqitch"}, words: "... down|down-to|redo|revert|rollback*|undo", harm: loss, rule: rollsBack},
	{programs: list{"goose", "migrate", "dbmate", "sqlx", "diesel", "flyway", "liquibase", "sqitch"}, words: "... up|migrate|run|update|deploy", rule: migrates},
	{programs: list{"dotnet"}, words: "ef database drop", harm: ruin, rule: emptiesDatabase},
	{programs: list{"dotnet"}, words: "ef database update 0", harm: loss, rule: rollsBack},
	{programs: list{"wp"}, words: "db|site reset|drop|clean|empty", harm: ruin, rule: emptiesDatabase},
	{programs: list{"dropdb", "pg_dropcluster"}, harm: ruin, rule: emptiesDatabase},
	{programs: list{"dropuser", "pg_resetwal"}, harm: loss, rule: migrates},
	{programs: list{"mysqladmin", "mariadb-admin"}, words: "drop", harm: ruin, rule: emptiesDatabase},
	{programs: list{"pg_restore", "mongorestore", "mongoimport"}, flags: list{"-c", "--clean", "--drop"}, harm: ruin, rule: emptiesDatabase},
	{programs: list{"pg_restore", "mongorestore", "mongoimport"}, unless: list{"-l", "--list"}, rule: migrates},
}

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
			return slices.Contains(packageVerbs, word) || slices.Contains(localBinaries, word) || r.code != "" && !strings.Contains(word, "/")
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
		return nil
	}
	return o.Operands
}

// task assesses a task runner. What a task does is not looked into, but its name often says.
func (a *assessor) task(c *script.Command) {
	o := script.ParseOptions(c.Args, taskValued...)
	targets := o.Operands
	switch c.Name {
	case "npm", "pnpm", "yarn":
		if targets = packageScript(c); len(targets) > 0 && slices.Contains(localBinaries, targets[0].Text) {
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
			a.namedTask(c, target.Text)
		}
	}
}

// namedTask assesses a task or script by what it is called.
func (a *assessor) namedTask(c *script.Command, name string) {
	if h, r := taskHarm(name); r.code != "" && !isDryRun(c.Args) {
		a.weigh(c, h, r, name, withoutProse(c.Args))
	}
}

func taskHarm(name string) (harm, rule) {
	switch parts := nameParts(clip(name[strings.LastIndexByte(name, '/')+1:], 200)); {
	case hasPart(parts, "test", "tests", "spec", "check", "lint", "dry", "plan", "build", "docs", "local"):
	case hasPart(parts, "destroy", "nuke", "wipe", "dropdb", "resetdb"),
		hasPart(parts, "db", "database", "schema", "migrate") && hasPart(parts, "drop", "reset", "purge", "truncate", "fresh", "rollback"):
		return loss, rule{"task.destructive", "The name of the task says that it destroys data or infrastructure.", "read the task first"}
	case hasPart(parts, "deploy", "release", "publish", "migrate", "seed", "rollback"):
		return change, rule{"task.deploy", "The name of the task says that it deploys or migrates.", "read the task first"}
	}
	return change, rule{}
}
