package setup

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/install"
	"downshift/pkg/install/hookfile"
	"downshift/pkg/program"
	"downshift/pkg/tools"
)

// Install plans the registration of the chosen tools with the chosen clients.
func Install(r Request) (*Plan, error) {
	harnesses := r.clients()
	if len(harnesses) == 0 {
		return nil, errors.New("found no agent client; install one, or name it: ds-setup --harness claude-code")
	}
	chosen, err := r.readChoices()
	if err != nil {
		return nil, err
	}
	said := chosen.remember(r)

	p := &Plan{action: actionInstall, stateDir: r.stateDir}
	for _, h := range harnesses {
		if files, err := h.Files(r.project, nil); err == nil && files == nil && r.project != "" {
			p.warn(fmt.Sprintf("%s has no settings for one project, so it is not set up; for that run: ds-setup --harness %[1]s", h.Name()))
			continue
		}
		registered, err := registeredPrograms(h, r.project)
		if err != nil {
			return nil, err
		}
		programs, err := p.choosePrograms(r, said, registered)
		if err != nil {
			return nil, err
		}
		p.dropUnsupported(h, programs)
		earlier := len(p.changes)
		files, err := h.Files(r.project, programs)
		if err != nil {
			return nil, err
		}
		for _, f := range files {
			if err := p.merge(f, h.Name()); err != nil {
				return nil, err
			}
		}
		p.results = append(p.results, fmt.Sprintf("%s: %s", h.Name(), describe(programs)))
		if len(p.changes) > earlier {
			p.advise(h, programs)
		}
	}
	if r.project != "" && len(p.changes) > 0 {
		p.warn("Most clients load a project's hooks and plugins only after you have trusted the project.")
	}
	return p, p.merge(chosen.file(r), "")
}

func (p *Plan) advise(h install.Harness, programs tools.Programs) {
	if adviser, ok := h.(install.Adviser); ok {
		for _, advice := range adviser.Advice(programs) {
			p.warn(advice)
		}
	}
}

func (p *Plan) dropUnsupported(h install.Harness, programs tools.Programs) {
	for _, tool := range tools.All() {
		if programs[tool] != "" && !slices.Contains(h.Tools(), tool) {
			delete(programs, tool)
			if !tool.Default() {
				p.warn(fmt.Sprintf("%s cannot work in %s, so it is not set up there.", tool.Binary(), h.Name()))
			}
		}
	}
}

func registeredPrograms(h install.Harness, project string) (tools.Programs, error) {
	files, err := h.Files(project, nil)
	if err != nil {
		return nil, err
	}
	programs := tools.Programs{}
	for _, f := range files {
		if inspector, ok := f.Format.(hookfile.Inspector); ok {
			text, err := readFile(f.Path)
			if err != nil {
				return nil, err
			}
			maps.Copy(programs, inspector.Programs(text))
		}
	}
	return programs, nil
}

func (p *Plan) choosePrograms(r Request, said map[tools.Tool]bool, registered tools.Programs) (tools.Programs, error) {
	programs := tools.Programs{}
	for _, tool := range tools.All() {
		wanted, wasSaid := said[tool]
		if !wasSaid {
			wanted = tool.Default() || registered[tool] != ""
		}
		if !wanted {
			continue
		}
		switch found := program.Find(tool, registered[tool]); {
		case found != "":
			programs[tool] = found
			if r.project != "" && filepath.IsAbs(found) {
				p.warn(tool.Binary() + " is not on PATH, so the project's settings name a path that only this machine has.")
			}
		case slices.Contains(r.with, tool):
			return nil, fmt.Errorf("%s is not installed; put it beside ds-setup or on PATH", tool.Binary())
		case registered[tool] != "":
			p.warn(tool.Binary() + " is no longer installed, so its hooks are removed.")
		default:
			p.warn(tool.Binary() + " is not installed, so it is not set up.")
		}
	}
	if len(programs) == 0 && len(registered) == 0 && len(said) == 0 {
		return nil, errors.New("found no ds-route or ds-compact; put them beside ds-setup or on PATH")
	}
	return programs, nil
}

func describe(programs tools.Programs) string {
	var names []string
	for _, tool := range tools.All() {
		if programs[tool] != "" {
			names = append(names, tool.Binary())
		}
	}
	if names == nil {
		return "no tool is set up"
	}
	return "set up " + strings.Join(names, ", ")
}
