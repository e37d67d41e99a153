package jsonc

import (
	"github.com/tailscale/hujson"

	"downshift/pkg/jsonc/syntax"
)

// This file keeps released names working. None of our code uses it.

// Deprecated: Use [syntax.DepthLimit].
const DepthLimit = syntax.DepthLimit

// Deprecated: Use [syntax.Error].
type Error = syntax.Error

// Deprecated: Use [syntax.ErrorAt].
func ErrorAt(path string, text []byte, offset int, err error) *Error {
	return syntax.ErrorAt(path, text, offset, err)
}

// Deprecated: Use [syntax.ParseObject].
func ParseObject(path string, text []byte) (hujson.Value, error) {
	return syntax.ParseObject(path, text)
}

// Deprecated: Use [syntax.LowerLiterals].
func LowerLiterals(text []byte) { syntax.LowerLiterals(text) }
