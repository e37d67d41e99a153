package summary

import (
	"bytes"
	"fmt"
	"slices"
)

const maxHeadings = 5000

type heading struct {
	spot
	level int
}

// markdownView outlines a text with headings. It asks for two levels and a blank
// line before each heading, as comments in scripts and logs also start with "#".
func markdownView(src *source) (view, bool) {
	var found []heading
	var fenced, nested bool
	afterBlank := true
	for l := range src.lines {
		if hasPrefix(l.text, "```") {
			fenced = !fenced
		} else if !fenced && afterBlank && hasPrefix(l.text, "#") && len(found) < maxHeadings {
			if level := len(l.text) - len(bytes.TrimLeft(l.text, "#")); level <= 6 && hasPrefix(l.text[level:], " ") {
				found = append(found, heading{l.spot, level})
				nested = nested || level > 1
			}
		}
		afterBlank = len(l.text) == 0
	}
	if len(found) < 4 || !nested {
		return view{}, false
	}
	s := outline(found, func(h heading) entry { return src.entry(h.spot, 100) })
	return view{shape: "Markdown", sections: []section{s}, ends: 3}, true
}

// outline lists the highest headings first.
func outline(found []heading, show func(heading) entry) section {
	slices.SortStableFunc(found, func(a, b heading) int { return a.level - b.level })
	s := section{title: "Headings", weight: 8, total: len(found), byLine: true}
	for _, h := range found[:min(len(found), 2*maxEntries)] {
		s.entries = append(s.entries, show(h))
	}
	return s
}

// htmlView gives a page's title, headings and first paragraphs without their markup.
func htmlView(src *source) (view, bool) {
	if !isHTML(src) {
		return view{}, false
	}
	show := func(h heading) entry {
		element := src.data[h.at:]
		text := fmt.Sprintf("  line %d %s> %s", h.line, element[:tagLength(element)], clip(elementText(element), wide))
		return entry{spot: h.spot, text: text, noted: true}
	}
	var found []heading
	paragraphs := section{title: "Paragraphs", weight: 3, byLine: true}
	p := spot{1, src.start}
	for i, c := range src.data[:min(len(src.data), maxBytes)] {
		if c == '\n' {
			p.line++
		}
		if c != '<' || len(found) == maxHeadings {
			continue
		}
		p.at = i
		switch tag := src.data[i : i+tagLength(src.data[i:])]; string(tag) {
		case "<title":
			found = append(found, heading{p, 0})
		case "<h1", "<h2", "<h3", "<h4":
			found = append(found, heading{p, int(tag[2] - '0')})
		case "<p":
			paragraphs.total++
			if paragraphs.total <= maxEntries && len(elementText(src.data[i:])) > 20 {
				paragraphs.entries = append(paragraphs.entries, show(heading{spot: p}))
			}
		}
	}
	return view{shape: "HTML", sections: []section{outline(found, show), paragraphs}, ends: 1, records: true}, true
}

// htmlTags, near the start of a text that begins with a tag, tell HTML from XML.
var htmlTags = []string{"<!doctype html", "<html", "<div", "<p>"}

func isHTML(src *source) bool {
	start := bytes.ToLower(bytes.TrimSpace(src.data[src.start:min(len(src.data), 1000)]))
	return hasPrefix(start, "<") && slices.ContainsFunc(htmlTags, func(tag string) bool { return bytes.Contains(start, []byte(tag)) })
}

// tagLength measures the "<" that b starts with and the name after it.
func tagLength(b []byte) int {
	n := 1
	for n < len(b) && (isLetter(b[n]) || isDigit(b[n])) {
		n++
	}
	return n
}

// elementText returns the words of the element that b starts with.
func elementText(b []byte) []byte {
	closing := "</" + string(b[1:tagLength(b)]) + ">"
	b, _, _ = bytes.Cut(upTo(b, 2*longLine), []byte(closing))
	var text []byte
	for len(b) > 0 {
		var words []byte
		_, b, _ = bytes.Cut(b, []byte{'>'})
		words, b, _ = bytes.Cut(b, []byte{'<'})
		text = append(text, words...)
	}
	return bytes.Join(bytes.Fields(text), []byte{' '})
}
