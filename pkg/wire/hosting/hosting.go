// Package hosting describes the client under which a wrapped command runs.
package hosting

import "downshift/pkg/hook"

// Host is the client that will show this process's output to a model.
type Host struct {
	Harness, Session string
	Window           hook.Window
}
