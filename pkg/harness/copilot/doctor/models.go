package doctor

import (
	"os"
	"slices"

	"downshift/pkg/catalog"
	"downshift/pkg/config/routing"
	"downshift/pkg/harness/copilot"
	"downshift/pkg/harness/copilot/transcript"
	"downshift/pkg/harness/internal/named"
	"downshift/pkg/install/checkup"
)

// checkModels warns when ds-route has no model to move to. Without a name from the user, it takes only one of GitHub's
// that has lately answered.
func checkModels(x *checkup.Exam) {
	const fix = "Name a cheaper model that you can use: ds-setup config set copilot.models.small MODEL (or copilot.models.mid)"
	switch {
	case len(named.Targets("copilot", x.Dir)) > 0:
	case os.Getenv("COPILOT_PROVIDER_BASE_URL") != "":
		x.Warn(fix, "you have named no model of your custom provider, so ds-route moves no subagent")
	case !allowAMove(routing.UserCatalog(), servedModels()):
		x.Warn(fix, "no cheaper model is known to be in your account, so ds-route moves no subagent")
	}
}

// servedModels returns the models of GitHub's that an agent has lately asked for and got.
func servedModels() (models []string) {
	for _, r := range copilot.ServedRequests(transcript.Log{}, false) {
		if !slices.Contains(models, r.Usage.Model) {
			models = append(models, r.Usage.Model)
		}
	}
	return models
}

// allowAMove reports whether one of the models is below another in both tier and price.
func allowAMove(known catalog.Catalog, models []string) bool {
	for _, from := range models {
		for _, to := range models {
			fromPrice, fromPriced := known.Price(from)
			toPrice, toPriced := known.Price(to)
			lower := known.Tier(to) >= catalog.Small && known.Tier(to) < known.Tier(from)
			if lower && fromPriced && toPriced && toPrice.CheaperThan(fromPrice) {
				return true
			}
		}
	}
	return false
}
