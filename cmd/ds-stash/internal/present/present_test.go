package present

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"downshift/cmd/ds-stash/internal/search"
	"downshift/cmd/ds-stash/internal/store"
)

var entry = store.Entry{
	Handle: "ds_aaaaaaaaaa", Supersedes: "ds_bbbbbbbbbb", Source: strings.Repeat("é", 150), Bytes: 1 << 26, Lines: 1 << 26,
}

func wantBounded(t *testing.T, text string, limit int) {
	t.Helper()
	if len(text) > limit || !utf8.ValidString(text) || strings.ContainsAny(text, "\x00\x1b\r") {
		t.Fatalf("%d bytes, limit %d: %q", len(text), limit, text)
	}
}

func TestPitfallStandingCostTheHintIsInTheSummary(t *testing.T) {
	body := strings.Repeat("é\n", Budget/3)
	for _, length := range []int{8, 100, 400, 5000} {
		text := Summary(entry, body, strings.Repeat("p", length))
		wantBounded(t, text, Limit)
		cutTooSoon := length <= 100 && !strings.Contains(text, body)
		if !strings.HasPrefix(text, Marker) || !strings.Contains(text, " search "+entry.Handle) || cutTooSoon {
			t.Errorf("a program of %d bytes: %s", length, text)
		}
	}
}

func TestPagesHoldEveryByteOnce(t *testing.T) {
	text := strings.Repeat("short\n\n", 2000) + strings.Repeat("語x", 9000) + "\nlast\n"
	frame := regexp.MustCompile(`(?m)\Ads_.*\n|^Page .*\n|…\n|^\d+: (\[byte \d+\] …)?`)
	var all string
	for n, more := 1, true; more; n++ {
		page, err := Page(entry, []byte(text), Range{First: 1}, n, strings.Repeat("p", 400))
		if err != nil {
			t.Fatal(err)
		}
		wantBounded(t, page, PageLimit)
		all += frame.ReplaceAllString(page, "")
		more = strings.HasSuffix(page, fmt.Sprintf("--lines 1- --page %d\n", n+1))
	}
	if all != text {
		t.Errorf("the pages have %d bytes of %d", len(all), len(text))
	}
}

func TestPagesOfHitsAreBoundedAndMissNone(t *testing.T) {
	var text strings.Builder
	for i := range 100 {
		neighbours := strings.Repeat(strings.Repeat("語", 300)+"\n", i%6)
		fmt.Fprintf(&text, "needle <%d> \x1b[31m\x1b]0;\x00%s\n%s", i, strings.Repeat("\xffé", i*3), neighbours)
	}
	query, _ := search.Parse("needle")
	s := search.Search{Query: query}
	s.Add(entry.Handle, []byte(text.String()))
	results, err := s.Results()
	var all string
	for n, more := 1, true; more && err == nil; n++ {
		var page string
		page, err = Hits(results, n, map[string]string{entry.Handle: entry.Source})
		wantBounded(t, page, Limit)
		all += page
		more = strings.Contains(page, "--page")
	}
	for i := range 100 {
		if !strings.Contains(all, fmt.Sprintf(": needle <%d>", i)) {
			t.Fatalf("hit %d is on no page: %v", i, err)
		}
	}
}

func TestListIsBounded(t *testing.T) {
	entries := make([]store.Entry, 100)
	for i := range entries {
		entries[i] = entry
		entries[i].Supersedes = entry.Handle
	}
	text, err := List(entries, 2)
	wantBounded(t, text, PageLimit)
	if err != nil || !strings.HasSuffix(text, "20 more: repeat with --page 3.\n") {
		t.Error(text, err)
	}
}

func FuzzRange(f *testing.F) {
	for _, text := range []string{"1", "2-3", "2-", "-2", "3-2", "0-1", "1-2-3", "+1", "9", "2-99", "99999999999999999999"} {
		f.Add(text, "a\r\n\nb")
	}
	f.Fuzz(func(t *testing.T, text, data string) {
		r, err := ParseRange(text)
		if err != nil {
			return
		}
		if again, err := ParseRange(r.String()); err != nil || again != r || r.First < 1 {
			t.Fatalf("%+v came back as %+v, %v", r, again, err)
		}
		var want string
		for i, line := range strings.SplitAfter(data, "\n") {
			if i+1 >= r.First && (r.Last == 0 || i < r.Last) {
				want += line
			}
		}
		if got, err := r.Of([]byte(data)); string(got) != want || (err != nil) != (want == "") {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	})
}
