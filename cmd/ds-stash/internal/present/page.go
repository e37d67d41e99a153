package present

import (
	"bytes"
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"

	"downshift/cmd/ds-stash/internal/store"
)

const (
	// PageLimit is the most bytes in a page of an entry or of the list.
	PageLimit = 9000
	// pageRoom leaves space for the first and last lines of a page.
	pageRoom = PageLimit - 700
	// pieceSize is the size of the parts in which a long line is shown.
	pieceSize = 2000
)

// A piece is a line, or a part of a long one.
type piece struct {
	number, offset int
	text           []byte
	cut            bool
}

// Page returns one page of a range of an entry's lines, with their numbers. Pages are counted from 1.
func Page(e store.Entry, data []byte, lines Range, page int, program string) (string, error) {
	data, err := lines.Of(data)
	if err != nil {
		return "", err
	}
	var shown []piece
	pages, used := 1, 0
	for p := range pieces(data, max(lines.First, 1)) {
		used += p.size()
		if used > pageRoom {
			pages++
			used = p.size()
		}
		if pages == page {
			shown = append(shown, p)
		}
	}
	if page > pages {
		return "", fmt.Errorf("there is no page %d; the last is %d", page, pages)
	}
	if len(shown) == 0 {
		return e.Handle + " is empty.\n", nil
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s, lines %d-%d of %d:\n", e.Handle, shown[0].number, shown[len(shown)-1].number, e.Lines)
	for _, p := range shown {
		fmt.Fprintf(&out, "%d: %s%s", p.number, partOf(p.offset), printable(string(p.text)))
		if p.cut {
			out.WriteString("…")
		}
		out.WriteByte('\n')
	}
	if page < pages {
		next := shortEnough(program) + " get " + e.Handle
		if lines != (Range{}) {
			next += " --lines " + lines.String()
		}
		fmt.Fprintf(&out, "Page %d of %d. More: %s --page %d\n", page, pages, next, page+1)
	}
	return out.String(), nil
}

// size is a bound on what a piece takes of a page.
func (p piece) size() int {
	size := len(p.text) + len(": \n")
	for n := p.number; n > 0; n /= 10 {
		size++
	}
	if p.cut || p.offset > 0 {
		size += len("[byte 1234567890] ……")
	}
	return size
}

// pieces yields the lines of data, the first of which has the given number. A long line comes in several pieces.
func pieces(data []byte, number int) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		for line := range bytes.Lines(data) {
			line = bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
			for from := 0; ; {
				to := min(from+pieceSize, len(line))
				for to < len(line) && to > from+pieceSize-utf8.UTFMax && !utf8.RuneStart(line[to]) {
					to--
				}
				cut := to < len(line)
				if !yield(piece{number, from, line[from:to], cut}) {
					return
				}
				if !cut {
					break
				}
				from = to
			}
			number++
		}
	}
}
