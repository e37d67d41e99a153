// Package present writes what ds-stash tells an agent: a [Summary], a page of an entry, the hits of a search, a list.
// Each is bounded, and says how to get what it leaves out.
package present

import (
	"fmt"
	"strings"

	"downshift/cmd/ds-stash/internal/store"
)

const (
	// Marker starts a summary, and nothing else that ds-stash prints.
	Marker = "[ds-stash] "
	// Limit is the most bytes in a summary or in the answer to a search.
	Limit = 4096
	// Budget is the room for a summary's body.
	Budget = Limit - 420
)

// Summary returns what stands in for a stored text: its handle, body, and how to get more by running program.
func Summary(e store.Entry, body string, program string) string {
	head := Marker + "Stored whole as " + e.Handle
	if e.Supersedes != "" {
		head += " (newer than " + e.Supersedes + ", from the same command)"
	}
	head += ". Summary:\n"
	const advice = "More: %[1]s search %[2]s WORDS\nOr: %[1]s get %[2]s --lines A-B (--raw for exact bytes to pipe)\n"
	tail := fmt.Sprintf(advice, shortEnough(program), e.Handle)
	if body != "" && !strings.HasSuffix(body, "\n") {
		body += "\n"
	}
	// A body within Budget is too long only if the path to the program is very long.
	if room := Limit - len(head) - len(tail); len(body) > room {
		const cut = "…\n"
		body = body[:room-len(cut)]
		if end := strings.LastIndexByte(body, '\n'); end >= 0 {
			body = body[:end+1]
		}
		body = strings.ToValidUTF8(body, "") + cut
	}
	return head + body + tail
}

// Advice returns the end of a Summary, which says how to get more.
func Advice(summary string) string { return summary[strings.LastIndex(summary, "\nMore: ")+1:] }

// shortEnough returns program, unless its path would crowd out an answer.
func shortEnough(program string) string {
	if len(program) > 400 {
		return "ds-stash"
	}
	return program
}
