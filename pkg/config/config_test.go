package config

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"downshift/pkg/catalog"
	"downshift/pkg/config/configfile"
	"downshift/pkg/config/routing"
)

func write(t testing.TB, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func floorsOf(t testing.TB, text string) (routing.Floors, error) {
	t.Helper()
	dir := t.TempDir()
	write(t, filepath.Join(dir, ".downshift", "policy.json"), text)
	return routing.FindFloors(filepath.Join(dir, "a", "b"))
}

func TestPolicyAsPeopleWriteIt(t *testing.T) {
	const clean = `{"min_tier": "mid", "min_tier_by_risk": {"auth": "frontier"}}`
	for name, text := range map[string]string{
		"clean":        clean,
		"bom and crlf": "\ufeff" + strings.ReplaceAll(clean, " ", "\r\n"),
		"utf-16":       "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
		"comments":     "// {\n" + strings.ReplaceAll(clean, " ", `/* " */`) + " // the end",
		"commas":       strings.ReplaceAll(clean, "}", ",}"),
		"case":         `{"minTier": " MID ", "Min_Tier_By_Risk": {"AUTH": "Frontier"}, "exec": False}`,
		"unknown keys": `{"version": 7, "min_tier": "mid", "min_tier_by_class": null, "min_tier_by_risk": {"auth": "frontier", "new": 1}}`,
		"twice":        `{"min_tier": "mid", "min_tier": "small", "min_tier_by_risk": {"auth": "frontier"}}`,
	} {
		f, err := floorsOf(t, text)
		forAll, forAuth := f.For(catalog.ClassTrivial, nil), f.For(catalog.NoClass, []catalog.Risk{catalog.RiskAuth})
		if err != nil || forAll != catalog.Mid || forAuth != catalog.Frontier {
			t.Errorf("%s: %+v, %v", name, f, err)
		}
	}
}

func TestPolicyErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"min_tier\": \"huge\"}":                      `policy.json:2: "min_tier" must be "small", "mid" or "frontier"`,
		"{\n\n\"min_tier_by_class\": {\"complex\": [1]}}": `policy.json:3: "min_tier_by_class.complex" must be`,
		`{"min_tier_by_risk": "mid"}`:                     `policy.json:1: "min_tier_by_risk" must be an object`,
		"{\n\"min_tier\" \"mid\"}":                        "policy.json:2: not valid JSON",
		`["mid"]`:                                         "policy.json:1: the file must hold one object",
		strings.Repeat("[", 100_000):                      "nested deeper",
		strings.Repeat(" ", configfile.SizeLimit+1):       "larger than the limit of 256 KiB",
	} {
		if _, err := floorsOf(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestOnlyTheNearestPolicyCounts(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, ".downshift", "policy.json"), `{"min_tier": "frontier"}`)
	write(t, filepath.Join(dir, "a", ".downshift", "policy.json"), "")
	write(t, filepath.Join(dir, "a", "b", ".downshift"), "a file")
	if f, err := routing.FindFloors(filepath.Join(dir, "a", "b")); err != nil || f.All != catalog.NoTier {
		t.Errorf("got %+v, %v", f, err)
	}
	if f, err := routing.FindFloors(dir, filepath.Join(dir, "a")); err != nil || f.All != catalog.Frontier {
		t.Errorf("of two directories, got %+v, %v", f, err)
	}
}

func TestRouteSettings(t *testing.T) {
	for name, c := range map[string]struct {
		file, noRoute, share string
		want                 routing.Settings
		problem              string
	}{
		"defaults": {want: routing.Settings{Escalate: true, Notices: true, Enabled: true, ControlShare: 0.1}},
		"file": {
			file: `{"route": {"enabled": false, "control_share": 0, "lower_chosen": true, "upshift": "Yes"},
				"models": {"GLM-5": {"tier": "mid"}}, "guard": 3}`,
			want: routing.Settings{
				Escalate: true, Notices: true, LowerChosen: true, Upshift: true,
				Catalog: catalog.Catalog{"glm-5": {Tier: catalog.Mid}},
			},
		},
		"environment first": {
			file: `{"route": {"enabled": false, "control_share": 0}}`, noRoute: "0", share: "0.5",
			want: routing.Settings{Escalate: true, Notices: true, Enabled: true, ControlShare: 0.5},
		},
		"turned off": {noRoute: "1", want: routing.Settings{Escalate: true, Notices: true, ControlShare: 0.1}},
		"a percentage": {
			file:    `{"route": {"control_share": 10}}`,
			problem: `config.json:1: "route.control_share" must be a number from 0 to 1`,
		},
		"not a number": {share: "NaN", problem: "DOWNSHIFT_CONTROL_SHARE must be a number"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			t.Setenv("DOWNSHIFT_STATE_DIR", dir)
			t.Setenv("DOWNSHIFT_NO_ROUTE", c.noRoute)
			t.Setenv("DOWNSHIFT_CONTROL_SHARE", c.share)
			if c.file != "" {
				write(t, filepath.Join(dir, "config.json"), c.file)
			}
			file, err := Load()
			if err != nil {
				t.Fatal(err)
			}
			got, err := file.Route()
			if c.problem != "" {
				if err == nil || !strings.Contains(err.Error(), c.problem) {
					t.Errorf("got %v, want %s", err, c.problem)
				}
			} else if err != nil || !reflect.DeepEqual(got, c.want) {
				t.Errorf("got %+v, %v", got, err)
			}
		})
	}
}

func TestWhatTurnsCompactionOff(t *testing.T) {
	const off = `{"exec": false}`
	for name, c := range map[string]struct {
		variable, config, policy string
		offBy                    string
		fails                    bool
	}{
		"nothing":                      {},
		"the variable":                 {variable: "0", config: "{", offBy: ExecVariable},
		"the user":                     {config: off, policy: `{"exec": true}`, offBy: "config.json"},
		"the variable over the user":   {variable: "1", config: off},
		"the policy over the variable": {variable: "1", policy: off, offBy: "policy.json"},
		"a wrong variable":             {variable: "maybe", offBy: ExecVariable, fails: true},
		"a broken config":              {variable: "1", config: "{", offBy: "config.json", fails: true},
		"a wrong policy":               {policy: `{"exec": 7}`, offBy: "policy.json", fails: true},
	} {
		t.Run(name, func(t *testing.T) {
			state, project := t.TempDir(), t.TempDir()
			t.Setenv("DOWNSHIFT_STATE_DIR", state)
			t.Setenv(ExecVariable, c.variable)
			write(t, filepath.Join(state, "config.json"), c.config)
			write(t, filepath.Join(project, ".downshift", "policy.json"), c.policy)
			offBy, err := Compaction(project)
			if _, name := filepath.Split(offBy); name != c.offBy || (err != nil) != c.fails {
				t.Errorf("got %q, %v", offBy, err)
			}
		})
	}
}

func TestCheckKnowsEveryToolsKeys(t *testing.T) {
	dir := filepath.Join(t.TempDir(), ".downshift")
	t.Setenv("DOWNSHIFT_STATE_DIR", dir)
	const text = `{"exec": true, "route": {}, "models": {}, "redact": {}, "stash": {},
		"guard": {"rulez": []}, "min_tier": "mid", "version": 1}`
	write(t, filepath.Join(dir, "config.json"), text)
	write(t, filepath.Join(dir, "policy.json"), text)
	c, _ := Load()
	p, _ := FindPolicy(filepath.Dir(dir))
	for want, check := range map[string]func() ([]UnknownKey, error){
		"rulez:rules min_tier: version:": c.Check,
		"models: stash: rulez:rules":     p.Check,
	} {
		unknown, err := check()
		var got []string
		for _, u := range unknown {
			got = append(got, u.Key+":"+u.Like)
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("got %q, %v; want %s", got, err, want)
		}
	}
}

// ds-route has a list of the other tools' sections, so that it need not link their settings.
func TestRouteTakesNoOtherToolsSectionForASlip(t *testing.T) {
	dir := filepath.Join(t.TempDir(), ".downshift")
	t.Setenv("DOWNSHIFT_STATE_DIR", dir)
	inConfig, inPolicy := `{"rout": {}`, `{"version": 1`
	for _, s := range sections() {
		for _, setting := range s.inConfig {
			inConfig += `, "` + setting.Key + `": {}`
		}
		for _, setting := range s.inPolicy {
			inPolicy += `, "` + setting.Key + `": {}`
		}
	}
	write(t, filepath.Join(dir, "config.json"), inConfig+"}")
	write(t, filepath.Join(dir, "policy.json"), inPolicy+"}")
	if got := routing.Ignored(filepath.Dir(dir)); len(got) != 1 || !strings.Contains(got[0], `"rout" is not a known setting`) {
		t.Errorf("got %q; routing.Ignored must list every other tool's section", got)
	}
}

func TestPastedPatternsStillMatch(t *testing.T) {
	t.Setenv("DOWNSHIFT_STATE_DIR", t.TempDir())
	dir := t.TempDir()
	write(t, filepath.Join(dir, ".downshift", "policy.json"),
		`{"guard": {"rules": [{"command": "make\u00a0\tship\u200b*\u0000"}]}, "redact": {"denyPrefixes": "\ufeffacme_ "}}`)
	guard, guardErr := LoadGuard(dir)
	redact, redactErr := LoadRedact(dir)
	if guardErr != nil || redactErr != nil || guard.Rules[0].Command != "make ship*" || redact.ProjectPrefixes[0] != "acme_" {
		t.Errorf("got %+q, %v and %q, %v", guard.Rules, guardErr, redact.ProjectPrefixes, redactErr)
	}
}

// FuzzPolicy checks that any text gives floors, or an error that names the file.
func FuzzPolicy(f *testing.F) {
	f.Add(`{"min_tier": "mid", /* c */ "min_tier_by_class": {"simple": "frontier",}}`)
	f.Add("\xff\xfe{\x00")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := floorsOf(t, text); err != nil && !strings.Contains(err.Error(), "policy.json") {
			t.Errorf("error %q does not name the file", err)
		}
	})
}

// FuzzConfig checks that any text gives settings in their ranges, or an error that names the file.
func FuzzConfig(f *testing.F) {
	f.Add(`{"exec": "off", "route": {"control_share": 0.5, "min_tier": "mid"}, "models": {"m": {"tier": "small", "price": {"input": 1}}}}`)
	f.Add(`{"redact": {"allow": ["a"], "minEntropy": 3}, "stash": {"threshold": 1},
		"guard": {"rules": [{"command": "a", "verdict": "deny"}], "on_failure": "pass"}}`)
	dir := f.TempDir()
	f.Setenv("DOWNSHIFT_STATE_DIR", dir)
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(filepath.Join(dir, "config.json"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		c, err := Load()
		if err == nil {
			_, err = c.Check()
		}
		if err != nil && !strings.Contains(err.Error(), "config.json") {
			t.Errorf("error %q does not name the file", err)
		}
		guard, _ := LoadGuard()
		route, _ := c.Route()
		inRange := route.ControlShare >= 0 && route.ControlShare <= 1
		if !inRange || !slices.Contains([]string{"ask", "pass", "deny"}, guard.OnFailure) {
			t.Errorf("got %+v and %+v", route, guard)
		}
	})
}
