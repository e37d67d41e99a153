// Package setup registers our tools in OpenCode, as one plugin.
package setup
