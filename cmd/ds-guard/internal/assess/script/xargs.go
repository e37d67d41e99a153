package script

import (
	"slices"
	"strings"
)

var xargsValued = []string{
	"-a", "--arg-file", "-d", "--delimiter", "-E", "-I", "-J", "-L", "-n", "--max-args", "-P", "--max-procs", "-s", "-j", "--jobs",
}

// xargs follows the commands that xargs or parallel starts for the items that it reads.
func (w *walker) xargs(c *Command, sc scope) *Stream {
	w.visitor.Wrapper(c)
	o := LeadingOptions(c.Args, xargsValued...)
	words := o.Operands
	values := items(c.Input, "{}")
	if at := slices.IndexFunc(words, func(word Word) bool { return word.Text == ":::" }); at >= 0 {
		words, values = words[:at], words[at+1:]
	}
	if len(words) == 0 {
		return nil
	}
	if c.Name == "parallel" && len(words) == 1 {
		words = split(words[0])
	}
	sc.input = nil
	placeholder := placeholderOf(c.Name, o, words)
	if placeholder == "" {
		return w.run(slices.Concat(words, values), &sc)
	}
	for _, value := range values {
		own := sc
		own.placeholder = placeholder
		own.item = value
		w.run(words, &own)
	}
	return nil
}

// placeholderOf returns the text in the command that stands for each item, or "" when the items are appended.
func placeholderOf(program string, o Options, command []Word) string {
	if placeholder, ok := o.Value("-I", "-J"); ok {
		return placeholder.Text
	}
	if o.Has("-i", "--replace") || program == "parallel" && strings.Contains(Join(command), "{}") {
		return "{}"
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
		if !found || word.Unknown {
			continue
		}
		switch {
		case word.Text == sc.placeholder:
			words[i] = sc.item
		case sc.item.Pattern == "":
			words[i] = Word{Text: before + sc.item.Text + after}
		default:
			pattern := escapeGlob(before) + "*" + escapeGlob(after)
			words[i] = Word{Text: word.Text, Pattern: pattern, Unknown: true, UnknownStart: before == ""}
		}
	}
	return words
}
