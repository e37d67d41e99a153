package script

import (
	"cmp"
	"slices"
	"strings"
)

// xargsValued leaves out --replace, --eof and --max-lines, whose value is optional and so must follow an "=".
var xargsValued = []string{
	"-a", "--arg-file", "-d", "--delimiter", "-E", "-I", "-J", "-L", "-n", "--max-args", "-P", "--max-procs", "-R", "-S",
	"-s", "--max-chars", "--process-slot-var",
}

// xargs follows the commands that xargs starts for the items that it reads.
func (w *walker) xargs(c *Command, sc scope) *Stream {
	w.visitor.Wrapper(c)
	o := LeadingOptions(c.Args, xargsValued...)
	if len(o.Operands) == 0 {
		return nil
	}
	in := c.Input
	if file, ok := o.Value("-a", "--arg-file"); ok && file.Text != "-" {
		in = w.contentOf(file, &sc)
	}
	if delimiter, ok := o.Value("-d", "--delimiter"); ok && in != nil && delimiter.Text != "" {
		separated := *in
		separated.Text = strings.ReplaceAll(in.Text, delimiter.Text, "\n")
		in = &separated
	}
	values := items(in, "{}")
	sc.input = nil
	sc.placeholder = placeholderOf(o, c.Args[:len(c.Args)-len(o.Operands)])
	if sc.placeholder == "" {
		return w.run(slices.Concat(o.Operands, values), &sc)
	}
	w.eachJob(len(values), func(i int) {
		own := sc
		own.item = values[i]
		w.run(o.Operands, &own)
	})
	return nil
}

// eachJob calls follow for each job of a program that runs them all, and succeeds only if they all do.
func (w *walker) eachJob(jobs int, follow func(i int)) {
	allPassed := w.last.either()
	for i := range jobs {
		w.inSubshell(func() { follow(i) })
		allPassed = allPassed.and(w.last.passed)
	}
	w.last = outcome{passed: allPassed, failed: w.last.either()}
}

// placeholderOf returns the text in the command that stands for each item, or "" when the items are appended. The
// flags are the words that o was sorted from.
func placeholderOf(o Options, flags []Word) string {
	for _, flag := range flags {
		if attached, ok := strings.CutPrefix(flag.Text, "-i"); ok && attached != "" {
			return attached
		}
	}
	if placeholder, ok := o.Value("-I", "-J", "-i", "--replace"); ok {
		return cmp.Or(placeholder.Text, "{}")
	}
	return ""
}

// foundFiles follows the commands that find and fd start for each file.
func (w *walker) foundFiles(c *Command, sc *scope) {
	execOptions := []string{"-exec", "-execdir", "-ok", "-okdir"}
	if c.Name == "fd" {
		execOptions = []string{"-x", "--exec", "-X", "--exec-batch"}
	}
	for args := c.Args; len(args) > 0; {
		option := args[0].Text
		args = args[1:]
		if !slices.Contains(execOptions, option) {
			continue
		}
		end := slices.IndexFunc(args, func(arg Word) bool { return arg.Text == ";" || arg.Text == "+" })
		if end < 0 {
			end = len(args)
		}
		own := *sc
		own.placeholder = "{}"
		own.item = unknown("{}", c)
		words := slices.Clip(args[:end])
		if c.Name == "fd" && !strings.Contains(Join(words), "{") {
			words = append(words, own.item)
		}
		w.run(words, &own)
		args = args[end:]
	}
}

// fillPlaceholder puts the current item of xargs or find in place of its placeholder.
func (sc *scope) fillPlaceholder(words []Word) []Word {
	if sc.placeholder == "" {
		return words
	}
	words = slices.Clone(words)
	for i, word := range words {
		before, after, found := strings.Cut(word.Text, sc.placeholder)
		if !found {
			continue
		}
		switch {
		case word.Unknown:
			words[i] = word
		case word.Text == sc.placeholder:
			words[i] = sc.item
		case sc.item.Pattern == "":
			words[i] = Word{Text: before + sc.item.Text + after}
		default:
			pattern := escapeGlob(before) + "*" + escapeGlob(after)
			words[i] = Word{Text: word.Text, Pattern: pattern, Unknown: true, UnknownStart: before == ""}
		}
		words[i].Varies = true
	}
	return words
}
