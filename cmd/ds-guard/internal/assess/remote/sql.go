package remote

import (
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/cmd/ds-guard/internal/assess/sql"
)

var (
	deletesRows = report.Rule{
		Code:   "database.delete",
		Reason: "It deletes or rewrites many rows.",
		Safer:  "a SELECT with the same condition first",
	}
	changesData = report.Rule{Code: "database.change", Reason: "It changes a database."}
)

// SQL assesses statements. The target is text that says which database they go to.
func (k *Checker) SQL(c *script.Command, text, target string) {
	all := sql.Split(text)
	// MySQL commits at once on statements such as DROP, so a rollback does not undo them.
	if isRolledBack(all) && c.Name != "mysql" && c.Name != "mariadb" {
		return
	}
	target = report.Clip(target, 2000)
	for _, s := range all {
		words := s.Words
		if slices.Contains([]string{"use", `\c`, `\connect`}, words[0]) && len(words) > 1 && len(target) < 4000 {
			target += " " + words[1]
		}
		if h, r := statementHarm(words); r.Code != "" && k.report.MayLook(4) {
			// What is dropped or emptied may itself be named as production.
			object := ""
			if h == report.Ruin {
				object = strings.Join(words[:min(len(words), 6)], " ")
			}
			k.report.Weigh(c, h, r, target, object)
		}
	}
}

// isRolledBack reports whether the statements are one transaction that ends in a rollback.
func isRolledBack(all []sql.Statement) bool {
	if len(all) <= 2 {
		return false
	}
	begins := all[0].Words[0] == "begin" || all[0].Words[0] == "start"
	rollsBack := slices.Equal(all[len(all)-1].Words, []string{"rollback"})
	commits := slices.ContainsFunc(all, func(s sql.Statement) bool { return s.Words[0] == "commit" || s.Words[0] == "end" })
	return begins && rollsBack && !commits
}

// statementHarm sorts one statement. The rule has no code if the statement is harmless.
func statementHarm(words []string) (report.Harm, report.Rule) {
	// EXPLAIN runs its statement only with ANALYZE.
	if words[0] == "explain" && !slices.Contains(words[:min(len(words), 4)], "analyze") {
		return report.Change, report.Rule{}
	}
	// These words start a statement that holds another. FOR UPDATE only locks rows.
	if slices.Contains([]string{"explain", "with", "do", "begin", "if", "match"}, words[0]) {
		at := slices.IndexFunc(words, script.OneOf("delete", "update", "drop", "truncate", "insert"))
		if at < 0 || words[at-1] == "for" {
			return report.Change, report.Rule{}
		}
		words = words[at:]
	}
	switch words[0] {
	case "drop":
		return dropHarm(wordAfter(words, "drop"))
	case "truncate":
		return report.Ruin, report.Rule{Code: "database.drop", Reason: "It empties a table.", Safer: "dump it first"}
	case "delete", "update":
		return rowHarm(words)
	case "alter":
		if !slices.Contains([]string{"", "not", "default", "constraint", "index"}, wordAfter(words, "drop")) {
			return report.Loss, report.Rule{
				Code:   "database.drop",
				Reason: "It drops a column or partition with its data.",
				Safer:  "dump the table first",
			}
		}
		return report.Change, changesData
	case "insert", "create", "grant", "revoke", "merge", "replace":
		return report.Change, changesData
	}
	return report.Change, report.Rule{}
}

// wordAfter returns the word that follows the first use of a keyword, or "".
func wordAfter(words []string, keyword string) string {
	if at := slices.Index(words, keyword); at >= 0 && at+1 < len(words) {
		return words[at+1]
	}
	return ""
}

// dropHarm sorts a DROP by the kind of object that it names.
func dropHarm(kind string) (report.Harm, report.Rule) {
	switch kind {
	case "database", "schema", "table", "keyspace", "owned":
		what := strings.Replace(kind, "owned", "role's data", 1)
		return report.Ruin, report.Rule{
			Code:   "database.drop",
			Reason: "It drops a " + what + " with all that it holds.",
			Safer:  "dump it first",
		}
	case "temporary", "temp", "index", "trigger", "view", "function":
		return report.Change, changesData
	}
	return report.Loss, report.Rule{Code: "database.drop", Reason: "It drops an object of a database.", Safer: "dump it first"}
}

// rowHarm sorts a DELETE or an UPDATE by how many rows its condition may match.
func rowHarm(words []string) (report.Harm, report.Rule) {
	var condition []string
	if at := slices.Index(words, "where"); at >= 0 {
		condition = words[at+1:]
	}
	deletes := words[0] == "delete"
	everyRow := slices.Contains([]string{"", "1", "true", "1=1"}, strings.Join(condition, ""))
	oneRow := len(condition) == 3 && condition[1] == "=" && slices.Contains([]string{"id", "uuid", "key", "email", "name"}, condition[0])
	switch {
	case everyRow && deletes:
		return report.Ruin, report.Rule{Code: "database.delete", Reason: "It deletes every row of a table.", Safer: "add a WHERE clause"}
	case everyRow:
		return report.Loss, report.Rule{Code: "database.delete", Reason: "It rewrites every row of a table.", Safer: "add a WHERE clause"}
	case deletes && !oneRow:
		return report.Loss, deletesRows
	}
	return report.Change, changesData
}
