package assess

import (
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/script"
)

var (
	deletesRows = rule{"database.delete", "It deletes or rewrites many rows.", "a SELECT with the same condition first"}
	changesData = rule{"database.change", "It changes a database.", ""}
)

// sql assesses statements; where is the text that says which database they go to.
func (a *assessor) sql(c *script.Command, text, where string) {
	all := statements(text)
	if n := len(all); n > 2 && slices.Contains([]string{"begin", "start"}, all[0].words[0]) && slices.Equal(all[n-1].words, []string{"rollback"}) &&
		!slices.ContainsFunc(all, func(s statement) bool { return slices.Contains([]string{"commit", "end"}, s.words[0]) }) && !slices.Contains([]string{"mysql", "mariadb"}, c.Name) {
		return
	}
	where = clip(where, 2000)
	for _, s := range all {
		words := s.words
		if slices.Contains([]string{`use`, `\c`, `\connect`}, words[0]) && len(words) > 1 && len(where) < 4000 {
			where += " " + words[1]
		}
		if h, r := statementHarm(words); r.code != "" && a.mayLook(4) {
			object := ""
			if h == ruin {
				object = strings.Join(words[:min(len(words), 6)], " ")
			}
			a.weigh(c, h, r, where, object)
		}
	}
}

func statementHarm(words []string) (harm, rule) {
	if words[0] == "explain" && !slices.Contains(words[:min(len(words), 4)], "analyze") {
		return change, rule{}
	}
	if slices.Contains([]string{"explain", "with", "do", "begin", "if", "match"}, words[0]) {
		at := slices.IndexFunc(words, func(word string) bool {
			return slices.Contains([]string{"delete", "update", "drop", "truncate", "insert"}, word)
		})
		if at < 0 || words[at-1] == "for" {
			return change, rule{}
		}
		words = words[at:]
	}
	second := ""
	if len(words) > 1 {
		second = words[1]
	}
	switch words[0] {
	case "drop":
		if slices.Contains([]string{"database", "schema", "table", "keyspace", "owned"}, second) {
			return ruin, rule{"database.drop", "It drops a " + strings.Replace(second, "owned", "role's data", 1) + " with all that it holds.", "dump it first"}
		}
		if slices.Contains([]string{"temporary", "temp", "index", "trigger", "view", "function"}, second) {
			return change, changesData
		}
		return loss, rule{"database.drop", "It drops an object of a database.", "dump it first"}
	case "truncate":
		return ruin, rule{"database.drop", "It empties a table.", "dump it first"}
	case "delete", "update":
		condition := words[len(words):]
		if at := slices.Index(words, "where"); at >= 0 {
			condition = words[at+1:]
		}
		switch all := len(condition) == 0 || slices.Contains([]string{"1", "true", "1=1"}, strings.Join(condition, "")); {
		case all && words[0] == "delete":
			return ruin, rule{"database.delete", "It deletes every row of a table.", "add a WHERE clause"}
		case all:
			return loss, rule{"database.delete", "It rewrites every row of a table.", "add a WHERE clause"}
		case words[0] == "delete" && (len(condition) != 3 || condition[1] != "=" || !slices.Contains([]string{"id", "uuid", "key", "email", "name"}, condition[0])):
			return loss, deletesRows
		}
		return change, changesData
	case "alter":
		if at := slices.Index(words, "drop"); at >= 0 && at+1 < len(words) && !slices.Contains([]string{"not", "default", "constraint", "index"}, words[at+1]) {
			return loss, rule{"database.drop", "It drops a column or partition with its data.", "dump the table first"}
		}
		return change, changesData
	case "insert", "create", "grant", "revoke", "merge", "replace":
		return change, changesData
	}
	return change, rule{}
}

// statement is one statement of SQL, without its comments.
type statement struct {
	// words are in lower case, with "'" for each string.
	words []string
	// text is as it was written, on one line.
	text string
}

func statements(text string) []statement {
	var all []statement
	var words []string
	var written strings.Builder
	end := func() {
		if len(words) > 0 {
			all, words = append(all, statement{words, strings.Join(strings.Fields(written.String()), " ")}), nil
		}
		written.Reset()
	}
	client := false
	for text != "" {
		from, kept := text, true
		switch ch := text[0]; {
		case strings.HasPrefix(text, "--"):
			_, text, _ = strings.Cut(text, "\n")
			kept = false
		case strings.HasPrefix(text, "/*"):
			_, text, _ = strings.Cut(text[2:], "*/")
			kept = false
		case ch == '\'':
			_, text, _ = strings.Cut(text[1:], "'")
			words = append(words, "'")
		case ch == ';' || ch == '\n' && client:
			// A command to the client itself, such as \c or .mode, ends with its line.
			end()
			text, client, kept = text[1:], false, false
		case ch == '=':
			words, text = append(words, "="), text[1:]
		case isNameByte(ch) || ch == '\\':
			n := 1
			for n < len(text) && isNameByte(text[n]) {
				n++
			}
			client = client || len(words) == 0 && (ch == '\\' || ch == '.')
			words, text = append(words, strings.ToLower(text[:n])), text[n:]
		default:
			text = text[1:]
		}
		if kept {
			written.WriteString(from[:len(from)-len(text)])
		} else {
			written.WriteByte(' ')
		}
	}
	end()
	return all
}

func isNameByte(ch byte) bool {
	return ch >= 'a' && ch <= 'z' || ch >= 'A' && ch <= 'Z' || ch >= '0' && ch <= '9' || ch == '_' || ch == '.'
}
