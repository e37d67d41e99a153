package released

import (
	"encoding/json"
	"math"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
	"downshift/scripts/released/oldhome"
)

func TestMain(m *testing.M) { world.Main(m) }

// An updated is a home that a release has set up and used, and in which today's binaries have replaced the release's.
type updated struct {
	oldhome.Home
	t        *testing.T
	recorded oldhome.Recording
}

// forEachRelease runs a test on a new copy of each release's home.
func forEachRelease(t *testing.T, test func(t *testing.T, u updated)) {
	for _, release := range oldhome.Releases() {
		t.Run(release, func(t *testing.T) {
			today := filepath.Dir(world.New(t).Built("ds-setup"))
			dir, err := filepath.EvalSymlinks(t.TempDir())
			check(t, err)
			u := updated{Home: oldhome.Home{Dir: dir}, t: t}
			u.recorded, err = oldhome.Load(release, u.Home)
			check(t, err)
			check(t, u.recorded.Home.Write(dir))
			check(t, u.Install(today))
			// ds-doctor asks the client for its version.
			check(t, oldhome.Files{"bin/claude": "#!/bin/sh\necho '99.0.0 (Claude Code)'\n"}.Write(dir))
			test(t, u)
		})
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// output runs a line that must succeed.
func (u updated) output(line, stdin string) string {
	u.t.Helper()
	out, err := u.Output(line, stdin)
	check(u.t, err)
	return out
}

// beforeTool gives a PreToolUse event of Claude Code to a binary's hook, and returns the reply.
func (u updated) beforeTool(binary, fields, dir string) string {
	u.t.Helper()
	call := oldhome.Call{Client: "claude-code", Event: "PreToolUse", Fields: fields}
	return u.output(binary+" hook", call.Payload(u.Home, oldhome.OpenSession, dir))
}

func (u updated) decode(text string, into any) {
	u.t.Helper()
	check(u.t, json.Unmarshal([]byte(text), into))
}

func TestEveryRegisteredHookAnswers(t *testing.T) {
	forEachRelease(t, func(t *testing.T, u updated) {
		check(t, u.Play("new-session"))
	})
}

func TestTheLogGivesTheSameFigures(t *testing.T) {
	forEachRelease(t, func(t *testing.T, u updated) {
		for _, kind := range []string{"decision", "launch", "usage", "session", "compaction", "redaction", "stash", "guard", "fault"} {
			if !strings.Contains(u.Log(), `"kind":"`+kind+`"`) {
				t.Errorf("the saved log has no %s record", kind)
			}
		}
		var then, now map[string]any
		u.decode(u.recorded.Answers[oldhome.StatsAnswer], &then)
		u.decode(u.output(oldhome.StatsLine, ""), &now)
		for _, date := range []string{"from", "to", "prices_as_of"} {
			delete(then, date)
		}
		wantKept(t, "stats", then, now)
	})
}

// wantKept checks that a decoded JSON value is as it was, apart from keys that have been added.
func wantKept(t *testing.T, path string, then, now any) {
	t.Helper()
	object, wasObject := then.(map[string]any)
	today, isObject := now.(map[string]any)
	if wasObject && isObject {
		for key, value := range object {
			if _, found := today[key]; !found {
				t.Errorf("%s.%s is gone", path, key)
				continue
			}
			wantKept(t, path+"."+key, value, today[key])
		}
		return
	}
	// A sum's last digit depends on whether the processor fuses a multiplication with an addition.
	number, wasNumber := then.(float64)
	if figure, isNumber := now.(float64); wasNumber && isNumber && math.Abs(figure-number) < 1e-9 {
		return
	}
	if !reflect.DeepEqual(then, now) {
		t.Errorf("%s was %v, and is %v", path, then, now)
	}
}

func TestTheSettingsAndThePolicyStillHold(t *testing.T) {
	forEachRelease(t, func(t *testing.T, u updated) {
		command := func(line string) string {
			return u.beforeTool("ds-guard", oldhome.Command("Bash", line), u.Path("project"))
		}
		world.Want(t, "the user's rule", command("make wipe-all"), `"deny"`, "the user's own rule")
		world.Want(t, "the project's rule", command("make deploy"), `"deny"`, "the project's own rule")
		world.Want(t, "the user's exemption", command("cargo publish"), "{}")

		const private = "mine_abcdefgh12 acme_abcdefgh12 10.1.2.3 me@our-company.org\n"
		world.Want(t, "the filtered text", u.output("ds-redact filter", private), "!mine_", "!acme_", "!10.1.2.3", "me@our-company.org")

		// The project keeps such a task on a frontier model.
		change := oldhome.Spawn("Add pagination to the orders list endpoint and write tests for it.")
		world.Want(t, "the reply in the project", u.beforeTool("ds-route", change, u.Path("project")), "!sonnet", "!haiku")
		world.Want(t, "the reply elsewhere", u.beforeTool("ds-route", change, oldhome.Elsewhere), `"model":"sonnet"`)
	})
}

func TestTheKeyGivesTheSamePlaceholders(t *testing.T) {
	forEachRelease(t, func(t *testing.T, u updated) {
		then := u.recorded.Answers[oldhome.FilterAnswer]
		if now := u.output("ds-redact filter", oldhome.PrivateText()); now != then {
			t.Errorf("the release gave:\n%sand today's gives:\n%s", then, now)
		}
	})
}

func TestAnOpenSessionKeepsItsVault(t *testing.T) {
	forEachRelease(t, func(t *testing.T, u updated) {
		placeholder := regexp.MustCompile(`\[REDACTED-EMAIL-\w+\]`).FindString(u.recorded.Answers[oldhome.FilterAnswer])
		write := `"tool_name":"Write","tool_input":{"file_path":"AUTHORS","content":"` + placeholder + `"}`
		world.Want(t, "the reply", u.beforeTool("ds-redact", write, u.Path("project")), `"content":"`+oldhome.Address+`"`)
	})
}

func TestTheStashIsReadWhole(t *testing.T) {
	forEachRelease(t, func(t *testing.T, u updated) {
		var then, now []map[string]any
		u.decode(u.recorded.Answers[oldhome.StashAnswer], &then)
		u.decode(u.output(oldhome.StashListLine, ""), &now)
		if len(then) != 1 || len(now) != 1 {
			t.Fatalf("the release listed %v, and today's lists %v", then, now)
		}
		wantKept(t, "entry", then[0], now[0])

		u.output("ds-stash put", "Storing a new text leaves the old one alone.\n")
		handle, _ := then[0]["handle"].(string)
		if text := u.output("ds-stash get --raw "+handle, ""); text != oldhome.BigLog() {
			t.Errorf("got %d bytes that are not the %d stored", len(text), len(oldhome.BigLog()))
		}
		world.Want(t, "the search", u.output("ds-stash search "+handle+" disk full", ""), "FATAL the disk is full")
	})
}

// The judge is not installed, and the settings deny a call that it cannot judge.
func TestTheGuardRemembersItsVerdictsAndItsCount(t *testing.T) {
	forEachRelease(t, func(t *testing.T, u updated) {
		command := func(line string) string {
			return u.beforeTool("ds-guard", oldhome.Command("Bash", line), oldhome.Elsewhere)
		}
		logged := len(u.Log())
		world.Want(t, "a call that was judged safe", command("npm publish"), `!"deny"`)
		world.Want(t, "a call past the daily cap", command("npm publish --tag next"), `"deny"`)
		world.Want(t, "the log", u.Log()[logged:], `"cached":true`, `"judge":"capped"`)
	})
}
