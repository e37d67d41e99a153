package script

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/lazy"
)

var parallelValued = strings.Fields(`-a --arg-file -C --colsep -d --delimiter -E -I -j --jobs -P --max-procs -L -n --max-args
	-N --max-replace-args -s --max-chars -S --sshlogin --sshloginfile --slf --results --res --joblog --jl --tmpdir --tempdir
	--workdir --wd --timeout --delay --retries --halt --halt-on-error --load --memfree --memsuspend --nice --env --header
	--tagstring --tag-string --block --block-size --recstart --recend --basefile --bf --return --transferfile --tf --trc
	--trim --termseq --term-seq --limit --profile -J --ssh --sshdelay --id --semaphorename --rpl --filter --process-slot-var`)

// replacement matches parallel's {}, {.}, {/}, {//} and {/.}, each also with the number of a list.
var replacement = lazy.Regexp(`\{(\d*)(\.|/|//|/\.)?\}`)

func startsList(word Word) bool { return strings.HasPrefix(word.Text, ":::") }

// parallel follows the shell lines that GNU parallel makes of its command and each combination of its items.
func (w *walker) parallel(c *Command, sc scope) {
	w.visitor.Wrapper(c)
	o := LeadingOptions(c.Args, parallelValued...)
	if o.Has("--dry-run", "--dryrun") {
		return
	}
	command, lists := w.parallelLists(c, o)
	template := Join(command)
	// A script that is given to a shell is meant to be one word, whether or not -q was remembered.
	if o.Has("-q", "--quote") || len(command) > 1 && slices.Contains(shells, command[0].Text) {
		template = quotedLine(command)
	}
	if own, ok := o.Value("-I", "--replace"); ok && own.Text != "" {
		template = strings.ReplaceAll(template, own.Text, "{}")
	}
	if dir, ok := o.Value("--workdir", "--wd"); ok {
		sc.dir = sc.path(dir)
	}
	sc.input = nil
	sc.placeholder = "{}"
	jobs := combinations(lists)
	w.eachJob(len(jobs), func(i int) {
		own := sc
		own.arguments = jobs[i]
		own.item = jobs[i][0]
		line := withItems(template, jobs[i])
		if len(command) == 0 {
			line = `eval "$@"`
		}
		w.shell(line, &own)
	})
}

// parallelLists splits parallel's operands into its command and its lists of items.
func (w *walker) parallelLists(c *Command, o Options) (command []Word, lists [][]Word) {
	fromFiles := func(files []Word) {
		for _, file := range files {
			lists = append(lists, lines(w.contentOf(file, &c.scope)))
		}
	}
	fromFiles(o.Values("-a", "--arg-file"))
	untilList := func(words []Word) []Word {
		if end := slices.IndexFunc(words, startsList); end >= 0 {
			return words[:end]
		}
		return words
	}
	command = untilList(o.Operands)
	for rest := o.After(len(command)); len(rest) > 0; {
		values := untilList(rest[1:])
		if strings.HasPrefix(rest[0].Text, "::::") {
			fromFiles(values)
		} else if len(values) > 0 {
			lists = append(lists, values)
		}
		rest = rest[1+len(values):]
	}
	if len(lists) == 0 {
		lists = append(lists, lines(c.Input))
	}
	return command, lists
}

// lines is like items, for a program that takes a whole line for an item.
func lines(in *Stream) []Word {
	words := items(in, "{}")
	if len(words) == 0 || words[0].Unknown {
		return words
	}
	words = nil
	for line := range strings.SplitSeq(strings.TrimSpace(in.Text), "\n") {
		if strings.ContainsAny(line, "*?") {
			words = append(words, split(Word{Text: line})...)
		} else {
			words = append(words, Word{Text: line})
		}
	}
	return words
}

// combinations returns each way to take one item from every list. A list that makes too many counts as one unknown item.
func combinations(lists [][]Word) [][]Word {
	jobs := [][]Word{nil}
	for _, values := range lists {
		if len(jobs)*len(values) > maxAlternatives {
			values = []Word{unknown("{}", nil)}
		}
		var longer [][]Word
		for _, job := range jobs {
			for _, value := range values {
				longer = append(longer, append(slices.Clip(job), value))
			}
		}
		jobs = longer
	}
	return jobs
}

// withItems returns the line of one job, which gets its items as the shell's arguments.
func withItems(template string, job []Word) string {
	if !replacement().MatchString(template) {
		return template + ` "$@"`
	}
	return replacement().ReplaceAllStringFunc(template, func(found string) string {
		match := replacement().FindStringSubmatch(found)
		n, _ := strconv.Atoi(match[1])
		item := job[min(max(n, 1), len(job))-1]
		if item.Pattern == "" && (n > 0 || len(job) == 1) {
			return quotedLine([]Word{{Text: partOfPath(item.Text, match[2])}})
		}
		switch {
		case match[2] != "":
			return `"${item}"`
		case n > 0:
			return `"${` + match[1] + `}"`
		}
		return `"$@"`
	})
}

// partOfPath returns the part of a path that a replacement such as {/.} stands for.
func partOfPath(file, part string) string {
	if part == "//" {
		return path.Dir(file)
	}
	if strings.HasPrefix(part, "/") {
		file = path.Base(file)
	}
	if strings.HasSuffix(part, ".") {
		file = strings.TrimSuffix(file, path.Ext(file))
	}
	return file
}

var needsNoQuotes = lazy.Regexp(`^[\w./{}-]+$`)

// quotedLine returns a shell line that has the words as they are.
func quotedLine(words []Word) string {
	var texts []string
	for _, word := range words {
		if needsNoQuotes().MatchString(word.Text) {
			texts = append(texts, word.Text)
		} else {
			texts = append(texts, "'"+strings.ReplaceAll(word.Text, "'", `'\''`)+"'")
		}
	}
	return strings.Join(texts, " ")
}
