// Package setup registers our tools in Claude Code: command hooks in its settings, and a mod for each tool that has one.
package setup
