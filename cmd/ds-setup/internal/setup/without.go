package setup

import (
	"errors"
	"fmt"

	"downshift/pkg/install"
)

// checkWithout refuses a project's --without that would turn nothing off, because the tool is set up for the user.
// Where the project has hooks of its own to remove, it warns that the user's still run.
func (p *Plan) checkWithout(r Request, harnesses []install.Harness) error {
	if r.project == "" {
		return nil
	}
	var refusals []error
	for _, tool := range r.without {
		var forUser, forProject bool
		for _, h := range harnesses {
			// A file that cannot be read is reported when its own scope is set up.
			users, _ := registeredPrograms(h, "")
			projects, _ := registeredPrograms(h, r.project)
			forUser = forUser || users[tool] != ""
			forProject = forProject || projects[tool] != ""
		}
		const format = "%s is set up for you in every project, and --without does not turn that off. " +
			"For this project, run: ds-setup config set --project %s.enabled false"
		if forUser && forProject {
			p.warn(fmt.Sprintf(format, tool.Binary(), tool))
		} else if forUser {
			refusals = append(refusals, fmt.Errorf(format, tool.Binary(), tool))
		}
	}
	return errors.Join(refusals...)
}
