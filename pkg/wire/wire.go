// Package wire has what the clients' wire formats share: the interface that each implements, the choice of one for a
// payload, and helpers for reading payloads and joining replies. It names no client and imports none.
//
// Start with [Clients.Select].
package wire

import (
	"fmt"
	"slices"
	"strings"

	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
)

// Client is one agent client's wire format. It may also be a [Duplicator] or an [Importer].
type Client interface {
	hook.Wire
	// Name is how users and the log spell the client.
	Name() string
	// Sent reports whether a payload comes from this client.
	Sent(payload rawjson.Object) bool
}

// ModKey is the key under which one of our mods adds to an event what only a mod can see. The rest of the
// event is in the format of the command hooks.
const ModKey = "downshift_mod"

// Picker chooses the format of a payload. It is given nil when there is no payload to go by.
type Picker = func(payload rawjson.Object) hook.Wire

// Clients is a table of clients. The first is the one whose hooks are registered without its name.
type Clients []Client

// Names returns the name of each client.
func (clients Clients) Names() (names []string) {
	for _, c := range clients {
		names = append(names, c.Name())
	}
	return names
}

// Detect returns the format of the client that sent a payload. An unknown client gets one that changes nothing.
func (clients Clients) Detect(payload rawjson.Object) hook.Wire {
	if payload == nil {
		return clients[0]
	}
	// Several clients copy the first one's format and add keys of their own, so the first is tried last.
	for _, c := range slices.Backward(clients) {
		if c.Sent(payload) {
			return c
		}
	}
	return foreign{}
}

// Select returns a Picker that gives the named client, or with no name the one that sent the payload. With an error,
// the Picker still gives a format in which to answer harmlessly.
func (clients Clients) Select(name string) (Picker, error) {
	if name == "" {
		return clients.Detect, nil
	}
	for _, c := range clients {
		if strings.EqualFold(c.Name(), name) {
			return func(rawjson.Object) hook.Wire { return c }, nil
		}
	}
	return clients.Detect, fmt.Errorf("unknown client %q; use one of: %s", name, strings.Join(clients.Names(), ", "))
}
