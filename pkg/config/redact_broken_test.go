package config

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestABrokenPolicyKeepsItsPrefixes(t *testing.T) {
	t.Setenv("DOWNSHIFT_STATE_DIR", t.TempDir())
	project := t.TempDir()
	write(t, filepath.Join(project, ".downshift", "policy.json"), `{"redact": {"denyPrefixes": "c_"}}`)
	for name, members := range map[string]string{
		"a conflict of keys":   "\n<<<<<<< HEAD\n\"denyPrefixes\": [\"a_\"]\n=======\n\"deny_prefixes\" : \"b_\"\n>>>>>>> main\n",
		"a conflict in a list": "\"denyPrefixes\": [\n<<<<<<< HEAD\n\"a_\"\n=======\n\"b_\"\n>>>>>>> main\n]",
		"an empty entry":       `"denyPrefixes": ["a_", "", "b_"]`,
		"a missing comma":      `"denyPrefixes": ["a_" "b_" /* "old_" */] "allow": ["x"]`,
	} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, ".downshift", "policy.json"), `{"redact": {`+members+`}}`)
		r, err := LoadRedact(dir, project)
		if err == nil || !strings.Contains(err.Error(), "policy.json:") || !slices.Equal(r.ProjectPrefixes, []string{"a_", "b_", "c_"}) {
			t.Errorf("%s: got %q and %v", name, r.ProjectPrefixes, err)
		}
	}
}

func TestBrokenSettingsOnlyTighten(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("DOWNSHIFT_STATE_DIR", dir)
	write(t, filepath.Join(dir, "config.json"), `{"redact": {"secrets": false, "allow": ["a"], "onFailure": "pass", "minEntropy": 7,
		"minLength": 10, "contextMinEntropy": 2.5, "restoreInToolInputs": false, "redactPrivateIps": true, "denyPrefixes": ["a_"]}, "guard": {`)
	r, err := LoadRedact()
	loosened := !r.Secrets || r.Allow != nil || r.OnFailure != "withhold" || r.MinEntropy != 3.6
	tightened := r.MinLength == 10 && r.ContextMinEntropy == 2.5 && !r.Restore && r.PrivateIPs && slices.Equal(r.DenyPrefixes, []string{"a_"})
	if err == nil || loosened || !tightened {
		t.Errorf("got %+v and %v", r, err)
	}
}
