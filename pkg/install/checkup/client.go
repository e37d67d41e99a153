package checkup

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"downshift/pkg/install/hookfile"
	"downshift/pkg/jsonfile"
	"downshift/pkg/program"
	"downshift/pkg/smallfile"
	"downshift/pkg/tools"
)

// Client describes how to check a client whose files ds-setup knows in full.
type Client struct {
	Title string
	Setup Setup
	// Trial returns the sample on which a tool must show its work. Its paths are under the scratch home.
	Trial func(tool tools.Tool, scratch string) Trial
	// More checks what only this client has. project is "" for the user's own files.
	More func(x *Exam, project string, programs tools.Programs)
}

// Setup is the part of a client's setup package that a check needs.
type Setup interface {
	Name() string
	Present() bool
	Files(project string, programs tools.Programs) ([]hookfile.File, error)
}

// CheckClient checks the user's and the project's files of a client, and tries each hook in them. It says nothing when
// the client has none of our hooks and is not installed.
func (x *Exam) CheckClient(c Client) {
	x.Topic = c.Title
	h := c.Setup
	own, _ := h.Files("", nil)
	found := x.scope(c, "")
	// In the home directory, the project's files are the user's.
	if files, _ := h.Files(x.Dir, nil); len(files) > 0 && (len(own) == 0 || !program.SameFile(own[0].Path, files[0].Path)) {
		found = x.scope(c, x.Dir) || found
	}
	if !found && h.Present() {
		x.Warn("Run: ds-setup --harness "+h.Name(), "it is installed, but has none of our hooks")
	}
}

// scope checks the user's or a project's files, and reports whether they register anything.
func (x *Exam) scope(c Client, project string) bool {
	h := c.Setup
	setup := "Run: ds-setup --harness " + h.Name()
	if project != "" {
		setup += " --scope project"
	}
	programs, texts := tools.Programs{}, map[string][]byte{}
	files, _ := h.Files(project, nil)
	for _, f := range files {
		text, err := smallfile.Read(f.Path, jsonfile.Limit)
		if smallfile.Missing(err) {
			continue
		} else if err == nil {
			_, err = f.Format.Part(f.Path, text)
		}
		if err != nil {
			x.Fail(Mend(f.Path, err), "%v", err)
			return true
		}
		if inspector, ok := f.Format.(hookfile.Inspector); ok {
			maps.Copy(programs, inspector.Programs(text))
		}
		texts[f.Path] = text
	}
	if len(programs) == 0 {
		return false
	}
	files, _ = h.Files(project, programs)
	for _, f := range files {
		if wanted, err := f.Format.Merge(f.Path, texts[f.Path], f.Part); err != nil || !sameAnywhere(f.Format, wanted, texts[f.Path]) {
			x.Fail(setup, "our part of %s is incomplete, was edited, or comes from another release", f.Path)
		}
		// A client whose lines get no shell code, as when it starts hooks without a shell, wants them as they are.
		if slices.ContainsFunc(hookfile.Decode(f.Part), hasShellCode) {
			present, _ := f.Format.Part(f.Path, texts[f.Path])
			x.CheckLines(f.Path, hookfile.Decode(present), hookfile.ScopeOf(project), setup)
		}
		if inspector, ok := f.Format.(hookfile.Inspector); ok {
			for _, warning := range inspector.Warnings(f.Path, texts[f.Path]) {
				x.Warn("", "%s", strings.TrimSuffix(warning, "."))
			}
		}
	}
	for _, tool := range tools.All() {
		if programs[tool] != "" {
			x.Active[tool] = true
			x.tryHook(c, Registered{Program: programs[tool], InProject: project != "", Fix: setup})
		}
	}
	if c.More != nil {
		c.More(x, project, programs)
	}
	return true
}

// sameAnywhere reports whether two texts differ at most in what depends on the machine and the release that wrote them.
func sameAnywhere(format hookfile.Format, a, b []byte) bool {
	if p, ok := format.(hookfile.Portable); ok {
		return bytes.Equal(p.Portable(a), p.Portable(b))
	}
	return bytes.Equal(a, b)
}

func (x *Exam) tryHook(c Client, r Registered) {
	path, ok := x.Locate(r)
	if !ok {
		return
	}
	tool, _ := tools.Of(r.Program)
	if err := x.Try(tool, c.Trial(tool, x.Scratch), path, "hook", "--harness", c.Setup.Name()); err != nil {
		x.Fail(Reinstall(tool), "%s fails on a sample event: %v", r.Program, err)
	} else {
		x.Pass("%s answers a sample event", r.Program)
	}
}
