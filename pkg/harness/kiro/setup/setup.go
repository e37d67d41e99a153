// Package setup registers our tools in KiroCrew, as hooks in its config.json.
package setup

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"

	"downshift/pkg/harness/internal/named"
	"downshift/pkg/harness/kiro"
	"downshift/pkg/hookline"
	"downshift/pkg/install/hookfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/tools"
	"downshift/pkg/tools/needs"
)

// Each name of a tool has a hook of its own, because a matcher is a glob and can list no alternatives.
var triggers = hookfile.Triggers{
	needs.BeforeSpawn:  {{Event: hookfile.FlatEvent, Matcher: kiro.SpawnTool}},
	needs.BeforeChange: {{Event: hookfile.FlatEvent, Matcher: "execute_bash"}, {Event: hookfile.FlatEvent, Matcher: "fs_write"}},
}

// Client implements install.Harness.
type Client struct{}

// Name is how users spell the client.
func (Client) Name() string { return kiro.Client{}.Name() }

// Tools lists the tools that can work in the client.
func (Client) Tools() []tools.Tool { return hookfile.ToolsFor(kiro.Client{}.Capabilities()) }

// Formats lists the formats of the client's files.
func (Client) Formats() []hookfile.Format { return []hookfile.Format{configFormat{layout}} }

// Present reports whether the client seems to be installed.
func (Client) Present() bool {
	return hookfile.Present("kirocrew", kiro.Dir())
}

// Files lists the files in which we may have a part. A project has none, because one gateway serves all projects.
func (Client) Files(project string, programs tools.Programs) ([]hookfile.File, error) {
	if project != "" {
		return nil, nil
	}
	if kiro.Dir() == "" {
		return nil, errors.New("cannot find KiroCrew's settings; set HOME or KIROCREW_HOME")
	}
	path, err := filepath.Abs(filepath.Join(kiro.Dir(), "config.json"))
	entries := triggers.Entries(programs, func(chain ...string) string { return absolute(filepath.FromSlash(chain[0])) })
	return []hookfile.File{{Path: path, Format: configFormat{layout}, Part: hookfile.Encode(entries)}}, err
}

// absolute returns a program's absolute path. The client takes only such a path as a hook, with no arguments.
func absolute(program string) string {
	if path, err := exec.LookPath(program); err == nil && !filepath.IsAbs(program) {
		return path
	}
	return program
}

// Rejects reports whether KiroCrew would skip a hook because of a character in its path, or in its link's target.
func Rejects(program string) bool {
	path := absolute(program)
	target, _ := filepath.EvalSymlinks(path)
	return strings.ContainsFunc(path+target, func(r rune) bool {
		word := unicode.IsLetter(r) || unicode.IsDigit(r)
		if runtime.GOOS == "windows" {
			return !word && !strings.ContainsRune(`/_.-\:`, r)
		}
		return r > unicode.MaxASCII || !word && !strings.ContainsRune("/_.-", r)
	})
}

// Advice is shown after a run that has changed the client's files.
func (Client) Advice(programs tools.Programs) (advice []string) {
	if len(programs) == 0 {
		return nil
	}
	advice = []string{hookfile.Unconfirmed("KiroCrew") + " Restart its gateway to load the hooks."}
	for _, tool := range (Client{}).Tools() {
		if program := programs[tool]; program != "" && Rejects(program) {
			advice = append(advice, fmt.Sprintf("KiroCrew will not run %s, "+
				"because its path may have only letters, digits and /_.- in it. "+
				"Move the binaries and run ds-setup again.", absolute(program)))
		}
	}
	if programs[tools.Route] != "" {
		advice = append(advice, "In KiroCrew each move costs a model turn, as the agent must start the subagent again. "+
			"Nothing moves while agent.model is auto.")
	}
	if programs[tools.Route] != "" && len(named.Targets("kiro", ".")) == 0 {
		advice = append(advice, "ds-route moves nothing in KiroCrew until you name a model. "+HowToNameAModel())
	}
	return advice
}

// HowToNameAModel tells the user how to give ds-route a target.
func HowToNameAModel() string {
	return "Pick a cheap model that your account has, and run: " + named.Command("kiro")
}

// configFormat is the format of the client's config.json.
type configFormat struct{ *hookfile.Flat }

func (configFormat) Name() string { return "kirocrew-config" }

func (configFormat) Warnings(path string, text []byte) []string {
	return hookfile.StrictWarning("KiroCrew", path, text)
}

var layout = &hookfile.Flat{Parse: parsePath, Shape: shapeOf}

// shapeOf says where a file has its hooks. Its kiro_hooks are an object of events, or an array of hook documents.
func shapeOf(doc *hookfile.Document) ([]string, func(hookfile.Entry) rawjson.Object) {
	if hooks := doc.At("agent", "kiro_hooks"); hooks != nil && hooks.Value.Kind() == '[' {
		return []string{"agent", "kiro_hooks"}, hookDocument
	}
	return []string{"agent", "kiro_hooks", hookfile.FlatEvent}, hookfile.FlatItem
}

// parsePath recognises a hook of ours. The client starts it with no shell, so it is a path and not a command line.
func parsePath(path string) (hookline.Command, bool) {
	_, ours := tools.Of(path)
	return hookline.Command{Chain: []string{path}}, ours && filepath.IsAbs(path)
}

func hookDocument(e hookfile.Entry) rawjson.Object {
	text := rawjson.String
	action := rawjson.Object{}.With("type", text("command")).With("command", text(e.Command))
	return rawjson.Object{}.With("name", text(filepath.Base(e.Command)+" "+e.Matcher)).With("trigger", text("PreToolUse")).
		With("matcher", text(e.Matcher)).With("action", action.Value())
}
