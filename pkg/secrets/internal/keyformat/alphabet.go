package keyformat

import "strings"

// An Alphabet is the characters that a part of a key may have.
type Alphabet string

const (
	digit  Alphabet = "0123456789"
	lower  Alphabet = "abcdefghijklmnopqrstuvwxyz"
	upper  Alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	dash   Alphabet = "-_"
	equals Alphabet = "="

	hex    = digit + "abcdefABCDEF"
	alnum  = digit + lower + upper
	word   = alnum + dash
	dotted = word + ".~"
	base64 = alnum + "+/" + equals
)

// End returns where the run of the alphabet that starts at s[i] ends.
func (a Alphabet) End(s string, i int) int { return len(s) - len(strings.TrimLeft(s[i:], string(a))) }

// Start returns where the run of the alphabet that ends before s[i] starts.
func (a Alphabet) Start(s string, i int) int { return len(strings.TrimRight(s[:i], string(a))) }
