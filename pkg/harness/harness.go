// Package harness is the agent clients that we support, with every part of their wire formats. It holds no policy.
//
// Each client has a folder here and a row in clients.txt. [Select] returns the function that a hook.Runner needs. A
// binary that needs less than this, as ds-route does, has a table of its own that is made from the same file.
package harness

import (
	"downshift/pkg/wire"
	"downshift/pkg/wire/hosting"
)

// Harness is one agent client.
type Harness interface {
	wire.Client
	// Hosting reports whether this process runs in the client's shell tool, by its environment.
	Hosting() (hosting.Host, bool)
	// Governs reports whether a file holds the client's permissions or hooks, and under which top-level keys. With no
	// keys, the whole file does.
	Governs(path string) (keys []string, ok bool)
}

// Clients returns [All] as a table from which a hook picks its format.
func Clients() (clients wire.Clients) {
	for _, h := range All() {
		clients = append(clients, h)
	}
	return clients
}

// Select returns a function that picks a payload's format: that of the named harness, or with no name that of the
// one which sent it. With an error, the function still gives a format in which to answer harmlessly.
func Select(name string) (wire.Picker, error) { return Clients().Select(name) }

// FindHost returns the client in whose shell tool this process runs. The zero Host is a person or a CI job.
func FindHost() hosting.Host {
	for _, h := range All() {
		if host, ok := h.Hosting(); ok {
			return host
		}
	}
	return hosting.Host{}
}

// Governs reports whether a file holds some client's permissions or hooks, and under which top-level keys. With no
// keys, the whole file does.
func Governs(path string) (keys []string, ok bool) {
	for _, h := range All() {
		if keys, ok := h.Governs(path); ok {
			return keys, true
		}
	}
	return nil, false
}
