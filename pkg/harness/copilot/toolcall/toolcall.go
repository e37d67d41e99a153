// Package toolcall adds to package copilot what only the tools that act on tool calls need.
package toolcall

import (
	"downshift/pkg/harness/copilot"
	"downshift/pkg/wire/hosting"
)

// Client is the whole wire format.
type Client struct{ copilot.Client }

// Hosting is always false, because no command is wrapped in this client.
func (Client) Hosting() (hosting.Host, bool) { return hosting.Host{}, false }

// Governs reports whether a file holds the client's permissions or hooks, and under which keys.
func (Client) Governs(string) (keys []string, ok bool) { return nil, false }
