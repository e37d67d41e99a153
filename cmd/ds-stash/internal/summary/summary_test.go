package summary

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

const testBudget = 3600

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

// generate writes n lines from a format that may use the line's number as %[1]d, and puts the plants at their lines.
func generate(n int, format string, plants map[int]string) string {
	var b strings.Builder
	for i := 1; i <= n; i++ {
		if plant, ok := plants[i]; ok {
			b.WriteString(plant + "\n")
		} else {
			fmt.Fprintf(&b, format+"\n", i)
		}
	}
	return b.String()
}

func logWith(plant string) string {
	return generate(900, "12:00:01 INFO served request %[1]d in 12ms", map[int]string{400: plant})
}

func TestPitfallEmptySummary(t *testing.T) {
	planted := map[int]string{3000: "FATAL disk is full", 4000: "leader changed to peer b"}
	got := Of([]byte(generate(5000, "WARN cache entry %[1]d is stale", planted)), testBudget)
	for _, want := range []string{
		"5000 lines", "4998× until line 5000, like 1: WARN", "\n3000: FATAL disk is full\n", "\n4000: leader changed to peer b\n",
		"Left out: 4990 lines",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
	_, middle, _ := strings.Cut(got, "Severe:")
	middle, _, _ = strings.Cut(middle, "Last:")
	if strings.Count(middle, "stale") != 1 {
		t.Errorf("the repeated warning should be shown once:\n%s", got)
	}
}

func TestSummaries(t *testing.T) {
	const request = `10.0.0.1 - - [1/Jan/2026:00:00:00 +0000] "GET %s HTTP/1.1" %d 512 "-" "curl (linux)" %s`
	burst := map[int]string{50: fmt.Sprintf(request, "/odd", 502, "0.01"), 700: fmt.Sprintf(request, "/item/1", 200, "41.5")}
	for i := 100; i < 160; i++ {
		burst[i] = fmt.Sprintf(request, "/pay", 502, "0.01")
	}
	items := generate(300, `{"id":%[1]d,"state":"ok"},`, map[int]string{
		90: `{"id":90,"state":"held"},`,
		95: `{"id":95,"state":"ok","note":"x"},`,
	})
	for _, c := range []struct {
		name, input string
		want, not   []string
	}{
		{name: "empty", input: "", want: []string{"Empty."}},
		{
			name: "Java trace",
			input: logWith("ERROR job died\njava.lang.IllegalStateException: closed\n\tat a.B.c(B.java:7)\n" +
				strings.Repeat("\tat d.E.f(E.java:9)\n", 30)),
			want: []string{"400: ERROR job died\n401: java.lang.IllegalStateException: closed\n402: \tat a.B.c(B.java:7)\n"},
			not:  []string{"420:"},
		},
		{
			name: "Python trace",
			input: logWith("Traceback (most recent call last):\n" + strings.Repeat("  File \"a.py\", line 1, in f\n    g()\n", 9) +
				"  File \"z.py\", line 5, in g\n    d[k]\nKeyError: 'k'"),
			want: []string{`419:   File "z.py"`, "421: KeyError: 'k'"},
		},
		{
			name:  "Go panic",
			input: logWith("panic: nil map\n\ngoroutine 1 [running]:\nmain.put()\n\t/src/main.go:9 +0x1d"),
			want:  []string{"400: panic: nil map", "404: \t/src/main.go:9"},
		},
		{name: "harmless words", input: logWith("done with 0 errors in /srv/error-pages, failed=0"), not: []string{"Severe"}},
		{
			name:  "burst and slow request",
			input: generate(900, fmt.Sprintf(request, "/item/%[1]d", 200, "0.02"), burst),
			want:  []string{"60× until line 159, like 100: ", "/odd", "41.5"},
		},
		{name: "colours", input: logWith("\x1b[1;31mERROR\x1b[0m no route"), want: []string{"Severe:\n400: ERROR no route\n"}},
		{name: "progress bar", input: logWith("fetch 1%\rfetch 50%\rfetch 100%"), want: []string{"400: …fetch 100%\n"}},
		{name: "NUL and Latin-1", input: logWith("caf\xe9 \x00 closed"), want: []string{"400: caf\ufffd \ufffd closed"}},
		{
			name:  "long line",
			input: strings.Repeat("all is well ", 5000) + "fatal: no disk " + strings.Repeat("all is well ", 5000),
			want:  []string{"fatal: no disk", "1: …"},
		},
		{
			name:  "binary",
			input: "\x7fELF" + strings.Repeat("\x00\x01\xfe", 3000) + "a readable string\x00",
			want:  []string{"binary data (ELF)", "a readable string"},
		},
		{
			name:  "sampled",
			input: strings.Repeat("ok\n", 2*maxLines) + "fatal: at the end\n",
			want:  []string{"Sampled", "Severe:\n1200001: fatal: at the end"},
		},
		{
			name:  "JSON on one line",
			input: `{"items":[` + strings.ReplaceAll(items, "\n", "") + `{"id":0,"state":"ok"}],"next":"abc"}`,
			want:  []string{"301 items at .items[]", `in {"id":90,"state":"held"}`, "has .items[].note (1×)", ".next: abc"},
		},
		{name: "JSON cut off", input: "[" + items + `{"id":1,"sta`, want: []string{"JSON array of 301 items", "cut off"}},
		{
			name:  "JSON Lines",
			input: generate(300, `{"level":"info","ms":%[1]d}`, map[int]string{7: "restarting", 9: `{"level":"error","ms":90000}`}),
			want:  []string{"299 documents", "Not JSON:\n7: restarting", ".level error (1×), line 9", ".ms: 1 to 90000"},
		},
		{
			name:  "JSON dictionary",
			input: "{" + generate(99, `"pkg%[1]d":{"v":1},`, nil) + `"z":{"v":1}}`,
			want:  []string{"100 items at .*", ".*.v: always 1"},
		},
		{name: "deep JSON", input: strings.Repeat("[", 100_000), want: []string{"too deep"}},
		{
			name: "CSV",
			input: bom + "id,who,sum,state\r\n" + generate(300, "%[1]d,\"Lee, A\",5.%[1]d,paid\r", map[int]string{
				20: "20,\"Two\nlines\",5.5,paid",
				40: "40,\"Lee, A\",9999,paid",
				60: "60,\"Lee, A\",5.5,void",
				80: "80,short",
			}),
			want: []string{
				"CSV: 299 rows, 4 columns, 1 other line", "1: id,who", "highest sum (9999, next 5.99) at 42: ",
				"state void (1×) at 62: ", "does not fit the columns at 82: ",
			},
		},
		{
			name: "aligned table",
			input: "NAME      STATUS             RESTARTS\n" +
				generate(200, "web-%03[1]d   Running            0", map[int]string{50: "web-050   ImagePullBackOff   9 (1m ago)"}),
			want: []string{"200 rows, 3 columns", "STATUS ImagePullBackOff (1×) at 51: web-050"},
		},
		{
			name:  "ps",
			input: "USER    PID %CPU COMMAND\n" + generate(200, "root %6[1]d  0.1 sleep 5", map[int]string{50: "root     50 97.0 cc -O2 a.c"}),
			want:  []string{"4 columns", "%CPU 97.0 (1×) at 51: "},
		},
		{
			name:  "grep",
			input: generate(200, "src/a.go:%[1]d:return error", map[int]string{9: "lib/b.go:1:x", 70: "grep: c: Permission denied"}),
			want:  []string{"199 matches in 2 files", "198× src/a.go", "Other lines:\n70: grep"},
			not:   []string{"Severe"},
		},
		{
			name:  "compiler",
			input: generate(200, "src/a.c:%[1]d:3: warning: unused value", map[int]string{90: "src/b.c:1:1: error: no type"}),
			want:  []string{"Messages about 2 files", "90: src/b.c"},
		},
		{
			name:  "listing",
			input: generate(200, "./src/pkg/f%[1]d.go", map[int]string{99: "./doc/a b c d.pdf"}),
			want:  []string{"200 paths", "199× ./src/", ".go 199×", "99: ./doc/a b"},
		},
		{
			name: "git log",
			input: generate(200, "commit abc%04[1]d\nAuthor: Kim <k@example.com>\n\n    Fix an error", map[int]string{
				99: "commit fed4321\nAuthor: Kim <k@example.com>\n\n    Revert \"Add x\"",
			}),
			want: []string{"200 commits", "Kim 200×", "fed4321 at 396:     Revert"},
		},
		{
			name:  "Markdown",
			input: "# Guide\n\n" + generate(20, "## Part %[1]d\n\nText.\n", nil),
			want:  []string{"Markdown", "79: ## Part 20"},
		},
		{
			name:  "HTML",
			input: "<!DOCTYPE html><title>Guide</title>" + strings.Repeat("<div></div>", 900) + "<h2 id=a>Set <b>up</b></h2>",
			want:  []string{"<title> Guide", "<h2> Set up"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := Of([]byte(c.input), testBudget)
			checkPromises(t, c.input, testBudget, got)
			missing := slices.DeleteFunc(c.want, func(s string) bool { return strings.Contains(got, s) })
			unwanted := slices.DeleteFunc(c.not, func(s string) bool { return !strings.Contains(got, s) })
			if len(missing)+len(unwanted) > 0 {
				t.Errorf("missing %q, unwanted %q in\n%s", missing, unwanted, got)
			}
		})
	}
}

func TestPlaceholdersAreNeverCut(t *testing.T) {
	const placeholder = "[REDACTED-SECRET-0a1b2c3d]"
	for pad := range 60 {
		run := strings.Repeat("x", pad) + strings.Repeat(placeholder, 400)
		for _, input := range []string{run + " fatal " + run, `{"` + run[:pad+4*len(placeholder)] + `":"` + run + `"}`} {
			got := Of([]byte(input), testBudget)
			if rest := strings.ReplaceAll(got, placeholder, ""); strings.ContainsAny(rest, "[]") {
				t.Fatalf("a placeholder is cut in\n%s", got)
			}
		}
	}
}

func BenchmarkOf(b *testing.B) {
	var distinct strings.Builder
	for i := uint32(1); distinct.Len() < 20e6; {
		i = i*1664525 + 1013904223
		distinct.WriteByte("abcdefghijklmnopqrstuvwxyz     \n"[i>>27])
	}
	for _, c := range []struct{ name, head, unit string }{
		{"log", "", logWith("ERROR job died")},
		{"distinct", "", distinct.String()},
		{"one-line", "", strings.ReplaceAll(distinct.String(), "\n", " ")},
		{"json", "[", strings.ReplaceAll(generate(900, `{"id":%[1]d,"state":"ok","owner":{"name":"kim"}},`, nil), "\n", "")},
		{"deep-json", "", `{"a":`},
		{"csv", "id,time,who,sum,state\n", generate(900, "%[1]d,2026-01-01T00:00:00Z,kim@example.com,5.50,paid", nil)},
	} {
		for _, mb := range []int{2, 20} {
			data := []byte(c.head + strings.Repeat(c.unit, mb*1e6/len(c.unit)+1))[:mb*1e6]
			b.Run(fmt.Sprintf("%s/%dMB", c.name, mb), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					Of(data, testBudget)
				}
			})
		}
	}
}
