// Package windows reads PowerShell and cmd. It translates a line into the Bash line that would destroy the same things,
// so that package script follows it and the same rules judge it. The translation is never run. Start with [Follow].
//
// "Remove-Item -Recurse $HOME" and "rd /s %USERPROFILE%" both become "rm -r ~". Added rules and exemptions are matched
// against that form. The user's own aliases and most of .NET are not understood.
package windows

import (
	"encoding/base64"
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf16"

	"downshift/cmd/ds-guard/internal/assess/lazy"
	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/script"
)

var unreadable = report.Rule{
	Code:   "shell.unknown",
	Reason: "It has PowerShell or cmd that cannot be read, and that names something destructive.",
	Safer:  "split it into simple commands",
}

var destructiveVerb = lazy.Regexp(`(?i)\b(remove-\w+|clear-(content|item|disk)|set-content|out-file|(move|copy)-item|` +
	`format-volume|rm|ri|rd|rmdir|del|erase|clc|mv|move|robocopy|delete\w*|destroy|purge|drop|truncate|` +
	`git\b.*\b(reset|clean|checkout|restore|push|branch|stash))\b`)

// PowerShellLine returns a Bash line that has PowerShell run the text.
func PowerShellLine(text string) string { return "pwsh -Command " + quote(text) }

// CmdLine returns a Bash line that has cmd run the text.
func CmdLine(text string) string { return "cmd /c " + quote(text) }

// Follow follows what c does if it is PowerShell, cmd, wsl or robocopy. When c runs a script whose text is not in the
// line, Follow returns where that comes from, and otherwise nil.
func Follow(c *script.Command, r *report.Builder) (unseen *script.Stream) {
	var source *script.Stream
	translate := fromPowerShell
	switch programName(c.Name) {
	case "pwsh", "powershell", "pwsh-preview":
		source = powerShellSource(c)
	case "cmd":
		source = cmdSource(c)
		translate = fromCmd
	case "wsl":
		wsl(c)
	case "robocopy":
		robocopy(c)
	}
	if source == nil || !source.Known {
		return source
	}
	line, readable := translate(source.Text)
	if !readable {
		if !destructiveVerb().MatchString(source.Text) {
			return nil
		}
		r.Review(unreadable)
	}
	c.Shell(line)
	return nil
}

// programName returns a program's name as the rules know it. Windows ignores its letter case and its extension.
func programName(text string) string {
	name := strings.ToLower(text[strings.LastIndexAny(text, `/\`)+1:])
	for _, extension := range []string{".exe", ".com", ".cmd"} {
		name = strings.TrimSuffix(name, extension)
	}
	return name
}

// launchOptions are those of pwsh that matter or take a value. A short form means the first that it starts.
var launchOptions = []string{
	"command", "commandwithargs", "cwa", "file", "encodedcommand", "ec", "executionpolicy", "ep", "windowstyle",
	"workingdirectory", "wd", "outputformat", "of", "inputformat", "if", "configurationname", "settingsfile", "version",
}

// powerShellSource returns the script that PowerShell is started with, or nil.
func powerShellSource(c *script.Command) *script.Stream {
	first := ""
	args := c.Args
	for len(args) > 0 {
		given := strings.ToLower(strings.TrimLeft(args[0].Text, "-/"))
		if given == strings.ToLower(args[0].Text) || strings.ContainsAny(given, "./") {
			if strings.HasSuffix(given, ".ps1") {
				return fileSource(c, args[0])
			}
			return withFirst(first, inlineSource(args, script.Join(args)))
		}
		option := fullName(given, launchOptions)
		args = args[1:]
		if option == "" || len(args) == 0 || args[0].Text == "-" || option == "if" && given == "i" {
			continue
		}
		switch option {
		case "command", "commandwithargs", "cwa":
			return withFirst(first, inlineSource(args, script.Join(args)))
		case "file":
			return fileSource(c, args[0])
		case "encodedcommand", "ec":
			return withFirst(first, decoded(args[0]))
		case "workingdirectory", "wd":
			first = "Set-Location '" + strings.ReplaceAll(args[0].Text, "'", "''") + "'\n"
		}
		args = args[1:]
	}
	return withFirst(first, c.Input)
}

// withFirst puts a statement in front of a script whose text is known.
func withFirst(statement string, source *script.Stream) *script.Stream {
	if source == nil || !source.Known {
		return source
	}
	return &script.Stream{Text: statement + source.Text, Known: true}
}

// inlineSource returns the text as a script, unless the one word that it came from is wholly unknown.
func inlineSource(args []script.Word, text string) *script.Stream {
	if len(args) == 1 && args[0].UnknownStart && args[0].Pattern == "*" {
		return &script.Stream{From: args[0].From}
	}
	return &script.Stream{Text: text, Known: true}
}

func fileSource(c *script.Command, file script.Word) *script.Stream {
	file.Text = nativePath(file.Text)
	if content := c.Written(file); content != nil {
		return content
	}
	return &script.Stream{File: file.Text, Path: c.Path(file)}
}

// decoded returns the script of -EncodedCommand, which is UTF-16 in Base64.
func decoded(word script.Word) *script.Stream {
	data, err := base64.StdEncoding.DecodeString(word.Text)
	if err != nil {
		return &script.Stream{}
	}
	var units []uint16
	for ; len(data) >= 2; data = data[2:] {
		units = append(units, binary.LittleEndian.Uint16(data))
	}
	return &script.Stream{Text: string(utf16.Decode(units)), Known: true}
}

// cmdSource returns the line that cmd is started with, or nil. Git Bash needs the slash of an option doubled.
func cmdSource(c *script.Command) *script.Stream {
	for i, arg := range c.Args {
		option := strings.ToLower(strings.TrimLeft(arg.Text, "/"))
		if option != "c" && option != "k" {
			continue
		}
		rest := c.Args[i+1:]
		if len(rest) == 1 {
			return inlineSource(rest, rest[0].Text)
		}
		return inlineSource(rest, joinQuoted(rest, func(text string) string { return `"` + text + `"` }))
	}
	return c.Input
}

// joinQuoted joins words as Windows does for a program that it starts: only those with a space are quoted.
func joinQuoted(words []script.Word, quote func(string) string) string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
		if strings.ContainsAny(word.Text, " \t\n") {
			texts[i] = quote(word.Text)
		}
	}
	return strings.Join(texts, " ")
}

// wsl follows the line that wsl hands to the Linux shell.
func wsl(c *script.Command) {
	o := script.LeadingOptions(c.Args, "-d", "--distribution", "-u", "--user", "--cd", "--shell-type")
	line := joinQuoted(o.Operands, quote)
	if dir, ok := o.Value("--cd"); ok {
		line = "cd " + (word{{text: dir.Text}}).literalPath() + " && " + line
	}
	if len(o.Operands) > 0 {
		c.Shell(line)
	}
}

// robocopy follows a copy that also removes files, as the rsync or mv that would remove the same.
func robocopy(c *script.Command) {
	if len(c.Args) < 3 {
		return
	}
	has := func(names ...string) bool {
		return slices.ContainsFunc(c.Args[2:], func(arg script.Word) bool {
			return strings.HasPrefix(arg.Text, "/") && slices.Contains(names, strings.ToLower(strings.TrimLeft(arg.Text, "/")))
		})
	}
	source, target := c.Args[0], c.Args[1]
	source.Text = nativePath(source.Text) + "/"
	target.Text = nativePath(target.Text)
	switch {
	case has("l"):
		return
	case has("mir", "purge"):
		c.Exec([]script.Word{{Text: "rsync"}, {Text: "--delete"}, source, target})
	case has("mov", "move"):
		c.Exec([]script.Word{{Text: "mv"}, source, target})
	}
}

// fullName returns the first of the names that starts with the given one, or "".
func fullName(given string, names []string) string {
	if given == "" || slices.Contains(names, given) {
		return given
	}
	for _, name := range names {
		if strings.HasPrefix(name, given) {
			return name
		}
	}
	return ""
}
