package export

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"
)

func sample(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("../../testdata/v1/export.json")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func sumOf(r io.Reader) (*Export, error) {
	sum, err := Merge([]string{"-"}, r)
	if err == nil {
		sum.Parts = nil
	}
	return sum, err
}

func read(t *testing.T, text string) *Export {
	t.Helper()
	e, err := sumOf(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// small is an export with some more members.
func small(members string) string {
	return `{"schema":"ds-stats","version":1,"from":"2026-03-01","to":"2026-03-30",` + members + `}`
}

func inUTF16(text string, order binary.ByteOrder) string {
	data, _ := binary.Append(nil, order, utf16.Encode([]rune(text)))
	return string(data)
}

func TestEveryKeyOfVersion1IsStillRead(t *testing.T) {
	decoder := json.NewDecoder(strings.NewReader(sample(t)))
	decoder.DisallowUnknownFields()
	var want Export
	if err := decoder.Decode(&want); err != nil || !reflect.DeepEqual(read(t, sample(t)), &want) {
		t.Errorf("%v: read %+v", err, read(t, sample(t)))
	}
}

func TestEveryTopKeyIsInTheManual(t *testing.T) {
	// go test's cache notices a change to a file outside the module only if the path starts inside the module.
	here, _ := os.Getwd()
	manual, err := os.ReadFile(here + "/../../../../docs/ds-stats.md")
	if err != nil {
		t.Skip(err)
	}
	for field := range reflect.TypeFor[Export]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key != "-" && !bytes.Contains(manual, []byte("`"+key+"`")) {
			t.Errorf("the manual lacks %s", key)
		}
	}
}

// The manual leaves the inner keys to export.go. There a field needs its own comment, or its name in one of its struct's.
func TestEveryInnerKeyHasAComment(t *testing.T) {
	source, _ := os.ReadFile("export.go")
	structs := regexp.MustCompile(`(?m)^(?://.*\n)*type (\w+) struct \{\n(?s:.*?)^\}`).FindAllStringSubmatch(string(source), -1)
	if len(structs) == 0 {
		t.Fatal("found no struct")
	}
	for _, s := range structs {
		text, name := s[0], s[1]
		if name == "Export" {
			continue
		}
		comments := strings.Join(regexp.MustCompile(`//.*`).FindAllString(text, -1), "\n")
		for _, field := range regexp.MustCompile(`(?m)^\t(\w+) .*json:.*`).FindAllStringSubmatch(text, -1) {
			if !strings.Contains(field[0], "//") && !regexp.MustCompile(`\b`+field[1]+`\b`).MatchString(comments) {
				t.Errorf("no comment describes %s.%s", name, field[1])
			}
		}
	}
}

func TestEncodingsAndUnknownKeys(t *testing.T) {
	text := sample(t)
	windows := "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
	for name, other := range map[string]string{
		"BOM and CRLF":    windows,
		"UTF-16":          inUTF16(windows, binary.LittleEndian),
		"big-endian":      inUTF16(windows, binary.BigEndian),
		"UTF-16, no mark": inUTF16(text, binary.LittleEndian),
		"unknown keys":    strings.ReplaceAll(text, `"runs":`, `"later": [{}], "runs":`),
	} {
		if !reflect.DeepEqual(read(t, other), read(t, text)) {
			t.Errorf("%s reads differently", name)
		}
	}
}

func TestSums(t *testing.T) {
	one := read(t, sample(t))
	later := strings.Replace(small(`"prices_as_of":["2027-01-01"],"daily":null`), "03-30", "04-02", 1)
	sum := read(t, sample(t)+sample(t)+later)
	a, b := one.Groups.Control.Total(), sum.Groups.Control.Total()
	if sum.Spawns.Total != 2*one.Spawns.Total || b.Count != 2*a.Count || b.Squares != 2*a.Squares ||
		Total(sum.Daily).Saved != 2*Total(one.Daily).Saved || sum.From != one.From || sum.To != "2026-04-02" || len(sum.PricesAsOf) != 2 {
		t.Errorf("got %+v", sum)
	}
}

var refused = map[string]string{
	"":                                     "it is empty",
	"{}":                                   "lacks the schema",
	"[1]":                                  "lacks the schema",
	small(`"faults":1`)[:50]:               "unexpected EOF",
	small(`"faults":1`) + "]":              "invalid character",
	`{"schema":"ds-stats","version":2}`:    "update ds-stats",
	small(`"faults":"1"`):                  "faults has the wrong type",
	small(`"faults":-1`):                   "faults is negative or too large",
	small(`"sessions":{"cost_usd":1e300}`): "sessions.cost_usd is negative or too large",
	small(`"spawns":{"total":3}`):          "do not add up",
	small(`"cache":{"missed_pings":1}`):    "do not add up",
	small(`"escalations":{"subagents":1}`): "do not add up",
	small(`"escalations":{"dropped":-1}`):  "escalations.dropped is negative",
	small(`"prices_as_of":["<b>"]`):        "is not a date",
	small(`"last_seen":{"route":"<b>"}`):   "is not a date",
	small(`"daily":{"2020-01-01":{}}`):     "not between",
	small(`"groups":{"moved":{"0":{"count":1,"sum":9}}}`): "impossible",
	strings.Repeat(small(`"faults":9007199254740992`), 2): "too large",
}

func TestRefusals(t *testing.T) {
	check := func(text, want string) {
		if _, err := sumOf(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.120s: got %v, want %q", text, err, want)
		}
	}
	for text, want := range refused {
		check(text, want)
	}
	check(strings.Repeat(" ", SizeLimit+1), "larger than 16 MiB")
}

func TestNamesAreBoundedAndNothingIsLost(t *testing.T) {
	var families []string
	for i := range 500 {
		families = append(families, fmt.Sprintf(`"%d\u001b%s":{"runs":1,"bytes_before":%[1]d}`, i, strings.Repeat("x", 200)))
	}
	got := read(t, small(`"compaction":{"agents":{`+strings.Join(families, ",")+`}}`)).Compaction.Agents
	if len(got) != MaxNames || Total(got).Runs != 500 || got["499?"+strings.Repeat("x", maxNameLength-4)].Before != 499 {
		t.Errorf("got %v", got)
	}
}

// FuzzRead checks that whatever is accepted can be written and read again.
func FuzzRead(f *testing.F) {
	f.Add([]byte(sample(f)))
	f.Add([]byte(inUTF16(small(`"models":{"main":{"\u001b":{"cost_usd":1}}}`), binary.BigEndian)))
	for text := range refused {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		e, err := sumOf(bytes.NewReader(data))
		if err != nil {
			return
		}
		text, err := json.Marshal(e)
		if err != nil || !reflect.DeepEqual(read(t, string(text)), e) {
			t.Fatalf("%v: %s", err, text)
		}
	})
}
