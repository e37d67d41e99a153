package checkup

import (
	"errors"
	"fmt"

	"downshift/pkg/jsonc/syntax"
	"downshift/pkg/tools"
)

// Reinstall is the fix for a binary that is missing or broken.
func Reinstall(tool tools.Tool) string {
	return "Install " + tool.Binary() + " again (make install TOOLS=" + string(tool) + "). Then run: ds-setup"
}

// RemoveKey is the fix for a setting that does harm.
func RemoveKey(key, path string) string { return fmt.Sprintf("Remove %q from %s", key, path) }

// Mend is the fix for a file that cannot be read. It names the place of an error in a file.
func Mend(path string, err error) string {
	if at, ok := errors.AsType[*syntax.Error](err); ok {
		return fmt.Sprintf("Fix line %d of %s", at.Line, path)
	}
	return "Replace or delete " + path
}

// Count returns a number with a noun, in the plural unless the number is 1.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
