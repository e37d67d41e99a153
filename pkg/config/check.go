package config

import (
	"slices"

	"github.com/xrash/smetrics"
)

// A section is the top-level keys that one tool reads.
type section struct{ inConfig, inPolicy []setting }

// sections has a row for each tool. A tool's settings are in a file of their own, with the function that loads them.
func sections() []section {
	return []section{
		{new(Route).settings(), new(Floors).settings()},
		{new(Redact).settings(), new(Redact).policySettings()},
		{new(Stash).settings(), nil},
		{new(Guard).settings(), new(Guard).policySettings()},
		{execSettings(new(bool)), execSettings(new(bool))},
	}
}

// UnknownKey is a key that no tool of this release reads.
type UnknownKey struct {
	Where error // names the file, the line and the key
	Key   string
	// Like is a known key that differs by a slip of the hand, or "".
	Like string
}

func (n node) unknownKey(key string, known []setting) UnknownKey {
	u := UnknownKey{Where: n.fault("is not a known setting"), Key: key}
	best := min(3, (len(key)+1)/2) // a slip changes at most two letters, and less than half of the key
	typed := foldKey(key[:min(len(key), 64)])
	for _, s := range known {
		if distance := smetrics.WagnerFischer(typed, foldKey(s.key), 1, 1, 1); distance < best {
			u.Like, best = s.key, distance
		}
	}
	return u
}

// Check decodes every tool's settings. It returns each key that no tool of this release knows, and
// the first value that cannot be read.
func (c Config) Check() (unknown []UnknownKey, err error) {
	var known []setting
	for _, s := range sections() {
		known = append(known, s.inConfig...)
	}
	err = c.walk(known, &unknown)
	return unknown, err
}

// Check decodes all that a policy can set. Its results are those of [Config.Check].
func (p Policy) Check() (unknown []UnknownKey, err error) {
	var known []setting
	for _, s := range sections() {
		known = append(known, s.inPolicy...)
	}
	known = append(known, setting{"version", func(node) error { return nil }}) // allowed, and read by no tool
	err = p.walk(known, &unknown)
	return unknown, err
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
