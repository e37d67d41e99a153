package billview

import (
	"io"
	"strings"

	"downshift/cmd/ds-stats/internal/words"
	"downshift/pkg/cmdline/console"
)

func markdown(w io.Writer, r *Report, _ console.Style) error {
	v := viewOf(r)
	var page strings.Builder
	paragraph := func(text string) { page.WriteString("\n" + text + "\n") }
	row := func(cells ...string) { page.WriteString("| " + strings.Join(cells, " | ") + " |\n") }

	page.WriteString("## " + v.Title + "\n")
	if v.Empty != "" {
		paragraph(escape(v.Empty))
	} else {
		paragraph("**" + escape(v.Total) + "** " + escape(v.Basis+": "+v.Split+"."))
	}
	if len(v.Causes) > 0 {
		paragraph("### " + causesHeading)
		paragraph(capital(causesMethod) + ".")
		paragraph("| Cause | Cost | Share | What it is |\n|---|--:|--:|---|")
		for _, l := range v.Causes {
			row(l.Name, escape(l.Cost), escape(l.Share), l.Detail)
		}
	}
	if v.Verdict != "" {
		paragraph("### What would have cut it")
		paragraph(escape(capital(v.Verdict) + ". " + adviceMethod))
	}
	if len(v.Steps) > 0 {
		paragraph("| Saving | Share | What to do | What it means |\n|--:|--:|---|---|")
		for _, s := range v.Steps {
			row(escape(s.Saving), escape(s.Share), "`"+s.Command+"`", escape(strings.Join(s.Details, " ")))
		}
	}
	for _, rejection := range v.Rejected {
		paragraph(escape(rejection))
	}
	if v.By != "" {
		paragraph("### By " + v.By)
		paragraph("| " + capital(v.By) + " | Cost | Share | Subagents | Requests |\n|---|--:|--:|--:|--:|")
		for _, l := range v.Rows {
			name := words.Code(console.Plain(l.Name))
			if l.Detail != "" {
				name += " in " + words.Code(console.Plain(l.Detail))
			}
			row(name, escape(l.Cost), escape(l.Share), escape(l.Subagents), l.Requests)
		}
	}
	for _, note := range v.Notes {
		paragraph("> " + escape(note))
	}
	_, err := io.WriteString(w, page.String())
	return err
}

// escape keeps a sentence text. A word that holds more than a sentence of ours would, as a name from a transcript may,
// becomes code. A dollar sign is escaped, because GitHub reads the text between two as a formula.
func escape(sentence string) string {
	parts := strings.Fields(console.Plain(sentence))
	for i, word := range parts {
		inner := strings.Trim(word, "().,:;")
		isFigure := strings.Trim(inner, "0123456789$%<.,-") == ""
		if isFigure {
			parts[i] = strings.NewReplacer("$", `\$`, "<", `\<`).Replace(word)
		} else if strings.ContainsFunc(inner, func(r rune) bool { return !words.IsInWord(r) && r != '\'' }) {
			parts[i] = strings.Replace(word, inner, words.Code(inner), 1)
		}
	}
	return strings.Join(parts, " ")
}
