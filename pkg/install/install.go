// Package install is the agent clients that ds-setup can register our tools in. It writes nothing.
//
// Ask one of [Harnesses] for its files. Each says which part of a file should be ours, and its format merges that part
// into whatever else the file holds. Those types are in package hookfile, and each client's part is in the setup
// package of its folder under pkg/harness.
package install

import (
	"downshift/pkg/install/hookfile"
	"downshift/pkg/tools"
)

// Harness is one agent client.
type Harness interface {
	// Name is how users spell the client.
	Name() string
	// Present reports whether the client seems to be installed.
	Present() bool
	// Tools lists the tools that can work in the client.
	Tools() []tools.Tool
	// Formats lists the formats of its files, other than Whole.
	Formats() []hookfile.Format
	// Files lists every file in which we may have a part, each with the part that programs call for.
	// The files are the project's in that directory, or with no project the user's.
	Files(project string, programs tools.Programs) ([]hookfile.File, error)
}

// Adviser is a Harness that leaves a step to the user.
type Adviser interface {
	// Advice is shown after a run that has changed the client's files, and with no programs after an uninstall.
	Advice(tools.Programs) []string
}

// CacheSetter is a Harness that has a setting for the lifetime of its prompt cache.
type CacheSetter interface {
	// CacheTTL returns the setting for a lifetime, "5m" or "1h", and the one of Files that takes it.
	CacheTTL(project, ttl string) (hookfile.File, hookfile.Setting, error)
	// CacheTTLWarnings says what would keep a client that starts in dir from using the lifetime in the file at path.
	CacheTTLWarnings(dir, path, ttl string) []string
}

// FormatNamed returns the format with a name from the journal, or nil.
func FormatNamed(name string) hookfile.Format {
	formats := []hookfile.Format{hookfile.Whole{}}
	for _, h := range Harnesses() {
		formats = append(formats, h.Formats()...)
	}
	for _, f := range formats {
		if f.Name() == name {
			return f
		}
	}
	return nil
}
