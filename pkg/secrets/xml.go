package secrets

import (
	"strings"

	"downshift/pkg/secrets/internal/chance"
	"downshift/pkg/secrets/internal/chars"
	"downshift/pkg/secrets/internal/naming"
)

// afterTag reads <name>value</name>, whose value or closing tag may be on a later line. The > is at text[i].
func (s *scanner) afterTag(i int) {
	if n := openingTag(s.text, i, s.previous); n.Strength != naming.Unnamed {
		s.element(n, chars.Space.End(s.text, i+1))
	}
}

// afterTagAbove reads the line after one that ends in an opening tag.
func (s *scanner) afterTagAbove() {
	end := chars.Space.Start(s.previous, len(s.previous)) - 1
	if chars.ByteAt(s.previous, end) != '>' {
		return
	}
	n := openingTag(s.previous, end, "")
	if n.Strength == naming.Unnamed {
		return
	}
	at := chars.Space.End(s.text, 0)
	if afterNumber := chars.Digit.End(s.text, at); chars.Space.At(s.text, afterNumber) && chars.Space.End(s.text, afterNumber) < len(s.text) {
		at = chars.Space.End(s.text, afterNumber) // the number of the line
	}
	s.element(n, at)
}

// element claims the content of the element n, which starts at text[at], if it is a secret.
func (s *scanner) element(n naming.Name, at int) {
	const dataOpen, dataClose = "<![CDATA[", "]]>"
	text := s.text
	if strings.HasPrefix(text[at:], dataOpen) {
		at += len(dataOpen)
		v, _, closed := strings.Cut(text[at:min(len(text), at+maxToken)], dataClose)
		if closed && !chars.Quote.In(v) && s.isSecret(n, v, false) {
			s.claim(at, at+len(v), Secret)
		}
		return
	}
	end := at
	for end < len(text) && !chars.OneOf(text[end], "<>\" \t\r") {
		end++
	}
	v, rest := text[at:end], text[chars.Space.End(text, end):]
	// Without a closing tag this may be code, such as List<Token> tokens2.
	unclosed := rest == "" && v != "" && !isExpression(v, ' ', n) && !chars.OneOf(v[len(v)-1], `;,\`)
	if (unclosed || strings.HasPrefix(rest, "</")) && s.isSecret(n, v, unclosed && chance.Randomness(v) < 0) {
		s.claim(at, end, Secret)
	}
}

// openingTag returns the name of the element whose opening tag ends at text[i]. A <value> or a <string> takes its name
// from the element before it, as in a property list, and that may be in the line above.
func openingTag(text string, i int, above string) naming.Name {
	if chars.Quote.At(text, i-1) { // the tag has attributes
		lead := chars.Before(text, i, 2*naming.MaxLength)
		open := strings.LastIndexByte(lead, '<')
		if open < 0 {
			return naming.Name{}
		}
		i -= len(lead) - (chars.Word|chars.Colon).End(lead, open+1)
	}
	if !chars.Alnum.At(text, i-1) {
		return naming.Name{}
	}
	n := naming.EndingAt(text, i)
	open := i - len(n.Text) - 1
	if !chars.OneOf(chars.ByteAt(text, open), "<:") {
		return naming.Name{}
	}
	if n.Text != "value" && n.Text != "string" {
		return n
	}
	lead := chars.Before(text, open, 2*naming.MaxLength)
	if !chars.Letter.In(lead) {
		lead = chars.Before(above, len(above), 2*naming.MaxLength)
	}
	lead = strings.TrimRight(lead, " \t\r")
	if !strings.HasSuffix(lead, "</key>") && !strings.HasSuffix(lead, "</name>") {
		return naming.Name{}
	}
	return naming.EndingAt(lead, strings.LastIndexByte(lead, '<'))
}
