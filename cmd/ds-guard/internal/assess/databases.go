package assess

import (
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/script"
)

// sqlClient describes programs that run the statements they are given.
type sqlClient struct {
	programs list
	// statement and file list the options that hold statements or name a file of them.
	statement, file list
	// operands is set when statements may be operands.
	operands bool
}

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

func (a *assessor) database(c *script.Command, name string) {
	switch name {
	case "redis-cli":
		a.redis(c)
	case "mongo", "mongosh":
		o := script.ParseOptions(c.Args, "--eval")
		a.documents(c, script.Join(o.Values("--eval"))+"\n"+a.inputText(c))
	}
	for _, client := range sqlClients {
		if slices.Contains(client.programs, name) && !isDryRun(c.Args) && !hasFlag(c.Args, "--dry_run", "-readonly") {
			a.sqlClient(c, client)
		}
	}
}

func (a *assessor) sqlClient(c *script.Command, client sqlClient) {
	o := script.ParseOptions(c.Args, slices.Concat(client.statement, client.file)...)
	given := o.Values(client.statement...)
	if client.operands {
		if file := c.Path(script.Word{Text: o.Operand(0)}); o.Operand(0) == ":memory:" || file != "" && a.marks().scratch(physical(file)) {
			return
		}
		given = append(given, o.After(1)...)
	}
	var texts []string
	for _, statement := range given {
		if texts = append(texts, statement.Text); statement.UnknownStart {
			a.noteSources(statement.From)
			a.report(Review, rule{"database.unknown", "It runs statements that cannot be known in advance.", "write the statements out"})
		}
	}
	// What is left of the arguments says where the statements run; their data may mention anything.
	where := script.Join(slices.DeleteFunc(slices.Clone(c.Args), func(arg script.Word) bool {
		return strings.Contains(arg.Text, " ") && !strings.Contains(arg.Text, "dbname=")
	}))
	for _, file := range o.Values(client.file...) {
		if made := c.Written(file); made != nil && made.Known {
			texts = append(texts, made.Text)
		} else {
			texts = append(texts, a.fileText(c, file.Text, c.Path(file)))
		}
	}
	a.sql(c, strings.Join(append(texts, a.inputText(c)), "\n;"), where)
}

// inputText returns what a client reads on standard input, as far as that can be known.
func (a *assessor) inputText(c *script.Command) string {
	switch in := c.Input; {
	case in == nil:
		return ""
	case in.Known:
		return in.Text
	case in.File != "":
		if in.Path == "" {
			a.noteSources(in.From)
		}
		return a.fileText(c, in.File, in.Path)
	}
	a.noteSources(c.Input.From)
	a.weigh(c, loss, rule{"database.unknown", "It feeds a database statements that cannot be known in advance.", "save them to a file and read it"}, withoutProse(c.Args))
	return ""
}

var redisVerbs = []string{
	"flushall", "flushdb", "eval", "del", "unlink", "shutdown", "replicaof", "slaveof", "swapdb", "set", "hset",
	"hdel", "expire", "rename", "ltrim", "config", "get", "mget", "hget", "keys", "exists", "type", "ttl", "echo",
	"help",
}

func (a *assessor) redis(c *script.Command) {
	o := script.Subcommand(c.Args, []string{"-h", "-p", "-a", "-n", "-u", "-s", "-r", "-i", "--user", "--pass", "--pattern", "--cacert", "--cert", "--key", "--cluster"}, func(word string) bool { return slices.Contains(redisVerbs, strings.ToLower(word)) })
	lines := script.Join(o.Operands)
	if lines == "" {
		lines = a.inputText(c)
	}
	where := script.Join(c.Args[:len(c.Args)-len(o.Operands)])
	for line := range strings.Lines(strings.ToLower(lines)) {
		verb, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch {
		case slices.Contains([]string{"flushall", "flushdb"}, verb), verb == "eval" && strings.Contains(rest, "flush"):
			a.weigh(c, ruin, emptiesDatabase, where)
		case slices.Contains([]string{"del", "unlink"}, verb) && strings.ContainsAny(rest, "$`{*"), verb == "eval" && strings.Contains(rest, "del"):
			a.weigh(c, loss, rule{"database.delete", "It deletes keys that are not named.", "list the keys first"}, where)
		case slices.Contains([]string{"shutdown", "replicaof", "slaveof", "swapdb"}, verb):
			a.weigh(c, loss, rule{"database.change", "It stops the server or replaces its data.", ""}, where)
		case slices.Contains([]string{"del", "unlink", "set", "hset", "hdel", "expire", "rename", "ltrim"}, verb), verb == "config" && strings.HasPrefix(rest, "set"):
			a.weigh(c, change, changesData, where)
		}
	}
}

// documents assesses a script for MongoDB.
func (a *assessor) documents(c *script.Command, code string) {
	where := withoutProse(slices.DeleteFunc(slices.Clone(c.Args), func(arg script.Word) bool { return strings.Contains(arg.Text, "(") }))
	for _, call := range calls(code) {
		everything := strings.HasPrefix(strings.ReplaceAll(call.rest[:min(len(call.rest), 20)], " ", ""), "{}") || strings.HasPrefix(call.rest, ")")
		switch method := call.method(); {
		case method == "getSiblingDB":
			where += " " + strings.Join(call.strings(), " ")
		case slices.Contains([]string{"dropDatabase", "drop"}, method), slices.Contains([]string{"deleteMany", "remove"}, method) && everything:
			a.weigh(c, ruin, emptiesDatabase, where)
		case slices.Contains([]string{"deleteMany", "remove", "dropUser", "dropIndexes"}, method), method == "updateMany" && everything:
			a.weigh(c, loss, deletesRows, where)
		case slices.Contains([]string{"deleteOne", "updateOne", "updateMany", "insertOne", "insertMany", "replaceOne", "dropIndex"}, method):
			a.weigh(c, change, changesData, where)
		}
	}
}
