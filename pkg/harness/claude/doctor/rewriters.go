package doctor

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"

	"downshift/pkg/harness/claude"
	"downshift/pkg/harness/claude/setup"
	"downshift/pkg/hookline"
	"downshift/pkg/smallfile"
	"downshift/pkg/tools"
)

// rewriters are programs that are known to rewrite a call or its result.
var rewriters = []string{"rtk", "snip", "downshift", "context-mode"}

// otherRewriters looks for other hooks on the events that ours rewrite. The client keeps only the last reply.
func (c *checker) otherRewriters() {
	for _, want := range setup.Entries(c.programs) {
		wanted, _ := hookline.Parse(want.Command)
		key := map[string]string{"PreToolUse": "updatedInput", "PostToolUse": "updatedToolOutput"}[want.Event]
		if tool := wanted.Tool(); key == "" || tool == tools.Guard || tool == tools.Route && want.Event != "PreToolUse" {
			continue
		}
		for _, l := range c.layers {
			for _, e := range l.hooks {
				_, ours := hookline.Parse(e.Command)
				if ours || e.Command == "" || e.Event != want.Event || !claude.Matches(e.Matcher, matchedTool(want)) {
					continue
				}
				fix := fmt.Sprintf("Remove the %s hook %q from %s", e.Event, e.Command, l.path)
				if c.rewrites(e.Command, key) {
					c.Fail(fix, "another %s hook also rewrites %s, and only the slower of the two counts: %.80s", e.Event, matchedTool(want), e.Command)
				} else {
					c.Warn("Nothing, unless it sends "+key, "another %s hook runs for %s: %.80s", e.Event, matchedTool(want), e.Command)
				}
			}
		}
	}
}

// rewrites looks for a reply's key in a command and in the scripts that it names. It runs nothing.
func (c *checker) rewrites(command, key string) bool {
	words, _ := shellwords.Parse(command)
	return strings.Contains(command, key) || slices.ContainsFunc(words, func(word string) bool {
		path, err := c.Resolve(word)
		if err != nil {
			path = hookline.Expand(word, os.Getenv)
		}
		script, _ := smallfile.Read(path, 1<<20)
		return slices.Contains(rewriters, filepath.Base(word)) || strings.Contains(string(script), key)
	})
}
