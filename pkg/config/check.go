package config

import (
	"slices"

	"github.com/xrash/smetrics"

	"downshift/pkg/config/configfile"
	"downshift/pkg/config/models"
	"downshift/pkg/config/routing"
)

// A section is the top-level keys that one tool reads.
type section struct{ inConfig, inPolicy []configfile.Setting }

// sections has a row for each tool. A tool's settings are in a file of their own, with the function that loads them.
func sections() []section {
	all := []section{
		{new(routing.Defaults()).Keys(), new(routing.Floors).Keys()},
		{compactSettings(new(true), new([]string)), execSettings(new(bool))},
		{new(defaultRedact()).settings(), new(Redact).policySettings()},
		{new(defaultStash()).settings(), nil},
		{new(defaultGuard()).settings(), new(Guard).policySettings()},
		{new(defaultCache()).settings(), nil},
		{new(Log).settings(), nil},
	}
	for _, client := range routing.ClientsWithModels() {
		all = append(all, section{inConfig: []configfile.Setting{new(models.Named).Setting(client)}})
	}
	return all
}

// Settings returns the top-level keys of every tool in config.json. They fill new variables, which hold the defaults.
func Settings() (known []configfile.Setting) {
	for _, s := range sections() {
		known = append(known, s.inConfig...)
	}
	return known
}

// PolicySettings returns the top-level keys of every tool in policy.json.
func PolicySettings() (known []configfile.Setting) {
	for _, s := range sections() {
		known = append(known, s.inPolicy...)
	}
	// The version is allowed, and read by no tool.
	return append(known, configfile.Setting{Key: "version", Take: func(configfile.Node) error { return nil }})
}

// UnknownKey is a key that no tool of this release reads.
type UnknownKey struct {
	Where error // names the file, the line and the key
	Key   string
	// Like is a known key that differs by a slip of the hand, or "".
	Like string
}

// check decodes the known settings from a file, and describes its other keys.
func check(f configfile.File, known []configfile.Setting) (keys []UnknownKey, err error) {
	var unknown []configfile.Unknown
	err = f.Walk(known, &unknown)
	for _, u := range unknown {
		keys = append(keys, UnknownKey{Where: u.Where, Key: u.Key, Like: Nearest(u.Key, u.Known)})
	}
	return keys, err
}

// Nearest returns the known key that differs from key by a slip of the hand, or "".
func Nearest(key string, known []configfile.Setting) (like string) {
	best := min(3, (len(key)+1)/2) // a slip changes at most two letters, and less than half of the key
	typed := configfile.FoldKey(key[:min(len(key), 64)])
	for _, s := range known {
		folded := configfile.FoldKey(s.Key)
		distance := smetrics.WagnerFischer(typed, folded, 1, 1, 1)
		if distance == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(typed))), slices.Sorted(slices.Values([]byte(folded)))) {
			distance = 1 // two letters have changed places
		}
		if distance < best {
			like, best = s.Key, distance
		}
	}
	return like
}

// Check decodes every tool's settings. It returns each key that no tool of this release knows, and
// the first value that cannot be read.
func (c Config) Check() (unknown []UnknownKey, err error) {
	return check(c.File, append(Settings(), configfile.Setting{Key: "projects", Take: projects}))
}

// Check decodes all that a policy can set. Its results are those of [Config.Check].
func (p Policy) Check() (unknown []UnknownKey, err error) {
	return check(p.File, PolicySettings())
}

// Ignored describes the unknown keys in config.json and in the policy for dir, which may be misspelt settings.
func Ignored(dir string) []string {
	c, _ := Load()
	p, _ := FindPolicy(dir)
	inConfig, _ := c.Check()
	inPolicy, _ := p.Check()
	var texts []string
	for _, key := range slices.Concat(inConfig, inPolicy) {
		texts = append(texts, key.Where.Error())
	}
	return texts
}
