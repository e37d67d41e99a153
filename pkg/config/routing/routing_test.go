package routing

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"downshift/pkg/catalog"
	"downshift/pkg/config/configfile"
)

func decodeRoute(t *testing.T, route string) (Settings, error) {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("DOWNSHIFT_STATE_DIR", dir)
	if err := os.WriteFile(filepath.Join(dir, "config.json"), []byte(`{"route": {`+route+`}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := configfile.Load()
	if err != nil {
		t.Fatal(err)
	}
	return Decode(file)
}

func TestAModelsNameStandsForItsTier(t *testing.T) {
	s, err := decodeRoute(t, `"min_tier": "Sonnet", "min_tier_by_path": {"a/**": "opus"},
		"rules": [{"agent": "Explore", "tier": "haiku"}, {"phrase": "x y", "tier": "KEEP"}]`)
	rules := []Rule{{Agent: "Explore", Tier: catalog.Small}, {Phrase: "x y"}}
	if err != nil || s.MinTier != catalog.Mid || s.MinTierByPath["a/**"] != catalog.Frontier || !reflect.DeepEqual(s.Rules, rules) {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestBadRulesAndPatternsAreErrors(t *testing.T) {
	for route, want := range map[string]string{
		`"rules": {"Explore": "haiku"}`:                            "must be a list of rules",
		`"rules": ["Explore"]`:                                     "must be an object",
		`"rules": [{"agent": "Explore"}]`:                          "without a tier",
		`"rules": [{"tier": "small"}]`:                             "neither an agent nor a phrase",
		`"rules": [{"agent": "a", "phrse": "b", "tier": "small"}]`: "no key of a rule",
		`"min_tier_by_path": {"a\\b": "mid"}`:                      "needs a pattern",
		`"rules": [{"phrase": "?!", "tier": "small"}]`:             "a letter or a digit",
		`"rules": [{"agent": "a", "tier": "cheap"}]`:               `or "keep"`,
		`"min_tier_by_path": ["a"]`:                                "must be an object",
		`"min_tier_by_path": {"a": "keep"}`:                        `must be "small"`,
		`"min_tier_by_path": {"a[": "mid"}`:                        "needs a pattern",
		`"min_tier_by_path": {"*.{js,ts}": "mid"}`:                 "needs a pattern",
		`"min_tier_by_path": {"": "mid"}`:                          "needs a pattern",
	} {
		if _, err := decodeRoute(t, route); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", route, err, want)
		}
	}
}

func TestAPhraseMatchesWholeWords(t *testing.T) {
	for _, c := range []struct {
		phrase, task string
		want         bool
	}{
		{"release notes", "Write the Release\u00a0\n notes.", true},
		{"C++", "(a) rotate, (c) deploy", false},
		{"C++", "port it to c++.", true},
		{"auth", "find the author", false},
		{"auth", "see src/auth/a.go", true},
		{"migração", "Revise a MIGRAÇÃO", true},
		{"删除", "请删除文件", true},
	} {
		if got := (Rule{Phrase: c.phrase}).Matches("", c.task); got != c.want {
			t.Errorf("%q in %q: %v", c.phrase, c.task, got)
		}
	}
	if (Rule{Agent: "Plan", Phrase: "a"}).Matches("Explore", "a") {
		t.Error("a rule with both conditions matched on one")
	}
}

func TestPatterns(t *testing.T) {
	for pattern, c := range map[string]struct{ covered, other string }{
		"billing/**":                    {"billing/a.go Billing/x/y.go", "src/billing/a.go billing2/a.go"},
		"./billing/":                    {"billing/a.go", "src/billing/a.go"},
		"/billing":                      {"billing/a.go", "src/billing/a.go"},
		"billing":                       {"billing/a.go src/billing/a.go", "billing.go"},
		"*.sql":                         {"a.sql db/x/a.sql", "a.sqlite"},
		"src/*.go":                      {"src/a.go", "src/x/a.go"},
		"**/db/**/*.go":                 {"db/a.go x/db/y/z/a.go", "db/a.js"},
		strings.Repeat("**/", 99) + "z": {"a/z", strings.Repeat("a/", 99) + "b"},
	} {
		for file := range strings.FieldsSeq(c.covered + " " + c.other) {
			if got, want := covers(pattern, file), strings.Contains(" "+c.covered+" ", " "+file+" "); got != want {
				t.Errorf("%.20s on %.20s: %v", pattern, file, got)
			}
		}
	}
}
