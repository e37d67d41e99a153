package search

import (
	"bytes"
	"slices"
	"strings"
	"testing"
)

func find(t *testing.T, query, text string) Results {
	t.Helper()
	q, err := Parse(query)
	if err != nil {
		t.Fatal(err)
	}
	s := Search{Query: q}
	s.Add("ds_1", []byte(text))
	r, err := s.Results()
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func matching(hit Hit) Line {
	return hit.Lines[slices.IndexFunc(hit.Lines, func(l Line) bool { return l.Match })]
}

func TestPitfallQueryReadAsSyntax(t *testing.T) {
	for _, c := range []struct {
		query, text string // "|" ends a line
		want        []int
	}{
		{"#47", "refs #4712|47 items|closes #47", []int{3, 1}},
		{"s3:Get*", "s3:GetObject|s3:Get*", []int{2}},
		{"NOT NULL", "null, or not|id not null|id NOT NULL|null", []int{3, 2, 1}},
		{`"`, `a|say "b"`, []int{2}},
		{"NEAR(", "near|NEAR(a b)", []int{2}},
		{"%", "a|5%", []int{2}},
		{"在庫", "注文|倉庫の在庫を", []int{2}},
		{"ハン", "パン|ﾊﾝ", []int{2}},
		{"zoe muller", "zoo|Zoë Müller", []int{2}},
		{"configurac\u0327a\u0303o", "x|CONFIGURAÇÃO", []int{2}},
		{"lukasz strasse", "x|Łukasz, Straße", []int{2}},
		{"retryAfter", "retry|retry_after=3", []int{2}},
		{"uploads failed", "upload failure|upload ok", []int{1}},
		{"partial write", "x|\x00\xff partial\x00write", []int{2}},
		{"job 7", "job 17|7th job|the job, no. 7", []int{3}},
		{"common rare absent", "common|common|rare|common", []int{3, 1, 2, 4}},
		{"a absent", "a b|a c", nil},
		{"disk", "a long line that names the disk once among other things|disk, disk, disk", []int{2, 1}},
	} {
		var got []int
		for _, hit := range find(t, c.query, strings.ReplaceAll(c.text, "|", "\n")).Hits {
			got = append(got, matching(hit).Number)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%q: lines %v, want %v", c.query, got, c.want)
		}
	}
}

func TestAMatchAnywhereInALongLineIsFoundOnce(t *testing.T) {
	for _, filler := range []string{"x", "É,", "語"} {
		for n := range 500 {
			line := strings.Repeat(filler, n) + " Needle thread " + strings.Repeat(filler, 700-n)
			for _, query := range []string{"needle thread", "thread needle"} {
				r := find(t, query, line)
				if r.Total != 1 {
					t.Fatalf("%q after %d of %q: %d hits", query, n, filler, r.Total)
				}
				if l := matching(r.Hits[0]); !strings.Contains(l.Text, "Needle thread") || !strings.HasPrefix(line[l.Offset:], l.Text) {
					t.Fatalf("%q after %d of %q: %+v", query, n, filler, l)
				}
			}
		}
	}
}

func TestAnExactMatchOutranksAFloodOfLooseOnes(t *testing.T) {
	r := find(t, "ERR-42", strings.Repeat("ERR-421\n", 2*HitLimit)+"ERR-42")
	if r.Total != 2*HitLimit+1 || len(r.Hits) != HitLimit || matching(r.Hits[0]).Text != "ERR-42" {
		t.Errorf("%d of %d, first %+v", len(r.Hits), r.Total, r.Hits[0])
	}
}

func FuzzQuery(f *testing.F) {
	for _, query := range []string{
		`"`, "*", "a OR", "NEAR(", "col:", "{a b}:", "在庫", "e\u0301", "a\x00b", "ﬃ ㎏", strings.Repeat("long ", 150),
	} {
		f.Add(query, "one\n\xff"+strings.Repeat("two é ", 150))
	}
	f.Fuzz(func(t *testing.T, query, text string) {
		q, err := Parse(query)
		if err != nil {
			return
		}
		r := find(t, query, text+" "+query+" "+text+"\n"+query)
		if !bytes.Contains(q.exact, []byte("\n")) && (len(r.Hits) == 0 || r.Hits[0].Grade != Exact) {
			t.Errorf("a line that is the query is no exact match: %+v", r)
		}
	})
}
