package routing

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/catalog"
	"downshift/pkg/config/configfile"
)

// PathFloors are the lowest tiers on which a subagent may change files, by a pattern as in .gitignore.
type PathFloors map[string]catalog.Tier

func (f *PathFloors) setting() configfile.Setting {
	return configfile.Setting{Key: "min_tier_by_path", Take: func(n configfile.Node) error {
		if *f == nil {
			*f = PathFloors{}
		}
		return n.Members(func(pattern string, tier configfile.Node) error {
			if _, err := path.Match(pattern, ""); err != nil || strings.Trim(pattern, "/") == "" || strings.ContainsAny(pattern, `{!\`) {
				return tier.Fault(`needs a pattern such as "billing/**" or "*.sql" for its key, without "{", "!" and "\"`)
			}
			if rest, ok := strings.CutPrefix(pattern, "~/"); ok {
				home, _ := os.UserHomeDir()
				pattern = path.Join(filepath.ToSlash(home), rest)
			}
			return floor(func(t catalog.Tier) { (*f)[pattern] = max((*f)[pattern], t) })(tier)
		})
	}}
}

// For returns the highest floor for a file's path, or NoTier. A path is from a project's root, or absolute, and only a
// pattern that is absolute too can match that.
func (f PathFloors) For(file string) (highest catalog.Tier) {
	for pattern, tier := range f {
		if (!filepath.IsAbs(file) || filepath.IsAbs(pattern)) && covers(pattern, file) {
			highest = max(highest, tier)
		}
	}
	return highest
}

// covers reports whether a pattern matches a file or a folder above it. One without an inner slash matches at any depth.
// Letter case does not count, as on most Macs and on Windows.
func covers(pattern, file string) bool {
	pattern = strings.TrimSuffix(strings.ToLower(pattern), "/")
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	names := strings.Split(strings.TrimPrefix(strings.ToLower(filepath.ToSlash(file)), "/"), "/")
	// reached[i] is set if the pattern so far matches the first i names.
	reached := make([]bool, len(names)+1)
	reached[0] = true
	for part := range strings.SplitSeq(strings.TrimPrefix(path.Clean(pattern), "/"), "/") {
		next := make([]bool, len(reached))
		for i := range reached {
			if part == "**" {
				next[i] = reached[i] || i > 0 && next[i-1]
			} else if i > 0 && reached[i-1] {
				next[i], _ = path.Match(part, names[i-1])
			}
		}
		reached = next
	}
	return slices.Contains(reached, true)
}
