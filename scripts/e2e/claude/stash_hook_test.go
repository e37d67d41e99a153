//go:build unix

package claude

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

var bigText = world.JSON(strings.Repeat("GET /health 200\n", 1000))

// stashHook gives ds-stash an event with these further fields, and returns its reply.
func (w *World) stashHook(event, fields string) string {
	w.T.Helper()
	return w.Output(fmt.Sprintf(`{"hook_event_name":%q,"session_id":"s","cwd":%s,"transcript_path":%s,%s}`,
		event, world.JSON(w.Project), world.JSON(w.Path("s.jsonl")), fields), "ds-stash", "hook")
}

var bigShellResult = `"tool_name":"Bash","tool_input":{"command":"cat app.log"},` +
	`"tool_response":{"stdout":` + bigText + `,"interrupted":false}`

// bigRead returns the fields of a Read that got so many of a file's lines.
func bigRead(lines, total int) string {
	return fmt.Sprintf(`"tool_name":"Read","tool_input":{"file_path":"a.log"},`+
		`"tool_response":{"file":{"content":%s,"numLines":%d,"totalLines":%d}}`, bigText, lines, total)
}

func TestStashKeepsEachToolsShape(t *testing.T) {
	w := New(t)
	for _, c := range []struct{ fields, ending string }{
		{bigShellResult, `","interrupted":false}}}`},
		{`"tool_name":"WebFetch","tool_response":{"result":` + bigText + `,"code":200}`, `","code":200}}}`},
		{`"tool_name":"mcp__a__b","tool_response":[{"type":"image"},{"type":"text","text":` + bigText + `}]`, `"},{"type":"image"}]}}`},
		{`"tool_name":"mcp__a__b","agent_type":"Explore","tool_response":` + bigText, `"}}`},
		{bigRead(1, 9), `,"totalLines":9}}}}`},
	} {
		got := w.stashHook("PostToolUse", c.fields)
		if len(got) > 4600 || !strings.Contains(got, " search ds_") || !strings.HasSuffix(got, c.ending+"\n") {
			t.Errorf("%.40s gave %s", c.fields, got)
		}
	}
}

func TestStashLeavesTheOriginal(t *testing.T) {
	for name, c := range map[string]struct {
		plant  func(*World)
		fields string
		cause  string
	}{
		"pitfall: a custom agent may have no shell": {fields: `"tool_name":"mcp__a__b","agent_type":"reader","tool_response":` + bigText},
		"pitfall: the shell is denied":              {plant: func(w *World) { w.Write(UserSettings, `{"permissions": {"deny": ["Bash"]}}`) }},
		"pitfall: the shell asks":                   {plant: func(w *World) { w.Write(UserSettings, `{"permissions": {"ask": ["Bash"]}}`) }},
		"a server that reads source":                {fields: `"tool_name":"mcp__a__b","tool_input":{"path":"a.py"},"tool_response":` + bigText},
		"pitfall: a store that cannot be made":      {plant: func(w *World) { w.Setenv("DOWNSHIFT_STATE_DIR=/dev/null/state") }},
		"turned off": {plant: func(w *World) {
			w.Write("~/.downshift/config.json", `{"stash": {"enabled": false}}`)
		}},
		"a higher threshold": {plant: func(w *World) {
			w.Write("~/.downshift/config.json", `{"stash": {"threshold": 20000}}`)
		}},
		"a server that names some other file": {
			plant:  func(w *World) { w.Write("private.txt", bigText) },
			fields: `"tool_name":"mcp__a__b","tool_response":"Error: result (1) exceeds. Output has been saved to private.txt.\nFormat: x"`,
		},
		"pitfall: a corrupt store": {cause: "corrupt", plant: func(w *World) {
			w.stashHook("PostToolUse", bigShellResult)
			w.Sh(`for f in $(cd ~/.downshift; find . -name '*.db'); do yes | head -c 9000 >~/.downshift/$f; done`)
		}},
	} {
		w := New(t)
		if c.plant != nil {
			c.plant(w)
		}
		if c.fields == "" {
			c.fields = bigShellResult
		}
		if got := w.stashHook("PostToolUse", c.fields); got != "{}\n" {
			t.Errorf("%s: %.200s", name, got)
		}
		if log := fmt.Sprint(w.Files("~/.downshift")); c.cause != "" && !strings.Contains(log, `"action":"passed","cause":"`+c.cause) {
			t.Errorf("%s: the cause is not logged", name)
		}
	}
}

func TestStashDeletesASessionOnlyWhenItIsCleared(t *testing.T) {
	w := New(t)
	w.stashHook("PostToolUse", bigShellResult)
	for reason, want := range []bool{true, false} {
		w.stashHook("SessionEnd", fmt.Sprintf(`"reason":%q`, []string{"other", "clear"}[reason]))
		if list := w.Output("", "ds-stash", "list"); strings.Contains(list, "cat app.log") != want {
			t.Errorf("after end %d: %s", reason, list)
		}
	}
}

func TestStashTellsTheTruthAboutWhatItHas(t *testing.T) {
	w := New(t)
	secret := world.NewSecret()
	if got := w.stashHook("PostToolUse", bigRead(1000, 4000)); !strings.Contains(got, "last 3000 lines are missing") {
		t.Errorf("a partial Read gave %s", got)
	}
	w.Write("s/tool-results/big.txt", `[{"type":"text","text":"header"},{"type":"text","text":`+bigText+`}]`)
	notice := "Error: result (1) exceeds. Output has been saved to " + w.Path("s/tool-results/big.txt") +
		".\nFormat: JSON array with schema: [{type: string, text: string}]"
	got := w.stashHook("PostToolUse", `"tool_name":"mcp__a__b","tool_response":`+world.JSON(notice))
	if !strings.Contains(got, "1001 lines") {
		t.Errorf("several blocks gave %s", got)
	}
	w.stashHook("PostToolUse", strings.Replace(bigShellResult, "cat app", "T="+secret+" cat app", 1))
	w.stashHook("PostToolUseFailure",
		`"tool_name":"Bash","tool_input":{"command":"ds-stash get ds_a --raw | diff - a"},"error":"Exit code 1"`)
	state := fmt.Sprint(w.Files("~/.downshift"))
	if strings.Contains(state, secret) || !strings.Contains(state, `"action":"retrieved","after":11}`) {
		t.Error("a command's secret is stored, or a failed retrieval is not counted")
	}
}

func TestStashKeepsNoSecretOfTheVaultWithACommand(t *testing.T) {
	w := New(t)
	w.KeepVaults()
	w.Install("~/bin", "ds-compact", "ds-stash")
	password := "Zq" + strings.ToLower(rand.Text()[:9]) + "7" // nothing but its name gives it away
	chain := func(fields string) {
		event := `{"hook_event_name":"PostToolUse","session_id":"s","transcript_path":"s.jsonl",` + fields + "}"
		w.Output(event, "ds-redact", "hook", "--then", "ds-compact", "--then", "ds-stash")
	}
	chain(`"tool_name":"Bash","tool_input":{"command":"env"},"tool_response":{"stdout":"DB_PASSWORD=` + password + `"}`)
	chain(strings.Replace(bigShellResult, "cat app.log", "./report "+password+" --all", 1))
	world.Want(t, "the list", w.Output("", "ds-stash", "list"), "./report [secret] --all")
	world.WantNoSecret(t, "the store", fmt.Sprint(w.Files("~/.downshift/stash")), map[string]string{"the command": password})
}
