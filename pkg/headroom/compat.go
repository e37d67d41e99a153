// Package headroom does nothing. It is here so that a program which imports it still builds.
//
// Deprecated: Remove the import.
package headroom
