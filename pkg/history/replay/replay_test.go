package replay

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/urfave/cli/v2"

	"downshift/pkg/catalog"
	"downshift/pkg/history"
)

// fakeSource has a session for each of its words. A word is the id and the model of the session's one request.
type fakeSource struct {
	dir   string
	words []string
}

func (f fakeSource) Dir() string { return f.dir }

func (f fakeSource) Find(string, time.Time) ([]string, history.Skipped) {
	return f.words, history.Skipped{Files: 1}
}

func (fakeSource) Read(word string) *history.Session {
	request := history.Request{ID: word, Usage: catalog.Usage{Model: word, Requests: 1, Output: 1e6}}
	main := &history.Agent{Requests: []history.Request{request}}
	return &history.Session{ID: word, Files: 1, Main: main, Skipped: history.Skipped{TornLines: 1}}
}

func testPrices(as string) *Prices {
	return &Prices{As: as, Catalog: catalog.Catalog{
		"cheap": {Price: &catalog.Price{Output: 1}},
		"dear":  {Price: &catalog.Price{Input: 1, Output: 10, LongAbove: 1000, LongFactor: 2}},
	}}
}

func TestReadPricesEachRequestOnceAndNamesTheRest(t *testing.T) {
	source := fakeSource{t.TempDir(), []string{"cheap", "dear", "cheap", "odd\x1b"}}
	var visited []string
	var progress []int
	q := Query{Prices: testPrices(""), Progress: func(done, _ int) { progress = append(progress, done) }}
	summary, err := Read(source, q, func(s *history.Session) { visited = append(visited, s.ID) })
	if err != nil || summary.BillUSD != 11 || summary.Transcripts != 4 || summary.Share(5.5) != 0.5 {
		t.Errorf("%+v, %v", summary, err)
	}
	if !slices.Equal(visited, source.words) || !slices.Equal(progress, []int{1, 2, 3, 4}) {
		t.Errorf("visited %q, progress %v", visited, progress)
	}
	notes := summary.Notes()
	if len(notes) != 2 || !strings.Contains(notes[0], `"odd\x1b", which has no price`) {
		t.Fatalf("%q", notes)
	}
	if want := "Skipped lines: 4 damaged, 0 too long, 0 of unknown type. Unreadable files: 1."; notes[1] != want {
		t.Errorf("%q", notes[1])
	}
}

func TestAsPricesEveryRequest(t *testing.T) {
	summary, err := Read(fakeSource{t.TempDir(), []string{"cheap", "odd"}}, Query{Prices: testPrices("dear")}, func(*history.Session) {})
	if err != nil || summary.BillUSD != 20 || len(summary.UnpricedModels) != 0 {
		t.Errorf("%+v, %v", summary, err)
	}
}

func TestOnlyOneRequestCanBeLong(t *testing.T) {
	for requests, want := range []float64{0.002, 0.004} {
		r := history.Request{Usage: catalog.Usage{Model: "dear", Requests: int64(requests), Input: 2000}}
		if got, _ := testPrices("").Cost(r, ""); math.Abs(got-want) > 1e-9 {
			t.Errorf("%d requests: got %v, want %v", requests, got, want)
		}
	}
}

func TestOnlyAFolderThatWasNamedMustExist(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	visit := func(*history.Session) { t.Error("a session was read") }
	for _, own := range []string{missing, ""} {
		summary, err := Read(fakeSource{own, []string{"cheap"}}, Query{}, visit)
		if err != nil || summary.Notes() != nil || summary.Share(1) != 0 {
			t.Errorf("%+v, %v", summary, err)
		}
	}
	if _, err := Read(fakeSource{}, Query{Dir: missing}, visit); err == nil || !strings.Contains(err.Error(), missing+" does not exist") {
		t.Errorf("got %v", err)
	}
}

func queryOf(args string) (q Query, err error) {
	app := cli.App{Name: "replay", Flags: Flags(), Action: func(c *cli.Context) error {
		q, err = QueryOf(c, nil)
		return nil
	}}
	if runErr := app.Run(strings.Fields("replay " + args)); runErr != nil {
		return q, runErr
	}
	return q, err
}

func TestFlagsGiveThePeriod(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // the fake clock starts on 2000-01-01
		const open = "0001-01-01"
		for args, want := range map[string][2]string{
			"":                                      {"1999-12-03", open},
			"dir":                                   {open, open},
			"--days 1 dir":                          {"2000-01-01", open},
			"--since 1999-01-05":                    {"1999-01-05", open},
			"--until 1999-03-30":                    {"1999-03-01", "1999-03-31"},
			"--until 1999-03-30 dir":                {open, "1999-03-31"},
			"--until 1999-03-30 --days 2":           {"1999-03-29", "1999-03-31"},
			"--since 1999-03-30 --until 1999-03-30": {"1999-03-30", "1999-03-31"},
		} {
			q, err := queryOf(args)
			got := [2]string{q.Since.Format(time.DateOnly), q.Until.Format(time.DateOnly)}
			if err != nil || got != want {
				t.Errorf("%q: got %v, %v; want %v", args, got, err, want)
			}
		}
	})
}

func TestBadFlagsSayWhatIsWrong(t *testing.T) {
	for args, want := range map[string]string{
		"one two":                               "takes one folder",
		"--since yesterday":                     "take a day",
		"--until 2026-02-30":                    "take a day",
		"--days 0":                              "from 1 to 36500",
		"--days 36501":                          "from 1 to 36500",
		"--days 3 --since 2026-01-01":           "does not go with --since",
		"--since 2026-01-02 --until 2026-01-01": "after the last day, 2026-01-01",
		"--as nothing":                          `"nothing" has no price`,
	} {
		if _, err := queryOf(args); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", args, err, want)
		}
	}
}
