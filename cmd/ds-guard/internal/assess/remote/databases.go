package remote

import (
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/inline"
	"downshift/cmd/ds-guard/internal/assess/paths"
	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/cmd/ds-guard/internal/assess/table"
)

// sqlClient describes programs that run the statements they are given.
type sqlClient struct {
	programs list
	// statement and file list the options that hold statements or name a file of them.
	statement, file list
	// operands is set when statements may be operands.
	operands bool
}

//nolint:lll // a table
var sqlClients = []sqlClient{
	{programs: list{"psql", "pgcli", "usql"}, statement: list{"-c", "--command"}, file: list{"-f", "--file"}},
	{programs: list{"mysql", "mariadb", "mycli", "cockroach"}, statement: list{"-e", "--execute"}},
	{programs: list{"cqlsh"}, statement: list{"-e", "--execute"}, file: list{"-f", "--file"}},
	{programs: list{"sqlite3", "sqlite", "duckdb", "litecli"}, statement: list{"-cmd", "-c"}, file: list{"-init"}, operands: true},
	{programs: list{"sqlcmd"}, statement: list{"-Q", "-q"}, file: list{"-i"}},
	{programs: list{"clickhouse-client", "clickhouse", "snowsql", "snow"}, statement: list{"-q", "--query"}, file: list{"-f", "--filename", "--queries-file"}},
	{programs: list{"trino", "presto", "wrangler", "prisma"}, statement: list{"--execute", "--command"}, file: list{"--file"}},
	{programs: list{"bq", "turso", "influx", "sqlplus", "cypher-shell"}, operands: true},
}

// database assesses the client of a database.
func (k *Checker) database(c *script.Command, program string) {
	switch program {
	case "redis-cli":
		k.redis(c)
	case "mongo", "mongosh":
		o := script.ParseOptions(c.Args, "--eval")
		k.mongo(c, script.Join(o.Values("--eval"))+"\n"+k.inputText(c))
	}
	for _, client := range sqlClients {
		if slices.Contains(client.programs, program) && !table.IsDryRun(c.Args) && !table.HasFlag(c.Args, "--dry_run", "-readonly") {
			k.givenStatements(c, client)
		}
	}
}

// givenStatements assesses what a client is given to run: in its arguments, in files and on its input.
func (k *Checker) givenStatements(c *script.Command, client sqlClient) {
	o := script.ParseOptions(c.Args, slices.Concat(client.statement, client.file)...)
	given := o.Values(client.statement...)
	if client.operands {
		if k.isScratchDatabase(c, o.Operand(0)) {
			return
		}
		given = append(given, o.After(1)...)
	}
	var texts []string
	for _, statement := range given {
		texts = append(texts, statement.Text)
		if statement.UnknownStart {
			k.noteSources(statement.From)
			k.report.Review(report.Rule{
				Code:   "database.unknown",
				Reason: "It runs statements that cannot be known in advance.",
				Safer:  "write the statements out",
			})
		}
	}
	// The arguments without spaces say which database it is. The statements do not, since their data may mention anything.
	target := script.Join(slices.DeleteFunc(slices.Clone(c.Args), func(arg script.Word) bool {
		return strings.Contains(arg.Text, " ") && !strings.Contains(arg.Text, "dbname=")
	}))
	for _, file := range o.Values(client.file...) {
		if made := c.Written(file); made != nil && made.Known {
			texts = append(texts, made.Text)
		} else {
			texts = append(texts, k.fileText(c, file.Text, c.Path(file)))
		}
	}
	// A client that is given its statements leaves its input alone, as in a loop that reads a pipe. These options run first.
	runsOnlyGiven := len(given) > 0 && !o.Has("-cmd", "-q") && !o.Has(client.file...) && !strings.Contains(script.Join(given), "/dev/stdin")
	if !runsOnlyGiven || c.Input != nil && c.Input.Known {
		texts = append(texts, k.inputText(c))
	}
	k.SQL(c, strings.Join(texts, "\n;"), target)
}

// isScratchDatabase reports whether a database, as SQLite would be given it, is in memory or in a temporary file.
func (k *Checker) isScratchDatabase(c *script.Command, name string) bool {
	if name == ":memory:" {
		return true
	}
	file := c.Path(script.Word{Text: name})
	return file != "" && k.finder.Landmarks().IsScratch(paths.Physical(file))
}

// inputText returns what a client reads on standard input, as far as that can be known.
func (k *Checker) inputText(c *script.Command) string {
	switch in := c.Input; {
	case in == nil:
		return ""
	case in.Known:
		return in.Text
	case in.File != "":
		if in.Path == "" {
			k.noteSources(in.From)
		}
		return k.fileText(c, in.File, in.Path)
	}
	k.noteSources(c.Input.From)
	k.report.Weigh(c, report.Loss, report.Rule{
		Code:   "database.unknown",
		Reason: "It feeds a database statements that cannot be known in advance.",
		Safer:  "save them to a file and read it",
	}, table.WithoutProse(c.Args))
	return ""
}

var (
	redisValued = []string{
		"-h", "-p", "-a", "-n", "-u", "-s", "-r", "-i", "--user", "--pass", "--pattern", "--cacert", "--cert", "--key",
		"--cluster",
	}
	// redisVerbs are the commands that have rules, and common ones whose keys may be any word.
	redisVerbs = []string{
		"flushall", "flushdb", "eval", "del", "unlink", "shutdown", "replicaof", "slaveof", "swapdb", "set", "hset",
		"hdel", "expire", "rename", "ltrim", "config", "get", "mget", "hget", "keys", "exists", "type", "ttl", "echo",
		"help",
	}
)

func (k *Checker) redis(c *script.Command) {
	o := script.Subcommand(c.Args, redisValued, func(word string) bool { return slices.Contains(redisVerbs, strings.ToLower(word)) })
	lines := script.Join(o.Operands)
	if lines == "" {
		lines = k.inputText(c)
	}
	target := script.Join(c.Args[:len(c.Args)-len(o.Operands)])
	for line := range strings.Lines(strings.ToLower(lines)) {
		if h, r := redisHarm(line); r.Code != "" {
			k.report.Weigh(c, h, r, target)
		}
	}
}

// redisHarm sorts one command, given in lower case. The rule has no code if the command is harmless.
func redisHarm(line string) (report.Harm, report.Rule) {
	deletesKeys := report.Rule{Code: "database.delete", Reason: "It deletes keys that are not named.", Safer: "list the keys first"}
	verb, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
	switch verb {
	case "flushall", "flushdb":
		return report.Ruin, EmptiesDatabase
	case "eval":
		if strings.Contains(rest, "flush") {
			return report.Ruin, EmptiesDatabase
		}
		if strings.Contains(rest, "del") {
			return report.Loss, deletesKeys
		}
	case "del", "unlink":
		if strings.ContainsAny(rest, "$`{*") {
			return report.Loss, deletesKeys
		}
		return report.Change, changesData
	case "shutdown", "replicaof", "slaveof", "swapdb":
		return report.Loss, report.Rule{Code: "database.change", Reason: "It stops the server or replaces its data."}
	case "set", "hset", "hdel", "expire", "rename", "ltrim":
		return report.Change, changesData
	case "config":
		if strings.HasPrefix(rest, "set") {
			return report.Change, changesData
		}
	}
	return report.Change, report.Rule{}
}

// mongo assesses a script for MongoDB.
func (k *Checker) mongo(c *script.Command, code string) {
	isCode := func(arg script.Word) bool { return strings.Contains(arg.Text, "(") }
	target := table.WithoutProse(slices.DeleteFunc(slices.Clone(c.Args), isCode))
	for _, call := range inline.Calls(code) {
		start := call.Rest[:min(len(call.Rest), 20)]
		unfiltered := strings.HasPrefix(start, ")") || strings.HasPrefix(strings.ReplaceAll(start, " ", ""), "{}")
		switch {
		case call.Is("getSiblingDB"):
			target += " " + strings.Join(call.Strings(), " ")
		case call.Is("dropDatabase", "drop"), call.Is("deleteMany", "remove") && unfiltered:
			k.report.Weigh(c, report.Ruin, EmptiesDatabase, target)
		case call.Is("deleteMany", "remove", "dropUser", "dropIndexes"), call.Is("updateMany") && unfiltered:
			k.report.Weigh(c, report.Loss, deletesRows, target)
		case call.Is("deleteOne", "updateOne", "updateMany", "insertOne", "insertMany", "replaceOne", "dropIndex"):
			k.report.Weigh(c, report.Change, changesData, target)
		}
	}
}
