package guard

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/paths"
	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/worktree"
	"downshift/pkg/hook"
	"downshift/pkg/smallfile"
)

// scope is what the user's "yes" to a call covers for the rest of the session.
type scope struct {
	// same identifies this very call with what it puts at stake. It is "" if a repeat may harm something else.
	same string
	// hookFiles are the hook scripts and lists of hooks that the call changes, if that is all it is reviewed for.
	hookFiles []string
	// edited are those of them whose new text the user is shown. Further changes of these are covered.
	edited []string
}

// repeatable has the starts of the rules' codes for which the same command harms the same things again. A release or a
// deployment is not among them, because each one sends out something new.
var repeatable = []string{
	"files.unsaved", "files.overwrite", "files.outside", "files.guarded", "files.permissions", "git.", "edit.", "user",
	"docker.", "database.", "kubernetes.", "system.", "task.destructive", "http.", "cloud.",
}

// isApproved reports whether an earlier "yes" covers the call.
func (c *call) isApproved() bool {
	if c.scope.same != "" && c.memory.Approved(c.scope.same, "") {
		return true
	}
	unapproved := func(file string) bool { return !c.memory.Approved(file, file) }
	return c.scope.hookFiles != nil && !slices.ContainsFunc(c.scope.hookFiles, unapproved)
}

// noteQuestion remembers a question, and makes it say what a "yes" covers beyond the call.
func (c *call) noteQuestion(q *hook.Objection) {
	subjects := slices.Clone(c.scope.edited)
	if c.scope.same != "" {
		subjects = append(subjects, c.scope.same)
	}
	if c.memory.NoteQuestion(subjects) && len(c.scope.edited) > 0 {
		q.Reason += " A yes also covers further changes of the hooks in this file, for this session."
	}
}

// findScope works out the scope of a call that is under review.
func (c *call) findScope() scope {
	s := scope{same: c.sameCall()}
	if c.event.Shell == nil {
		s.hookFiles = c.editedHookFiles()
		s.edited = s.hookFiles
		return s
	}
	if !c.onlyFor("files.guarded") {
		return s
	}
	for _, file := range c.guarded {
		file = paths.Physical(file)
		written := slices.Contains(c.line.Written, file)
		changed := written || slices.Contains(c.line.MadeExecutable, file)
		if !changed || !isHookScript(file) {
			return scope{same: s.same}
		}
		s.hookFiles = append(s.hookFiles, file)
		if written {
			s.edited = append(s.edited, file)
		}
	}
	return s
}

// sameCall returns the text for [scope.same].
func (c *call) sameCall() string {
	files := c.memory.Stakes()
	stakes := files
	inProduction := slices.ContainsFunc(c.assessment.Facts, func(fact string) bool { return strings.Contains(fact, "production") })
	if inProduction || c.line.HasUnknownWord {
		return ""
	}
	// The same line may put another text into a guarded file, if it takes that from elsewhere.
	for _, file := range c.guarded {
		file = paths.Physical(file)
		texts := c.line.TextsOf(file)
		if texts == nil && slices.Contains(c.line.Written, file) {
			return ""
		}
		stakes += fmt.Sprintf("%q", texts)
	}
	dependsOnRefs := false
	for _, f := range c.assessment.Findings {
		listed := slices.ContainsFunc(repeatable, func(start string) bool { return strings.HasPrefix(f.Rule, start) })
		// A discard that names no file is one in a place that could not be looked at.
		unseen := strings.Contains(f.Rule, "unknown") || f.Rule == "git.discard" && files == ""
		if !listed || unseen {
			return ""
		}
		losesFiles := f.Rule == "git.discard" || f.Rule == "git.clean"
		dependsOnRefs = dependsOnRefs || strings.HasPrefix(f.Rule, "git.") && !losesFiles
	}
	if dependsOnRefs {
		refs, ok := c.refs()
		if !ok {
			return ""
		}
		stakes += refs
	}
	return fmt.Sprintf("%q %q", caseOf(c.event, c.assessment), stakes)
}

// refs lists the commits of the branches and the stash that the line's git commands act on, if those can be known.
func (c *call) refs() (string, bool) {
	tree, ok := worktree.Find(c.event.Dir)
	if !ok || c.line.RunsGitElsewhere {
		return "", false
	}
	ctx, cancel := context.WithTimeout(context.Background(), memoryPatience)
	defer cancel()
	refs, err := tree.Refs(ctx)
	return refs, err == nil
}

// onlyFor reports whether every finding is of one rule.
func (c *call) onlyFor(rule string) bool {
	return !slices.ContainsFunc(c.assessment.Findings, func(f report.Finding) bool { return f.Rule != rule })
}

// editedHookFiles returns the files of an edit, or nil if it is reviewed for more than a change of hooks.
func (c *call) editedHookFiles() []string {
	if !c.onlyFor("edit.own-settings") {
		return nil
	}
	var files []string
	for _, change := range c.event.Changes() {
		if _, ok := governs(change.Path); !ok {
			continue
		}
		file := paths.Physical(change.Path)
		if !isHookScript(file) && !changesOnlyHooks(change) {
			return nil
		}
		files = append(files, file)
	}
	return files
}

// isHookScript reports whether a guarded file is a program that a hook runs, and holds no settings.
func isHookScript(file string) bool {
	inHooks := strings.Contains(filepath.ToSlash(file), "/hooks/") && !strings.Contains(filepath.ToSlash(file), "/ds-")
	return inHooks && !isOurState(file) && !paths.Named(file, "*.json", "*.jsonc", "*.toml", "*.yaml", "*.yml")
}

// changesOnlyHooks reports whether an edit of a JSON file leaves alone all but its hooks, and among those leaves ours.
func changesOnlyHooks(change hook.FileChange) bool {
	before, err := smallfile.Read(change.Path, 1<<20)
	if smallfile.Missing(err) {
		before = nil
	} else if err != nil {
		return false
	}
	after, err := change.Apply(string(before))
	if err != nil {
		return false
	}
	was, wasValid := withoutOthersHooks(string(before))
	is, isValid := withoutOthersHooks(after)
	return wasValid && isValid && reflect.DeepEqual(was, is)
}

// withoutOthersHooks returns a settings file's values by key. Of the hooks, it has only the groups that run our tools.
func withoutOthersHooks(text string) (values map[string][]string, valid bool) {
	var top map[string]json.RawMessage
	var settings struct {
		Hooks map[string][]json.RawMessage `json:"hooks"`
	}
	if text != "" && (json.Unmarshal([]byte(text), &top) != nil || json.Unmarshal([]byte(text), &settings) != nil) {
		return nil, false
	}
	values = map[string][]string{}
	add := func(key string, value json.RawMessage) {
		compact, _ := json.Marshal(value) // The value was parsed, so it is valid.
		values[key] = append(values[key], string(compact))
	}
	delete(top, "hooks")
	for key, value := range top {
		add(key, value)
	}
	for event, groups := range settings.Hooks {
		for _, group := range groups {
			if strings.Contains(string(group), "ds-") {
				add("hooks."+event, group)
			}
		}
	}
	return values, true
}
