// Package doctor has ds-doctor's checks for GitHub Copilot CLI.
package doctor

import "downshift/pkg/install/checkup"

// Client is this client's entry in ds-doctor's table.
type Client struct{}

// Check adds the client's findings.
func (Client) Check(*checkup.Exam) {}
