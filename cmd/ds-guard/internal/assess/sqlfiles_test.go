package assess

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"downshift/cmd/ds-guard/internal/assess/report"
)

func TestFactsQuoteASQLFileAndChangeWithIt(t *testing.T) {
	s := newProject(t)
	const text = "INSERT INTO a VALUES ('private');\nDELETE FROM logs -- approved\n  WHERE day < '2020-01-01';\nDROP TABLE \"Users\";\n"
	for _, line := range []string{
		`psql -f m.sql`, `mysql < m.sql`, `cat m.sql | psql`, `sqlite3 app.db < m.sql`, `docker exec -i db psql < m.sql`,
		`cat m.sql | ssh host mysql`, `cat README.md *.sql | psql`, `envsubst < m.sql | psql`, `psql -c "$(cat m.sql)"`,
	} {
		put(t, s.Dir, "m.sql", text)
		got := Line(t.Context(), line, s)
		facts := strings.Join(got.Facts, "\n")
		if got.Verdict != report.Review || strings.Contains(facts, "private") ||
			!strings.Contains(facts, "m.sql runs: DROP TABLE \"Users\"\nm.sql runs: DELETE FROM logs WHERE day < '2020-01-01'") {
			t.Errorf("%s: %v\n%s", line, got.Verdict, facts)
		}
		put(t, s.Dir, "m.sql", text+"SELECT 1;")
		if slices.Equal(got.Facts, Line(t.Context(), line, s).Facts) {
			t.Errorf("%s: the facts did not change with the file", line)
		}
	}
}

func TestFactsOfSQLFilesAreBounded(t *testing.T) {
	s := newProject(t)
	line, text := "psql", ""
	for i := range 30 {
		text += fmt.Sprintf("DROP TABLE t%d%s;\n", i, strings.Repeat(", other", 100))
	}
	for i := range 5 {
		put(t, s.Dir, fmt.Sprint(i, ".sql"), text)
		line += fmt.Sprint(" -f ", i, ".sql")
	}
	got := Line(t.Context(), line, s).Facts
	if len(got) != report.MaxFacts+1 || len(strings.Join(got, "")) > 6000 ||
		!slices.Contains(got, "0.sql has 22 more destructive statements, not shown.") {
		t.Errorf("%q", got)
	}
	put(t, s.Dir, "4.sql", text+"DROP TABLE last;")
	if slices.Equal(got, Line(t.Context(), line, s).Facts) {
		t.Error("the facts did not change with a file that they leave out")
	}

	put(t, s.Dir, "data.sql", strings.Repeat("SELECT 1;\n", 1<<17))
	large := Line(t.Context(), "psql -f data.sql", s)
	if large.Verdict != report.Review || !strings.Contains(strings.Join(large.Facts, ""), "1310720 bytes") {
		t.Errorf("%+v", large)
	}
}
