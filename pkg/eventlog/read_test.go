package eventlog

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"downshift/pkg/catalog"
	"downshift/pkg/eventlog/logfile"
)

func oneOfEachKind() []Record {
	h := Header{Time: "2026-03-10T10:00:00Z", Harness: "claude-code", Session: Hash("s")}
	models := []catalog.Usage{
		{
			Model: "haiku", Long: true, Fast: true, US: true,
			Requests: 1, Input: 2, Output: 3, CacheRead: 4, CacheWrite5m: 5, CacheWrite1h: 6, Searches: 7,
		},
		{Output: 10},
		{},
	}
	return []Record{
		&Decision{
			Header: h, Spawn: "a", Agent: "custom", Bridged: true, Rechecked: true, Class: "SIMPLE", Confidence: 90,
			Risks: []string{"auth"}, Rules: []string{"R1", "R2"}, Verdict: Hold, Control: true, From: "opus", To: "haiku", Effort: "low",
		},
		&Launch{Header: h, Spawn: "a", Child: "b", Model: "haiku"},
		&Usage{Header: h, Spawn: "a", Child: "b", Models: models},
		&SessionUsage{Header: h, Models: models},
		&Compaction{Header: h, Call: "c", Family: "gotest", How: Wrapped, Exit: 1, Before: 900, After: 30, Unmeasured: true},
		&Redaction{Header: h, Secrets: 2, Emails: 3, IPs: 4, Restored: 5, Refused: true, Withheld: true},
		&Stash{Header: h, Action: Stored, Cause: "locked", Before: 5, After: 1},
		&Guard{Header: h, Rule: "force-push", Outcome: "asked", Judge: "safe", Cached: true, Millis: 800, Micros: 120},
		&Fault{Header: h, Tool: "ds-route", Code: "config"},
		&Fault{Header: h, Tool: "<a&b>\r\b\u2028\t\"\\é"},
	}
}

// The sample is what the first release wrote for the same records.
func TestEachKindIsWrittenAndReadAsInVersion1(t *testing.T) {
	sample, err := os.ReadFile(filepath.Join("testdata", "v1.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	sampleLines := slices.Collect(bytes.Lines(sample))
	for i, record := range oneOfEachKind() {
		line := sampleLines[i]
		if got := Encode(record); !bytes.Equal(got, line) {
			t.Errorf("wrote %swant  %s", got, line)
		}
		if got, err := Decode(line); err != nil || !reflect.DeepEqual(got, record) {
			t.Errorf("%s: read %+v, %v", line, got, err)
		}
	}
}

// fillAll gives every field a value that is not zero.
func fillAll(t *testing.T, v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString("2026-03-10T10:00:00Z")
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int64:
		v.SetInt(7)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fillAll(t, v.Index(0))
	case reflect.Struct:
		for field, value := range v.Fields() {
			if !field.Anonymous && !strings.HasSuffix(field.Tag.Get("json"), ",omitempty") {
				t.Fatalf("%s.%s needs a json tag with omitempty", v.Type(), field.Name)
			}
			fillAll(t, value)
		}
	default:
		t.Fatalf("a record cannot have a field of type %s", v.Type())
	}
}

func TestEveryFieldOfEveryKindIsReadBack(t *testing.T) {
	for _, k := range kinds {
		want := reflect.New(reflect.TypeOf(k.Record).Elem())
		fillAll(t, want.Elem())
		line := Encode(want.Interface().(Record))
		if got, err := Decode(line); err != nil || !reflect.DeepEqual(got, want.Interface()) {
			t.Errorf("%s: read %+v, %v", line, got, err)
		}
	}
}

const stamp = `"time":"2026-03-10T10:00:00Z"`

var stamped = Header{Time: "2026-03-10T10:00:00Z"}

// lineOf returns a line of version 1 with a time and the given members.
func lineOf(kind, members string) string {
	return `{"v":1,"kind":"` + kind + `",` + stamp + `,` + members + `}`
}

// oddLines are lines that no release writes, with what the first release reads from them.
var oddLines = []struct {
	name, line string
	want       Record
	err        error
}{
	{"an unknown key", lineOf("stash", `"later":{"a":[1]},"before":5`), &Stash{Header: stamped, Before: 5}, nil},
	{"another layout", ` { "kind": "stash", "v": 1, "before": 0, ` + stamp + ` } `, &Stash{Header: stamped}, nil},
	{"a byte order mark", "\ufeff" + lineOf("stash", `"before":5`), &Stash{Header: stamped, Before: 5}, nil},
	{"escapes", lineOf("fault", `"t\u006fol":"a\"\u00e9"`), &Fault{Header: stamped, Tool: `a"é`}, nil},
	{"not UTF-8", lineOf("fault", "\"tool\":\"\xff\""), &Fault{Header: stamped, Tool: "\xff"}, nil},
	{"zero values", lineOf("decision", `"rules":[],"control":false`), &Decision{Header: stamped}, nil},
	{"nulls", lineOf("decision", `"rules":null,"to":null,"control":null,"confidence":null`), &Decision{Header: stamped}, nil},
	{"the largest number", lineOf("stash", `"after":17592186044415`), &Stash{Header: stamped, After: numberLimit - 1}, nil},
	{"another case", lineOf("stash", `"before":5,"Before":6,"AFTER":"x","V":2`), &Stash{Header: stamped, Before: 5}, nil},
	{"another kind's key", lineOf("stash", `"rules":5`), &Stash{Header: stamped}, nil},
	{"a key twice", lineOf("stash", `"before":"x","before":5,"after":1,"after":null`), &Stash{Header: stamped, Before: 5}, nil},
	{"the kind twice", lineOf("stash", `"kind":"fault"`), &Fault{Header: stamped}, nil},
	{
		"a list twice", lineOf("usage", `"models":[{"input":1}],"models":[{"output":2}]`),
		&Usage{Header: stamped, Models: []catalog.Usage{{Output: 2}}}, nil,
	},
	{"odd rules", lineOf("decision", `"rules":[1,null,"R1"]`), &Decision{Header: stamped, Rules: []string{"", "", "R1"}}, nil},
	{"odd models", lineOf("usage", `"models":["a",null]`), &Usage{Header: stamped, Models: []catalog.Usage{{}, {}}}, nil},

	{"a newer version", `{"v":2,"kind":"stash",` + stamp + `}`, nil, ErrUnknown},
	{"a newer version with other types", `{"v":2,"kind":"stash","time":1,"before":{"bytes":-1}}`, nil, ErrUnknown},
	{"the version twice", lineOf("stash", `"v":2`), nil, ErrUnknown},
	{"a newer kind", `{"v":1,"kind":"later",` + stamp + `}`, nil, ErrUnknown},
	{"a kind in another case", lineOf("Stash", `"before":5`), nil, ErrUnknown},

	{"negative", lineOf("stash", `"before":-5`), nil, ErrDamaged},
	{"minus zero", lineOf("stash", `"before":-0`), nil, ErrDamaged},
	{"a leading zero", lineOf("stash", `"before":05`), nil, ErrDamaged},
	{"a fraction", lineOf("stash", `"before":5.0`), nil, ErrDamaged},
	{"too large", lineOf("stash", `"before":17592186044416`), nil, ErrDamaged},
	{"far too large", lineOf("stash", `"before":99999999999999999999999`), nil, ErrDamaged},
	{"negative in a list", lineOf("usage", `"models":[{"input":-1}]`), nil, ErrDamaged},
	{"text for a number", lineOf("stash", `"before":"5"`), nil, ErrDamaged},
	{"a number for text", lineOf("stash", `"session":5`), nil, ErrDamaged},
	{"a number for a flag", lineOf("decision", `"control":1`), nil, ErrDamaged},
	{"text for a list", lineOf("decision", `"rules":"R1"`), nil, ErrDamaged},
	{"text for the version", lineOf("stash", `"v":"1"`), nil, ErrDamaged},
	{"a stray comma", lineOf("usage", `"models":[{,"input":1}]`), nil, ErrDamaged},
	{"no time", `{"v":1,"kind":"stash"}`, nil, ErrDamaged},
	{"a wrong time", `{"v":1,"kind":"stash","time":"yesterday"}`, nil, ErrDamaged},
	{"torn", `{"v":1,"kind":"stash",` + stamp, nil, ErrDamaged},
	{"a newer version, torn", `{"v":2,"kind":"stash",` + stamp, nil, ErrDamaged},
	{"not an object", `[1]`, nil, ErrDamaged},
}

func TestDecodeOddLines(t *testing.T) {
	for _, c := range oddLines {
		if got, err := Decode([]byte(c.line)); !errors.Is(err, c.err) || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, %v; want %+v, %v", c.name, got, err, c.want, c.err)
		}
	}
}

func TestReadKeepsTheOrderOfManyBatches(t *testing.T) {
	var log []byte
	var written int64
	for len(log) < 20*batchSize {
		written++
		log = append(log, Encode(&Stash{Header: stamped, Before: written})...)
		log = append(log, "damaged\n"...)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "events-2026-03.jsonl"), log, 0o600); err != nil {
		t.Fatal(err)
	}
	var read int64
	skipped, err := Read(dir, time.Time{}, func(r Record) {
		read++
		if got := r.(*Stash).Before; got != read {
			t.Fatalf("record %d came in place %d", got, read)
		}
	})
	if err != nil || read != written || skipped != (Skipped{Damaged: written}) {
		t.Errorf("read %d of %d, skipped %+v, %v", read, written, skipped, err)
	}
}

func TestReadSkipsAndCounts(t *testing.T) {
	dir := t.TempDir()
	fault := func(day, code string) string {
		return string(Encode(&Fault{Header: Header{Time: "2026-" + day + "T00:00:00Z"}, Code: code}))
	}
	for name, text := range map[string]string{
		"events-2026-02.jsonl": "a month that is not opened\n",
		"events-2026-03.jsonl": fault("03-01", "early") + fault("03-10", "a") + fault("03-10", "torn")[:30] + fault("03-11", "b") +
			"\r\n" + strings.Repeat("x", 2*logfile.LineLimit) + "\n" + `{"v":9,"kind":"fault"}` + "\n",
		"events-2026-04.jsonl": strings.TrimSpace(fault("04-01", "c")),
		"config.json":          "{}",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var codes string
	skipped, err := Read(dir, time.Date(2026, 3, 10, 0, 0, 0, 0, time.UTC), func(r Record) { codes += r.(*Fault).Code })
	if err != nil || codes != "abc" || skipped != (Skipped{Damaged: 2, Unknown: 1}) {
		t.Errorf("read %q, skipped %+v, %v", codes, skipped, err)
	}
}

// FuzzDecode checks that any line gives an error, or a record that is the same when it is written and read again.
func FuzzDecode(f *testing.F) {
	for _, r := range oneOfEachKind() {
		f.Add(bytes.TrimSpace(Encode(r)))
	}
	for _, c := range oddLines {
		f.Add([]byte(c.line))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		r, err := Decode(line)
		if (r == nil) == (err == nil) {
			t.Fatalf("got %+v and %v", r, err)
		}
		if r == nil || !utf8.Valid(line) {
			return
		}
		if again, err := Decode(Encode(r)); !reflect.DeepEqual(again, r) {
			t.Fatalf("%+v became %+v, %v", r, again, err)
		}
	})
}
