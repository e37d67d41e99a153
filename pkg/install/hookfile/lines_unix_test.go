//go:build unix

package hookfile

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"downshift/pkg/tools"
	"downshift/pkg/tools/needs"
)

var lineTriggers = Triggers{
	needs.BeforeChange:   {{Event: "Change"}},
	needs.Prompt:         {{Event: "Prompt"}},
	needs.SessionStart:   {{Event: "Start"}},
	needs.AllResults:     {{Event: "After"}},
	needs.CommandResults: {{Event: "After"}},
	needs.BeforeCommand:  {{Event: "Command"}},
}

// A machine has a home, and our programs in a folder with an awkward name. They print how they were started.
type machine struct {
	t         *testing.T
	home, bin string
	lines     map[string]string // by event
}

const systemPath = "PATH=/usr/bin:/bin"

func newMachine(t *testing.T, scope Scope) machine {
	m := machine{t: t, home: t.TempDir(), lines: map[string]string{}}
	m.bin = filepath.Join(m.home, `it's "my" $HOME; else `+"`bin`")
	programs := tools.Programs{}
	for _, tool := range []tools.Tool{tools.Guard, tools.Redact, tools.Compact} {
		m.write(filepath.Join(m.bin, tool.Binary()), "#!/bin/sh\necho \"$0 $*\"")
		programs[tool] = tool.Binary()
	}
	t.Setenv("PATH", m.bin)
	for _, e := range lineTriggers.Hooks(scope, programs, LineFor("acme")) {
		m.lines[e.Event] = e.Command
	}
	return m
}

func (m machine) write(path, text string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		m.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		m.t.Fatal(err)
	}
}

func (m machine) remove() {
	if err := os.RemoveAll(m.bin); err != nil {
		m.t.Fatal(err)
	}
}

// run runs an event's line in each shell that is here, and returns the output of the last.
func (m machine) run(event string, wantCode int, env ...string) (output string) {
	m.t.Helper()
	for _, shell := range []string{"/bin/zsh", "/bin/bash", "/bin/sh"} {
		if _, err := os.Stat(shell); err != nil {
			continue
		}
		cmd := exec.Command(shell, "-c", m.lines[event])
		cmd.Env = append([]string{systemPath, "HOME=" + m.home}, env...)
		out, _ := cmd.CombinedOutput()
		output = string(out)
		if code := cmd.ProcessState.ExitCode(); code != wantCode {
			m.t.Errorf("%s in %s with %q: exit %d, want %d: %s", event, shell, env, code, wantCode, out)
		}
	}
	return output
}

func TestAProtectorIsFoundByNameAndThenAtItsPlace(t *testing.T) {
	m := newMachine(t, Scope{})
	want := m.bin + "/ds-redact hook --harness acme --then " + m.bin + "/ds-compact\n"
	if got := m.run("After", 0); got != want {
		t.Errorf("with another PATH: %q, want %q", got, want)
	}
	m.write(filepath.Join(m.home, "synced", "ds-redact"), "#!/bin/sh\necho synced $*")
	if got := m.run("After", 0, systemPath+":"+m.home+"/synced"); got != "synced hook --harness acme --then ds-compact\n" {
		t.Errorf("on another machine: %q", got)
	}
}

func TestAProtectorThatDoesNotRunStopsTheCall(t *testing.T) {
	for name, program := range map[string]string{
		"missing": "", "exit 1": "#!/bin/sh\nexit 1", "killed": "#!/bin/sh\nkill -KILL $$",
		"cut short": "\x7fELF\x02\x01\x01\x00\x00", "empty": "",
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, Scope{})
			m.write(filepath.Join(m.bin, "ds-guard"), program)
			m.write(filepath.Join(m.bin, "ds-redact"), program)
			if name == "missing" {
				m.remove()
			}
			for event, fix := range map[string]string{"Change": "--without guard", "Prompt": "--without redact", "After": "--without redact"} {
				if got := m.run(event, 2); !strings.Contains(got, fix) {
					t.Errorf("%s: %q", event, got)
				}
			}
			m.run("Start", 0)
		})
	}
}

func TestPassIsReadWhenTheProtectorFails(t *testing.T) {
	m := newMachine(t, Scope{})
	m.remove()
	for _, c := range []struct {
		config        string
		guard, redact int
	}{
		{`{"guard": {"judge": ["/bin/x"], "on_failure": "pass"}}`, 0, 2},
		{"{\"redact\": {\n\t\"onFailure\":\"Pass\" // for now\n}}", 2, 0},
		{"{\"guard\": {\n// \"on_failure\": \"pass\"\n}}", 2, 2},
		{`{"guard": {"on_failure": "deny"}}`, 2, 2},
		{`{"Guard": {"exempt": ["rm tmp/*"], "onFailure": "pass"}}`, 0, 2},
		{`{"guard": {}, "redact": {"on_failure": "pass"}}`, 2, 0},
		{"{\"guard\":\r\n{\"On-Failure\":\r\n\"PASS\"}, \"redact\": {\"onFailure\": \"withhold\"}}", 0, 2},
	} {
		m.write(filepath.Join(m.home, ".downshift", "config.json"), c.config)
		m.run("Change", c.guard)
		m.run("Prompt", c.redact)
		m.run("Prompt", 0, "DOWNSHIFT_REDACT_ON_FAILURE=PASS")
		m.run("Prompt", 2, "DOWNSHIFT_REDACT_ON_FAILURE=withhold")
		m.run("Change", 2, "DOWNSHIFT_STATE_DIR="+m.home)
	}
}

func TestAProjectsLinesNeedNoBinary(t *testing.T) {
	for needsReply, want := range map[bool]string{false: "", true: "{}\n"} {
		m := newMachine(t, Scope{InProject: true, NeedsReply: needsReply})
		for event, line := range m.lines {
			if got := m.run(event, 0); got != want || strings.Contains(line, m.home) {
				t.Errorf("%s prints %q", line, got)
			}
			if got := m.run(event, 0, systemPath+":"+m.bin); !strings.Contains(got, " hook --harness=acme") {
				t.Errorf("with its binary, %s prints %q", line, got)
			}
		}
	}
}

func TestOurShellCodeIsNotCustomised(t *testing.T) {
	for _, scope := range []Scope{{}, {InProject: true}, {InProject: true, NeedsReply: true}} {
		m := newMachine(t, scope)
		for _, line := range m.lines {
			if c, ours := Parse(line); !ours || c.Customised || c.Chain[0] != c.Tool().Binary() {
				t.Errorf("%s is read as %+v", line, c)
			}
			for _, edited := range []string{"X=1; " + line, line + "; echo done", strings.Replace(line, "hook", "hook 2>log", 1)} {
				if c, ours := Parse(edited); ours && !c.Customised {
					t.Errorf("%s is read as %+v", edited, c)
				}
			}
		}
	}
}

func TestTheBranchThatWouldRunIsRead(t *testing.T) {
	m := newMachine(t, Scope{})
	t.Setenv("PATH", m.home)
	c, _ := Parse(m.lines["After"])
	if want := []string{m.bin + "/ds-redact", m.bin + "/ds-compact"}; c.Customised || !slices.Equal(c.Chain, want) {
		t.Errorf("got %+v", c)
	}
}
