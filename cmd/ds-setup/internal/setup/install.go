package setup

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/config"
	"downshift/pkg/install"
	"downshift/pkg/install/choices"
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
	chosen, err := choices.Read(r.stateDir)
	if err != nil {
		return nil, err
	}
	said := r.remember(chosen)

	p := &Plan{action: actionInstall, stateDir: r.stateDir, programs: map[string]tools.Programs{}}
	if err := p.checkWithout(r, harnesses); err != nil {
		return nil, err
	}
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
		p.programs[h.Name()] = programs
		p.results = append(p.results, fmt.Sprintf("%s: %s", h.Name(), describe(programs)))
		if len(p.changes) > earlier {
			p.advise(h, programs)
		}
		if programs[tools.Cache] != "" && (registered[tools.Cache] == "" || slices.Contains(r.with, tools.Cache)) {
			p.warn(pingNotice())
		}
	}
	if r.project != "" && len(p.changes) > 0 {
		p.warn("Most clients load a project's hooks and plugins only after you have trusted the project.")
	}
	return p, p.merge(r.choicesFile(chosen), "")
}

func (p *Plan) advise(h install.Harness, programs tools.Programs) {
	if adviser, ok := h.(install.Adviser); ok {
		for _, advice := range adviser.Advice(programs) {
			p.warn(advice)
		}
	}
}

// pingNotice tells the user what ds-cache may spend.
func pingNotice() string {
	settings, err := config.LoadCache()
	if err != nil {
		return fmt.Sprintf("ds-cache causes model requests, but none until this is fixed: %v", err)
	}
	const format = "ds-cache causes model requests: one-token pings in a pause, for at most $%.2f a day at list prices (cache.daily_cap_usd)."
	return fmt.Sprintf(format, settings.DailyCapUSD)
}

func (p *Plan) dropUnsupported(h install.Harness, programs tools.Programs) {
	for _, tool := range tools.All() {
		if programs[tool] != "" && !slices.Contains(h.Tools(), tool) {
			delete(programs, tool)
			if !tool.Default() {
				p.warn(unsupported(tool, h))
			}
		}
	}
}

func unsupported(tool tools.Tool, h install.Harness) string {
	text := fmt.Sprintf("%s cannot work in %s, so it is not set up there.", tool.Binary(), h.Name())
	supporting := clientsWhere(func(other install.Harness) bool { return slices.Contains(other.Tools(), tool) })
	if len(supporting) == 1 {
		text += fmt.Sprintf(" It is for %s only.", supporting[0])
	}
	return text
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
				programs[tool] = tool.Binary() // teammates get these files, so they hold no path of this machine
				p.warn(fmt.Sprintf("A project's hooks find %s only on PATH, so put %s first there.", tool.Binary(), filepath.Dir(found)))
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
	if len(programs) == 0 {
		return "no tool is set up"
	}
	return "set up " + binaries(programs)
}

func binaries(programs tools.Programs) string {
	var names []string
	for _, tool := range tools.All() {
		if programs[tool] != "" {
			names = append(names, tool.Binary())
		}
	}
	return strings.Join(names, ", ")
}
