//go:build e2e

package claude

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

var searchHint = regexp.MustCompile(`((?:'[^']*'|[^\s'` + "`" + `]*ds-stash) search ds_[0-9a-z]+)`)

// search runs the command that the latest result suggests.
func search(r *Request) []Block {
	results := r.results()
	return []Block{Bash(searchHint.FindString(results[len(results)-1].Content.text()) + " 77123")}
}

func (s Session) wantSummary(n int) {
	s.t.Helper()
	if got := s.result(n); len(got) > 4600 || !strings.Contains(got, world.PlantedError) || strings.Contains(got, "saved to") {
		s.t.Errorf("result %d has %d bytes: %.1500s", n, len(got), got)
	}
}

func TestStashKeepsBigResultsOneSearchAway(t *testing.T) {
	for name, dir := range map[string]string{"on PATH": "~/bin", "by path": "~/my tools"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := New(t)
			source := strings.Repeat("func handle() error { return nil } // one of many\n", 500)
			w.Write("big.log", world.BigLog(2e6))
			w.Write("small.log", world.BigLog(25e3))
			w.Write("big.go", source)
			w.Write("~/.claude/settings.json", Permissions("allow", "mcp__demo"))
			w.Install(dir, "ds-setup", "ds-stash", "ds-compact")
			w.Sh("'" + w.Path(dir) + "/ds-setup' --with stash")
			mcp := func(size int) Turn {
				return func(*Request) []Block {
					w.Write("~/mcp-result", world.JSON(world.BigLog(size)))
					return []Block{mcpGet}
				}
			}
			// Manual mode refuses whatever would need a prompt.
			s := w.Run(Script{mainLane: {
				calls(Bash("cat big.log")), search, mcp(40e3), search, mcp(400e3), search, calls(w.readCall("small.log")), search,
				calls(w.readCall("big.go")), calls(Bash("cat big.go")),
			}}, append(w.mcpServer(), "--permission-mode", "manual")...)
			for n := 0; n < 8; n += 2 {
				s.wantSummary(n)
				if !strings.Contains(s.result(n+1), world.Needle) {
					t.Errorf("the search after result %d gave: %.400s", n, s.result(n+1))
				}
			}
			if strings.Count(s.result(8), "one of many") != 500 || s.result(9) != strings.TrimSpace(source) {
				t.Error("a source file did not arrive whole")
			}
			if !strings.Contains(s.requests[0].raw, "Think in code") {
				t.Error("the session got no guidance")
			}
			var actions []string
			for _, r := range w.Records("stash") {
				actions = append(actions, r.Action[:1])
			}
			if got := strings.Join(actions, ""); got != "gsrsrsrsr" {
				t.Errorf("logged %s", got)
			}
		})
	}
}

// What the log counts as the size without us is held to what the client really shows.
func TestStashCountsWhatTheClientWouldShow(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Write("~/.claude/settings.json", Permissions("allow", "mcp__demo"))
	turns := []Turn{}
	for _, size := range []int{17e3, 24e3, 45e3, 60e3} {
		name := fmt.Sprint(size, ".log")
		w.Write(name, world.BigLog(size))
		grep := toolUse("Grep", struct {
			Pattern string `json:"pattern"`
			Path    string `json:"path"`
			Mode    string `json:"output_mode"`
			Limit   int    `json:"head_limit"`
		}{"Z", name, "content", 0})
		turns = append(turns, calls(Bash("cat "+name)), calls(grep), func(*Request) []Block {
			w.Write("~/mcp-result", world.JSON(world.BigLog(size)))
			return []Block{mcpGet}
		})
	}
	args := append(w.mcpServer(), "--tools", "Bash,Grep")
	without := w.Run(Script{mainLane: turns}, args...)
	w.SetUp("--with", "stash")
	with := w.Run(Script{mainLane: turns}, args...)
	for n, r := range w.Records("stash")[1:] {
		with.wantSummary(n)
		if r.Before > len(without.result(n))+50 || r.Before < len(without.result(n))*9/10 {
			t.Errorf("result %d: logged %d bytes, and the client showed %d", n, r.Before, len(without.result(n)))
		}
	}
}

func TestStashListsHandlesAfterCompaction(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Write("big.log", world.BigLog(20e3))
	w.SetUp("--with", "stash")
	handle := regexp.MustCompile(`ds_[0-9a-z]+`).FindString(w.Run(Commands(Bash("cat big.log"))).result(0))
	w.runWithPrompt("/compact", Script{}, "--continue")
	got := w.Run(Script{}, "--continue").requests[0].raw
	if handle == "" || !strings.Contains(got, "Stored earlier in this session:\\n"+handle) {
		t.Errorf("%q is not listed again", handle)
	}
}

func TestStashStoresOnlyRedactedText(t *testing.T) {
	t.Parallel()
	w := redacting(t, "")
	secret := world.NewSecret()
	log := strings.Replace(world.BigLog(500e3), world.Needle, world.Needle+" with "+secret, 1)
	w.Write("big.log", log)
	w.Write("~/mcp-result", world.JSON(log))
	w.SetUp("--with", "redact,stash")
	s := w.Run(Script{mainLane: {calls(Bash("cat big.log")), search, calls(mcpGet), search}}, w.mcpServer()...)
	s.wantHidden(map[string]string{"log": secret})
	for _, n := range []int{0, 2} {
		s.wantSummary(n)
		if !world.Placeholder.MatchString(s.result(n + 1)) {
			t.Errorf("the search gave: %.400s", s.result(n+1))
		}
	}
	for _, handle := range regexp.MustCompile(`ds_[0-9a-z]+`).FindAllString(w.Output("", "ds-stash", "list"), -1) {
		if stored := w.Output("", "ds-stash", "get", handle, "--raw"); strings.Contains(stored, secret) || len(stored) < 400e3 {
			t.Errorf("%s has %d bytes, or the secret", handle, len(stored))
		}
	}
}
