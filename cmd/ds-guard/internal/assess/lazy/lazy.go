// Package lazy compiles a regular expression when it is first used. ds-guard starts for every call, and most calls need
// few of its patterns.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that gives the compiled pattern. That function panics if the pattern is not valid.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
