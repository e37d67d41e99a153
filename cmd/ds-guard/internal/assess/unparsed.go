package assess

import (
	"errors"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/lazy"
	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/script"
)

// destructiveWord matches what may destroy something whatever its arguments seem to be, and what runs other code.
var destructiveWord = lazy.Regexp(`(?i)` + strings.Join([]string{
	`(^|[^\w.-]|\s--?)(g?rm|z?mv|unlink\w*|shred|srm|rimraf|rm(tree|sync|_rf?)|rd|del|dd|truncate|erase|eval)\b`,
	`(^|[^\w.-]|\s--?)(drop\w*|delete\w*|destroy|purge|prune|remove|flush(all|db)|reset|restore|force)\b`,
	`\bgit\b.*\b(clean\b|checkout\b.* (--|\.|-f))`,
	`\.(rm\w*|unlink\w*|remove|drop\w*|delete\w*)\(`,
	`\b(curl|wget)\b.*\|.*sh\b`,
	`\b(ba|z)?sh\b.*\b(curl|wget)\b`,
}, "|"))

// harmlessSyntaxError reports whether err is about code that cannot be parsed and that names nothing destructive.
func (a *assessor) harmlessSyntaxError(err error) bool {
	unparsed, ok := errors.AsType[*script.SyntaxError](err)
	if !ok || a.report.Finish().Verdict != report.Routine || destructiveWord().MatchString(unparsed.Code) {
		return false
	}
	trial := newAssessor(a.ctx, a.setting)
	trial.report.Fail(script.Guess(unparsed.Code, a.setting.Dir, a.setting.Home, trial))
	guessed := trial.report.Finish()
	return guessed.Verdict == report.Routine && guessed.Fault == nil
}
