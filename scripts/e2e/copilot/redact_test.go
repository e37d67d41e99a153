//go:build e2e

package copilot

import (
	"fmt"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

func (w *World) addMCPServer(result string) {
	w.FakeMCPServer()
	w.Write("~/mcp-result", world.JSON(result))
	w.Write("~/.copilot/mcp-config.json", `{"mcpServers": {"demo": {"type": "local", "command": "mcp", "args": [], "tools": ["*"]}}}`)
}

// newSecret makes a value in the shape of a Hugging Face token. The client itself masks a GitHub or npm token in a
// result, so with one of those a test could not see a leak.
func newSecret() string {
	_, random, _ := strings.Cut(world.NewSecret(), "_")
	return "hf" + "_" + random
}

func TestCopilotSendsASecretWithoutUs(t *testing.T) {
	w := newWorld(t)
	secret := newSecret()
	w.Write(".env", "TOKEN="+secret+"\n")
	run := w.runAll(bash("cat .env"), step{"view", arguments{Path: ".env"}})
	run.want(0, secret)
	run.want(1, secret)
}

func TestCopilotRedacts(t *testing.T) { inBothFormats(t, testRedacts) }

func testRedacts(t *testing.T, f format) {
	w := newWorld(t)
	secrets := map[string]string{}
	secret := func(source string) string {
		secrets[source] = newSecret()
		return secrets[source]
	}
	w.Write(".env", "TOKEN="+secret("a file")+"\n")
	w.Write("failed.txt", secret("a failed command")+"\n")
	w.Write("background.txt", secret("a background command")+"\n")
	w.Write("child.txt", secret("a subagent")+"\n")
	w.Write("found.txt", "needle "+secret("a search")+"\n")
	// The preview of 500 characters ends inside the first secret.
	w.Write("big.txt", strings.Repeat("x ", 240)+secret("a preview")+"\n"+secret("a saved file")+"\n"+world.BigLog(30_000))
	// A view ends after 20 KiB, which is inside the secret.
	w.Write("long.txt", strings.Repeat("x ", 10<<10-12)+secret("a cut view")+"\n")
	w.addMCPServer("key " + secret("an MCP server"))
	w.registerOnPath(f, "redact")
	run := w.run(script{
		mainLane: {
			{"view", arguments{Path: ".env"}},
			bash("cat failed.txt; exit 3"),
			{"bash", arguments{Command: "cat background.txt; touch printed; sleep 600", Description: "Start it", Mode: "async", Shell: "s"}},
			bash("until [ -e printed ]; do sleep 0.1; done"),
			{"read_bash", arguments{Shell: "s", Delay: 1}},
			{"stop_bash", arguments{Shell: "s"}},
			bash("cat big.txt"),
			{"view", arguments{Path: "<saved file>", Lines: []int{1, 3}}},
			{"view", arguments{Path: "long.txt", Lines: []int{1, 1}}},
			{"grep", arguments{Pattern: "needle", Show: "content"}},
			{"demo-get", arguments{}},
			{"create", arguments{Path: "copy.env", Content: "TOKEN=<placeholder>\n"}},
			{"edit", arguments{Path: ".env", Old: "TOKEN=", New: "OLD=<placeholder>\nTOKEN="}},
			bash("echo '<placeholder>' > copy.env"),
			task("general-purpose", "Read child.txt."),
		},
		"Read child.txt.": {bash("cat child.txt"), bash("echo '<placeholder>' > copy.env")},
	}, "--allow-all-tools", "-p", "See @.env and use "+secret("the prompt"))
	const hidden = "[REDACTED-SECRET-"
	world.Want(t, "the prompt", strings.Join(run.lane(mainLane)[0].Texts("user"), "\n"), "and use "+hidden, "is refused")
	for _, n := range []int{0, 1, 4, 6, 7, 9, 10} {
		run.want(n, hidden)
	}
	run.want(1, "exit code 3>")
	run.want(6, "Saved to")
	run.want(8, "Output truncated")
	for _, n := range []int{11, 12, 13} {
		run.want(n, "ds-redact refused")
	}
	world.Want(t, "a subagent's result", run.result("Read child.txt.", 0), hidden)
	world.Want(t, "a subagent's command", run.result("Read child.txt.", 1), "ds-redact refused")
	world.Want(t, "the files", w.Read(".env")+w.Read("copy.env"), "!"+hidden)
	world.Want(t, "what the user saw", run.output, "ds-redact hid 1 secret")

	// The client logs what it gives to a hook, but does not send that on a resume.
	world.Want(t, "the client's log", fmt.Sprint(w.Files("~/.copilot/session-state")), secrets["a file"], secrets["the prompt"])
	resumed := w.run(nil, "--continue", "-p", "Go on.")
	world.Want(t, "a resumed session", resumed.lane(mainLane)[0].body, "and use "+hidden)
	for _, r := range append(run.requests, resumed.requests...) {
		world.WantNoSecret(t, "a request", r.body, secrets)
	}
	if vaults := w.Vaults(); vaults != nil {
		t.Errorf("the session has left %s", vaults)
	}
}

func TestCopilotChainsAllTools(t *testing.T) { inBothFormats(t, testChainsAllTools) }

func testChainsAllTools(t *testing.T, f format) {
	w := newWorld(t)
	secrets := map[string]string{"a log": newSecret(), "a test": newSecret()}
	w.Write("app.log", world.BigLog(100_000)+"ERROR bad token "+secrets["a log"]+"\n")
	w.FakeGo()
	w.Replace("~/output/fail", "want 100", "want "+secrets["a test"])
	w.registerOnPath(f, "redact,stash,guard")
	steps := []step{
		bash("cat app.log"), bash("ds-stash search <handle> bad token"), bash("go test -v fail"), bash("git push --force origin main"),
	}
	run := w.run(script{mainLane: append(steps, task("general-purpose", "Do the same.")), "Do the same.": steps},
		"--allow-all-tools", "-p", "go")
	for _, agent := range []string{mainLane, "Do the same."} {
		world.Want(t, agent, run.result(agent, 0), "ds-stash get", "bad token [REDACTED-SECRET-")
		world.Want(t, agent, run.result(agent, 1), "bad token [REDACTED-SECRET-")
		world.Want(t, agent, run.lane(agent)[2].body, "stands for a real value")
		world.Want(t, agent, run.result(agent, 2), world.Footer, "want [REDACTED-SECRET-", "exit code 1>")
		world.Want(t, agent, run.result(agent, 3), "ds-guard blocked")
	}
	for _, r := range run.requests {
		world.WantNoSecret(t, "a request", r.body, secrets)
	}
	world.WantNoSecret(t, "our files", fmt.Sprint(w.Files("~/.downshift")), secrets)
}

func TestCopilotWithholdsWhatCannotBeRedacted(t *testing.T) { inBothFormats(t, testWithholds) }

func testWithholds(t *testing.T, f format) {
	w := newWorld(t)
	secrets := map[string]string{"a file": newSecret()}
	w.Write(".env", "TOKEN="+secrets["a file"]+"\n")
	w.Write("big.txt", w.Read(".env")+world.BigLog(30_000))
	w.registerOnPath(f, "redact,stash")
	w.Write("~/.downshift/redact.key", "damaged")
	run := w.run(script{mainLane: {{"view", arguments{Path: ".env"}}, bash("cat big.txt")}},
		"--allow-all-tools", "-p", "Use "+secrets["a file"])
	world.Want(t, "the prompt", strings.Join(run.lane(mainLane)[0].Texts("user"), "\n"), "ds-redact withheld")
	run.want(0, "ds-redact withheld")
	run.want(1, "ds-redact withheld", "!Saved to")
	for _, r := range run.requests {
		world.WantNoSecret(t, "a request", r.body, secrets)
	}
}
