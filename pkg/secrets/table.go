package secrets

import (
	"strings"

	"downshift/pkg/secrets/internal/chance"
	"downshift/pkg/secrets/internal/chars"
	"downshift/pkg/secrets/internal/naming"
)

// bars part the cells of a table's row.
var bars = []string{"|", "│", "┃", "║"}

// maxColumns is how many cells of a row are read.
const maxColumns = 64

// A table is the state, from line to line, of rows whose cells are parted by bars.
type table struct {
	first   string        // its first row, which is a header if a rule follows
	columns []naming.Name // what the header says of each column
}

// advance moves the state past a line, whose bytes have the classes in seen.
func (t *table) advance(text string, seen chars.Class) {
	if t.first == "" && seen&chars.Bar == 0 {
		return
	}
	isRule := !chars.Letter.In(text) && chars.ContainsAny(text, "---", "===", "──", "━━", "══")
	switch {
	case isRule && t.first != "" && t.columns == nil:
		for _, c := range cells(t.first) {
			t.columns = append(t.columns, nameOfCell(t.first[c.Start:c.End]))
		}
	case !isRule && !containsBar(text):
		*t = table{}
	case !isRule && t.first == "":
		t.first = text
	}
}

// containsBar reports whether text may be a row. A line whose first bar is the || of a program is none.
func containsBar(text string) bool {
	if i := strings.IndexByte(text, '|'); i >= 0 {
		return chars.ByteAt(text, i+1) != '|'
	}
	return chars.ContainsAny(text, bars...)
}

// cells returns the place of each cell of a row, without its padding and the marks of Markdown's code.
func cells(row string) []Match {
	var found []Match
	for at := 0; at < len(row) && len(found) < maxColumns; {
		end := chars.Bar.Next(row, at)
		for end < len(row) && !chars.StartsWithAny(row[end:], bars) {
			end = chars.Bar.Next(row, end+1)
		}
		start := (chars.Space | chars.Quote).End(row[:end], at)
		found = append(found, Match{Start: start, End: max(start, (chars.Space|chars.Quote).Start(row, end))})
		at = end + len("│")
		if chars.ByteAt(row, end) == '|' {
			at = end + 1
		}
	}
	return found
}

// nameOfCell returns what a cell says of a value beside or below it. Only a cell that is a name and no more says anything.
func nameOfCell(cell string) naming.Name {
	cell = strings.Trim(cell, "*")
	isName := len(cell) <= 2*naming.MaxLength && (chars.Token | chars.Space).All(cell) && strings.Count(cell, " ") <= 1
	isCommand := strings.Contains(cell, " ") && !chars.Upper.At(cell, 0)
	if !isName || isCommand || strings.EqualFold(cell, "pass") { // the result of a test
		return naming.Name{}
	}
	return naming.EndingAt(strings.ReplaceAll(cell, " ", "_"), len(cell))
}

// findInCells claims the cells that stand to the right of a name such as "password", or below one in the header.
func (s *scanner) findInCells() {
	if !containsBar(s.text) {
		return
	}
	var left naming.Name
	for i, c := range cells(s.text) {
		cell := s.text[c.Start:c.End]
		n := left
		if i < len(s.table.columns) && s.table.columns[i].Strength > n.Strength {
			n = s.table.columns[i]
		}
		if n.Strength > naming.Weak && s.isSecretCell(n, cell) {
			s.claim(c.Start, c.End, Secret)
		}
		left = nameOfCell(cell)
	}
}

// isSecretCell judges a cell under the name n. Tables in manuals have types, variables and descriptions in that place.
func (s *scanner) isSecretCell(n naming.Name, cell string) bool {
	if cell == "" || (chars.Space | chars.Quote).In(cell) || cell[len(cell)-1] == '\\' || !isASCII(cell) {
		return false
	}
	mayBeVariable := !chance.MixedCase(cell) || chance.Randomness(cell) < -len(cell)*chance.Bit/4
	return !isExpression(cell, ' ', n) && s.isSecret(n, cell, mayBeVariable)
}

// postgresPorts are where PostgreSQL and its poolers usually listen.
var postgresPorts = []string{"543", "6432", "6543", "*"}

// findPgpass claims the password in a line of .pgpass, which is host:port:database:user:password.
func (s *scanner) findPgpass() {
	if len(s.text) > maxToken || strings.Count(s.text, ":") < 4 || strings.Contains(s.text, `":`) {
		return
	}
	end := chars.Space.Start(s.text, len(s.text))
	start := strings.LastIndexAny(s.text[:end], " \t") + 1
	entry := s.text[start:end]
	if chars.Letter.In(s.text[:start]) || (chars.Hex | chars.Colon).All(entry) {
		return
	}
	// grep may have put a file's name and a line's number before the entry.
	for range 3 {
		fields := strings.SplitN(entry, ":", 5)
		if len(fields) < 5 {
			return
		}
		v := fields[4]
		if isPgpassKey(fields[0], fields[1], fields[2], fields[3]) {
			v = v[:chars.Quote.Next(v, 0)] // a quote ends the string that the line is in
			if s.isSecret(naming.Name{Text: "pgpass", Strength: naming.Password}, v, false) {
				at := end - len(fields[4])
				s.claim(at, at+len(v), Secret)
			}
			return
		}
		entry = entry[len(fields[0])+1:]
	}
}

func isPgpassKey(host, port, database, user string) bool {
	isName := func(s string) bool { return s == "*" || chars.Letter.At(s, 0) && (chars.Dotted|chars.AtSign).All(s) }
	isPort := port == "*" || len(port) >= 4 && len(port) <= 5 && chars.Digit.All(port)
	if !isPort || !isName(database) || !isName(user) {
		return false
	}
	isHost := host == "localhost" || chars.Dotted.All(host) && strings.Contains(host, ".")
	return isHost || chars.StartsWithAny(port, postgresPorts)
}
