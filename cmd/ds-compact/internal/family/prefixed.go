package family

import "strings"

// taskReader reads the lines of one task of a task runner: first those that only say what starts, then its output.
type taskReader struct {
	lane      Lane
	output    Reader
	announced bool // the task's first line was seen
	cached    bool // Turborepo replays the task, which it does only for one that passed

	// opening holds the lines that give the task's folder and command. They stay if the task prints anything.
	opening     span
	started     bool // the opening is over
	wantCommand bool // the previous line is one that the echo of a command follows
}

func (r *taskReader) read(p prefixed, held Held) Verdict {
	if !r.started {
		if v, ok := r.readOpening(p, held); ok {
			return v
		}
		r.started = true
	}
	v := r.output.Read(p.text, held)
	if v != Drop && v != Tentative {
		r.opening.settle(held, Keep)
	}
	return v
}

// readOpening reads the lines that come before any output of the task's own.
func (r *taskReader) readOpening(p prefixed, held Held) (Verdict, bool) {
	wantCommand := r.wantCommand
	r.wantCommand = false
	switch {
	case p.announces && p.tool == byMise:
		// A task that runs alone has no prefix on its output, so only this line says whose output that is.
		return Keep, true
	case p.announces && p.tool == byPnpm:
		return r.opening.add(held, Open), true
	case p.announces:
		r.cached = strings.HasPrefix(p.text, "cache hit")
		r.wantCommand = true
		return Drop, true
	case p.tool == byPnpm && p.text == "Done" && r.announced:
		r.opening.settle(held, Drop)
		return Drop, true
	case p.tool != byTurbo:
		return Keep, false
	}
	r.wantCommand = isScriptBanner(p.text)
	isCommand := wantCommand && hasAnyPrefix(p.text, "> ", "$ ")
	if p.text != "" && !r.wantCommand && !isCommand {
		return Keep, false
	}
	r.output.Read(p.text, held) // Mocha is known by the blank lines before it.
	if r.cached {
		return Drop, true
	}
	return r.opening.add(held, Spare), true
}

// isScriptBanner matches "> cart@1.0.0 test /shop/cart" of pnpm, and npm's form without the folder.
func isScriptBanner(line string) bool {
	rest, ok := strings.CutPrefix(line, "> ")
	name, script, _ := strings.Cut(rest, " ")
	at := strings.LastIndexByte(name, '@')
	if !ok || at < 1 || script == "" {
		return false
	}
	version := name[at+1:]
	return version == "" || isDigit(version[0])
}

// turboHashSize is the number of hexadecimal digits with which Turborepo names a task's inputs.
const turboHashSize = 16

// isTurboStart matches a task's first line, such as "cache miss, executing d35ac496a09e97d6".
func isTurboStart(text string) bool {
	cut := len(text) - turboHashSize
	if cut < 0 {
		return false
	}
	switch text[:cut] {
	case "cache miss, executing ", "cache bypass, force executing ", "cache hit, replaying logs ", "cache hit, suppressing logs ",
		"cache hit (outputs already on disk), replaying logs ", "cache hit (outputs already on disk), suppressing logs ":
		return strings.Trim(text[cut:], "0123456789abcdef") == ""
	}
	return false
}

// isTurboProgress matches the lines with which Turborepo opens, but for the one that counts the packages.
func isTurboProgress(line string) bool {
	_, text := indented(line)
	text, ok := strings.CutPrefix(text, "• ")
	if !ok {
		return false
	}
	return strings.HasPrefix(text, "Packages in scope: ") || text == "Remote caching disabled" || text == "Remote caching enabled"
}
