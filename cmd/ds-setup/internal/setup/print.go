package setup

import (
	"fmt"
	"io"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"downshift/pkg/cmdline/console"
)

// PrintDiff shows what Apply would do: a unified diff on out, and remarks on messages.
func (p *Plan) PrintDiff(out, messages io.Writer) {
	style := console.StyleOf(out)
	label := func(path string, text []byte) string {
		if text == nil {
			return "/dev/null"
		}
		return path
	}
	for _, c := range p.changes {
		diff := udiff.Unified(label(c.path, c.before), label(c.path, c.after), withoutSecrets(c.before), withoutSecrets(c.after))
		for line := range strings.Lines(diff) {
			line = strings.TrimSuffix(line, "\n")
			switch {
			case strings.HasPrefix(line, "--- "), strings.HasPrefix(line, "+++ "):
				line = style.Bold(line)
			case strings.HasPrefix(line, "+"):
				line = style.Green(line)
			case strings.HasPrefix(line, "-"):
				line = style.Red(line)
			}
			fmt.Fprintln(out, line)
		}
	}
	p.printWarnings(messages)
	if len(p.changes) == 0 {
		fmt.Fprintln(messages, "Nothing to change.")
	} else {
		fmt.Fprintln(messages, "Dry run: nothing was written.")
	}
}

// PrintSummary says what Apply did.
func (p *Plan) PrintSummary(out, messages io.Writer, backup string) {
	if len(p.changes) == 0 && (p.action == actionInstall || p.action == actionSetting) {
		fmt.Fprintln(out, "Nothing to change.")
	}
	for _, result := range p.results {
		fmt.Fprintln(out, result)
	}
	for _, c := range p.changes {
		verb := "changed"
		if c.before == nil {
			verb = "created"
		} else if c.after == nil {
			verb = "removed"
		}
		fmt.Fprintf(out, "  %s %s\n", verb, c.path)
	}
	if backup != "" {
		fmt.Fprintln(out, "Backup:", backup)
		if p.action != actionUndo {
			fmt.Fprintln(out, "Restart your agent sessions to apply this. ds-setup --undo reverses it.")
		}
	}
	p.printWarnings(messages)
}

func (p *Plan) printWarnings(w io.Writer) {
	for _, warning := range p.warnings {
		fmt.Fprintln(w, console.StyleOf(w).Yellow("Note:"), warning)
	}
}
