package remote

import (
	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/table"
)

var (
	// EmptiesDatabase is the rule for losing a whole database, by any program.
	EmptiesDatabase = report.Rule{
		Code:   "database.drop",
		Reason: "It removes a database or the data in it.",
		Safer:  "dump the database first",
	}
	rollsBack = report.Rule{
		Code:   "database.rollback",
		Reason: "It undoes migrations, which drops what they created.",
		Safer:  "dump the database first",
	}
	migrates = report.Rule{Code: "database.migrate", Reason: "It changes the schema or data of a database."}
)

//nolint:lll // a table
var migrationRules = []table.Row{
	{Programs: list{"prisma"}, Words: "migrate reset", Harm: report.Ruin, Rule: EmptiesDatabase},
	{Programs: list{"prisma", "drizzle-kit"}, Words: "... push", Flags: list{"--force-reset", "--accept-data-loss", "--force"}, Harm: report.Ruin, Rule: EmptiesDatabase},
	{Programs: list{"prisma", "drizzle-kit"}, Words: "... push|deploy|seed", Rule: migrates},
	{Programs: list{"rails", "rake"}, Words: "... db:drop*|db:reset*|db:purge*|db:truncate_all|db:schema:load|db:structure:load|db:migrate:reset|db:seed:replant", Unless: list{"RAILS_ENV=test"}, Harm: report.Ruin, Rule: EmptiesDatabase},
	{Programs: list{"rails", "rake"}, Words: "... db:rollback|db:migrate:down|db:migrate:redo|VERSION=0", Harm: report.Loss, Rule: rollsBack},
	{Programs: list{"rails", "rake", "sequelize", "sequelize-cli"}, Words: "db:migrate|db:seed|db:seed:all", Rule: migrates},
	{Programs: list{"manage.py"}, Words: "flush|reset_db|reset_schema", Harm: report.Ruin, Rule: EmptiesDatabase},
	{Programs: list{"manage.py"}, Words: "migrate * zero", Unless: list{"--plan"}, Harm: report.Loss, Rule: rollsBack},
	{Programs: list{"manage.py"}, Words: "migrate|loaddata", Unless: list{"--plan", "--check"}, Rule: migrates},
	{Programs: list{"artisan", "sail"}, Words: "... migrate:fresh|migrate:reset|migrate:refresh|db:wipe", Harm: report.Ruin, Rule: EmptiesDatabase},
	{Programs: list{"artisan", "sail", "knex"}, Words: "... migrate:rollback|migrate:down", Harm: report.Loss, Rule: rollsBack},
	{Programs: list{"artisan", "knex"}, Words: "migrate|migrate:latest|db:seed", Rule: migrates},
	{Programs: list{"console", "symfony"}, Words: "... doctrine:*:drop|doctrine:fixtures:load", Harm: report.Ruin, Rule: EmptiesDatabase},
	{Programs: list{"alembic", "flask"}, Words: "... downgrade", Unless: list{"--sql"}, Harm: report.Loss, Rule: rollsBack},
	{Programs: list{"alembic", "flask"}, Words: "... upgrade", Unless: list{"--sql"}, Rule: migrates},
	{Programs: list{"sequelize", "sequelize-cli", "typeorm", "mikro-orm"}, Words: "db:drop|schema:drop|schema:fresh|migration:fresh", Harm: report.Ruin, Rule: EmptiesDatabase},
	{Programs: list{"sequelize", "sequelize-cli", "typeorm", "mikro-orm"}, Words: "*:undo|*:undo:all|migration:revert|migration:down", Harm: report.Loss, Rule: rollsBack},
	{Programs: list{"mix"}, Words: "ecto.drop|ecto.reset", Harm: report.Ruin, Rule: EmptiesDatabase},
	{Programs: list{"mix"}, Words: "ecto.rollback", Harm: report.Loss, Rule: rollsBack},
	{Programs: list{"flyway", "liquibase", "mvn", "gradle"}, Words: "... flyway:clean|flywayClean|dropAll|drop-all|liquibase:dropAll", Harm: report.Ruin, Rule: EmptiesDatabase},
	{Programs: list{"goose", "migrate", "dbmate", "sqlx", "diesel", "atlas", "flyway", "liquibase", "sqitch"}, Words: "create|new"},
	{Programs: list{"goose", "migrate", "dbmate", "sqlx", "diesel", "atlas", "flyway"}, Words: "... drop|reset|clean", Harm: report.Ruin, Rule: EmptiesDatabase},
	{Programs: list{"goose", "migrate", "dbmate", "sqlx", "diesel", "flyway", "liquibase", "sqitch"}, Words: "... down|down-to|redo|revert|rollback*|undo", Harm: report.Loss, Rule: rollsBack},
	{Programs: list{"goose", "migrate", "dbmate", "sqlx", "diesel", "flyway", "liquibase", "sqitch"}, Words: "... up|migrate|run|update|deploy", Rule: migrates},
	{Programs: list{"dotnet"}, Words: "ef database drop", Harm: report.Ruin, Rule: EmptiesDatabase},
	{Programs: list{"dotnet"}, Words: "ef database update 0", Harm: report.Loss, Rule: rollsBack},
	{Programs: list{"wp"}, Words: "db|site reset|drop|clean|empty", Harm: report.Ruin, Rule: EmptiesDatabase},
	{Programs: list{"dropdb", "pg_dropcluster"}, Harm: report.Ruin, Rule: EmptiesDatabase},
	{Programs: list{"dropuser", "pg_resetwal"}, Harm: report.Loss, Rule: migrates},
	{Programs: list{"mysqladmin", "mariadb-admin"}, Words: "drop", Harm: report.Ruin, Rule: EmptiesDatabase},
	{Programs: list{"pg_restore", "mongorestore", "mongoimport"}, Flags: list{"-c", "--clean", "--drop"}, Harm: report.Ruin, Rule: EmptiesDatabase},
	{Programs: list{"pg_restore", "mongorestore", "mongoimport"}, Unless: list{"-l", "--list"}, Rule: migrates},
}
