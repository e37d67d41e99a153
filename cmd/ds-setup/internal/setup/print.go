package setup

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"downshift/pkg/cmdline/console"
)

// PrintDiff shows what Apply would do. The summary and the remarks go to messages, so that out is a plain unified diff.
// That diff has our own new files only if full is set.
func (p *Plan) PrintDiff(out, messages io.Writer, full bool) {
	all := slices.Concat(p.changes, p.skipped)
	isFolded := func(c change) bool { return !full && c.before == nil && c.isOwnFile() }
	if len(all) > 0 {
		fmt.Fprintf(messages, "A run would change %s:\n", console.Counted(len(p.changes), "file"))
	}
	for _, c := range p.changes {
		fmt.Fprintf(messages, "  %s %s%s\n", c.verb(), c.path, c.size())
	}
	for _, client := range slices.Sorted(maps.Keys(p.programs)) {
		fmt.Fprintf(messages, "%s would have: %s\n", client, cmp.Or(binaries(p.programs[client]), "no tool"))
	}
	for _, c := range p.skipped {
		if IsReadOnly(c.path) {
			fmt.Fprintf(messages, "%s would be left as it is, because %s is read-only.\n", c.harness, withTarget(c.path))
		}
	}
	if slices.ContainsFunc(all, isFolded) {
		fmt.Fprintln(messages, "The diff leaves out our own new files; --full shows them.")
	}
	for _, c := range all {
		if !isFolded(c) {
			c.printDiff(out)
		}
	}
	p.printWarnings(messages)
	if len(all) == 0 {
		fmt.Fprintln(messages, "Nothing to change.")
	} else {
		fmt.Fprintln(messages, "Dry run: nothing was written.")
	}
}

// verb says what happens to the file. With a "d" added, it says what has happened.
func (c change) verb() string {
	switch {
	case c.before == nil:
		return "create"
	case c.after == nil:
		return "remove"
	}
	return "change"
}

// size describes a new file of ours, and is "" for any other.
func (c change) size() string {
	if c.before != nil || !c.isOwnFile() {
		return ""
	}
	return " (ours, " + console.Counted(bytes.Count(c.after, []byte("\n")), "line") + ")"
}

func (c change) printDiff(out io.Writer) {
	style := console.StyleOf(out)
	label := func(text []byte) string {
		if text == nil {
			return "/dev/null"
		}
		return c.path
	}
	diff := udiff.Unified(label(c.before), label(c.after), withoutSecrets(c.before), withoutSecrets(c.after))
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

// PrintSummary says what Apply did.
func (p *Plan) PrintSummary(out, messages io.Writer, backup string) {
	if len(p.changes)+len(p.skipped) == 0 && (p.action == actionInstall || p.action == actionSetting) {
		fmt.Fprintln(out, "Nothing to change.")
	}
	for _, result := range p.results {
		fmt.Fprintln(out, result)
	}
	for _, c := range p.changes {
		fmt.Fprintf(out, "  %sd %s\n", c.verb(), c.path)
	}
	if backup != "" {
		fmt.Fprintln(out, "Backup:", backup)
		if p.action != actionUndo {
			fmt.Fprintln(out, "Restart your agent sessions to apply this. ds-setup --undo reverses it.")
		}
	}
	p.printWarnings(messages)
	if backup != "" {
		p.printOutlook(out)
	}
	p.printByHand(messages)
}

func (p *Plan) printWarnings(w io.Writer) {
	for _, warning := range p.warnings {
		fmt.Fprintln(w, console.StyleOf(w).Yellow("Note:"), warning)
	}
}
