package secrets

import (
	"strings"
	"unicode/utf8"

	"downshift/pkg/secrets/internal/chars"
	"downshift/pkg/secrets/internal/naming"
)

// gap is the least space between two columns. One space may stand inside a cell.
const gap = "  "

// An alignedTable is the state, from line to line, of rows that only spaces align, as kubectl and PowerShell print them.
// It has the columns whose header names a secret.
type alignedTable []alignedColumn

type alignedColumn struct {
	name   naming.Name
	offset int // in characters from the start of the line
}

// advance moves the state past a line, whose bytes have the classes in seen. Declarations in a program are aligned too,
// so a header must be in capitals or have a rule below it.
func (t *alignedTable) advance(text, previous string, seen chars.Class) {
	if seen&chars.Lower != 0 && len(*t) == 0 {
		return
	}
	switch {
	case strings.Contains(text, "--") && (chars.Dash | chars.Space).All(text):
		*t = secretColumns(previous)
	case !strings.Contains(text, gap):
		*t = nil
	case len(*t) == 0:
		*t = secretColumns(text)
	}
}

// secretColumns returns the columns that name a secret, if the line is a header.
func secretColumns(header string) (columns alignedTable) {
	if len(header) > maxToken || !(chars.Word | chars.Space).All(header) {
		return nil
	}
	for at := chars.Space.End(header, 0); at < len(header); {
		cell, _, _ := strings.Cut(header[at:], gap)
		if n := nameOfCell(strings.TrimSpace(cell)); n.Strength > naming.Weak {
			n.Text = strings.ToLower(n.Text) // capitals in a header do not make it the name of a variable
			columns = append(columns, alignedColumn{n, at})
		}
		at = chars.Space.End(header, at+len(cell))
	}
	return columns
}

// findInAlignedColumns claims the cells that start right below a name such as "PASSWORD".
func (s *scanner) findInAlignedColumns() {
	for _, column := range s.aligned {
		at := 0
		for range column.offset {
			_, size := utf8.DecodeRuneInString(s.text[at:])
			at += size
		}
		cell, _, _ := strings.Cut(s.text[at:], gap)
		cell = strings.TrimRight(cell, " \r")
		startsCell := chars.Space.All(s.text[:at]) || strings.HasSuffix(s.text[:at], gap)
		if startsCell && s.isSecretCell(column.name, cell) {
			s.claim(at, at+len(cell), Secret)
		}
	}
}
