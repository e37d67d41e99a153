package script

import (
	"slices"
	"strings"
)

// list keeps the rows of a table short.
type list = []string

// wrapper describes programs whose operands are another command.
type wrapper struct {
	programs list
	// verbs, if set, lists the subcommands that wrap.
	verbs list
	// valued lists the options that take a value; of those, chdir change directory and script hold a shell line.
	valued, chdir, script list
	// inert lists the options with which nothing is started.
	inert list
	// skip counts the operands before the command.
	skip int
	// joins is set when the operands are joined and given to a shell.
	joins bool
	place Place
}

var (
	containerOptions = []string{
		"-e", "--env", "--env-file", "-u", "--user", "-w", "--workdir", "-v", "--volume", "--mount", "-p", "--publish",
		"--name", "--network", "--net", "--entrypoint", "--platform", "-l", "--label", "-m", "--memory", "--cpus",
		"--add-host", "--gpus", "--index", "--volumes-from", "--restart", "-h", "--hostname", "--cap-add", "--device",
		"--pull", "--tmpfs", "--shm-size", "-f", "--file", "--project-name", "--profile", "--context", "-H", "--host",
		"--project-directory",
	}
	clusterOptions = []string{
		"-n", "--namespace", "-c", "--container", "--context", "--kubeconfig", "--cluster", "--as", "--image", "-v",
	}
	// otherVerbs are subcommands of wrappers that are not to be taken for the value of an option.
	otherVerbs = []string{
		"compose", "container", "run", "add", "install", "remove", "uninstall", "publish", "get", "describe", "logs",
		"delete", "rm", "up", "down", "build",
	}
	sshOptions = []string{
		"-b", "-c", "-D", "-E", "-e", "-F", "-I", "-i", "-J", "-L", "-l", "-m", "-O", "-o", "-p", "-Q", "-R", "-S", "-W",
		"-w",
	}
)

var wrappers = []wrapper{
	{programs: list{"sudo", "doas", "pkexec", "run0"}, valued: list{"-u", "--user", "-g", "--group", "-h", "--host", "-p", "--prompt", "-C", "-D", "--chdir", "-R", "-T", "-U"}, chdir: list{"-D", "--chdir"}, inert: list{"-l", "--list", "-v", "-e"}},
	{programs: list{"su", "runuser"}, valued: list{"-c", "--command", "-s", "--shell", "-u", "-g"}, script: list{"-c", "--command"}, skip: 1},
	{programs: list{"env"}, valued: list{"-u", "--unset", "-C", "--chdir", "-S", "--split-string", "-P"}, chdir: list{"-C", "--chdir"}, script: list{"-S", "--split-string"}},
	{programs: list{"command", "builtin"}, inert: list{"-v", "-V"}},
	{programs: list{"exec"}, valued: list{"-a"}},
	{programs: list{"nohup", "setsid", "unbuffer", "busybox", "toybox", "chronic", "noglob", "nocorrect", "caffeinate", "cross-env", "fakeroot", "eatmydata"}},
	{programs: list{"ds-compact", "rtk", "proxychains", "torsocks", "xvfb-run", "winpty"}},
	{programs: list{"time", "gtime"}, valued: list{"-f", "--format", "-o", "--output"}},
	{programs: list{"timeout", "gtimeout"}, valued: list{"-s", "--signal", "-k", "--kill-after"}, skip: 1},
	{programs: list{"nice", "ionice", "stdbuf"}, valued: list{"-n", "--adjustment", "-c", "--class", "-i", "-o", "-e"}},
	{programs: list{"taskset", "chrt", "gosu", "su-exec"}, skip: 1},
	{programs: list{"strace", "ltrace"}, valued: list{"-e", "-o", "-p", "-s"}},
	{programs: list{"flock"}, valued: list{"-w", "--timeout", "-E", "-c", "--command"}, script: list{"-c", "--command"}, skip: 1},
	{programs: list{"script"}, valued: list{"-c", "--command"}, script: list{"-c", "--command"}, skip: 1},
	{programs: list{"nix-shell"}, valued: list{"--run", "--command"}, script: list{"--run", "--command"}, skip: 99},
	{programs: list{"watch"}, valued: list{"-n", "--interval"}, joins: true},
	{programs: list{"npx", "bunx", "pnpx", "uvx"}, valued: list{"-p", "--package", "-c", "--call", "--from", "--with", "-w", "--workspace"}, script: list{"-c", "--call"}},
	{programs: list{"npm", "pnpm", "yarn", "bun"}, verbs: list{"exec", "dlx", "x"}, valued: list{"-p", "--package", "-c", "--call", "-C", "--dir", "--prefix", "--cwd", "-w", "--workspace", "-F", "--filter"}, chdir: list{"-C", "--dir", "--cwd"}, script: list{"-c", "--call"}},
	{programs: list{"uv", "poetry", "pipenv", "pdm", "hatch", "rye", "pipx", "pixi", "conda", "mamba", "micromamba"}, verbs: list{"run"}, valued: list{"-n", "--name", "-p", "--python", "--with", "--project", "--directory", "--env-file", "--extra", "--group"}, chdir: list{"--directory"}},
	{programs: list{"bundle", "rbenv", "pyenv", "asdf", "composer"}, verbs: list{"exec"}},
	{programs: list{"direnv", "aws-vault", "mise"}, verbs: list{"exec", "x"}, skip: 1},
	{programs: list{"dotenv", "dotenvx", "env-cmd"}, valued: list{"-e", "-f", "-c", "-v"}},
	{programs: list{"doppler", "op", "infisical", "railway"}, verbs: list{"run"}, valued: list{"-c", "--config", "-p", "--project", "-e", "--env", "--environment", "--env-file"}},
	{programs: list{"chroot"}, skip: 1, place: Container},
	{programs: list{"sshpass"}, valued: list{"-p", "-f"}},
	{programs: list{"ssh", "mosh"}, valued: sshOptions, skip: 1, joins: true, place: OtherHost},
	{programs: list{"heroku"}, verbs: list{"run"}, valued: list{"-a", "--app", "-r", "--remote"}, joins: true, place: Container},
	{programs: list{"docker", "podman", "nerdctl", "docker-compose", "podman-compose"}, verbs: list{"exec", "run"}, valued: containerOptions, skip: 1, place: Container},
	{programs: list{"kubectl", "oc"}, verbs: list{"exec", "run", "rsh"}, valued: clusterOptions, skip: 1, place: Container},
}

var shells = []string{"sh", "bash", "zsh", "dash", "ksh", "ash", "fish", "csh", "tcsh"}

// unwrap follows what c would start, and reports whether starting it is all that c does.
func (w *walker) unwrap(c *Command, sc *scope) (*Stream, bool) {
	switch {
	case c.Name == "eval":
		w.visitor.Wrapper(c)
		return w.shell(Join(c.Args), sc), true
	case c.Name == "trap" && len(c.Args) > 1:
		c.Shell(LeadingOptions(c.Args).Operand(0))
		return nil, true
	case c.Name == "xargs" || c.Name == "parallel":
		return w.xargs(c, *sc), true
	case slices.Contains(shells, c.Name) || c.Name == "source" || c.Name == ".":
		return w.startShell(c, *sc)
	case strings.Contains(c.Program.Text, "/"):
		if content := c.Written(c.Program); content != nil && content.Known && isShellScript(content.Text) {
			own := *sc
			own.arguments = c.Args
			return w.shell(content.Text, &own), true
		}
	}
	for i := range wrappers {
		if slices.Contains(wrappers[i].programs, c.Name) {
			if out, ok := w.through(&wrappers[i], c, sc); ok {
				return out, true
			}
		}
	}
	return nil, false
}

func isShellScript(text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	return !strings.HasPrefix(first, "#!") || strings.Contains(first, "sh")
}

func (w *walker) through(k *wrapper, c *Command, sc *scope) (*Stream, bool) {
	o := LeadingOptions(c.Args, k.valued...)
	// Options may stand on either side of a subcommand or a host.
	take := func(next Options) {
		o.Flags, o.Operands, o.Dashes = append(o.Flags, next.Flags...), next.Operands, next.Dashes
	}
	advance := func() { take(LeadingOptions(o.After(1), k.valued...)) }
	fresh := false
	if k.verbs != nil {
		o = Subcommand(c.Args, k.valued, OneOf(slices.Concat(k.verbs, otherVerbs)...))
		fresh = slices.Equal(k.valued, containerOptions) && o.Operand(0) == "run" && !strings.HasSuffix(c.Name, "compose")
		if k.place == Container && slices.Contains([]string{"compose", "container"}, o.Operand(0)) {
			take(Subcommand(o.After(1), k.valued, OneOf(slices.Concat(k.verbs, otherVerbs)...)))
		}
		if !slices.Contains(k.verbs, o.Operand(0)) {
			return nil, false
		}
		advance()
	}
	for i := 0; i < k.skip && len(o.Operands) > 0 && (o.Dashes < 0 || k.verbs == nil); i++ {
		advance()
	}
	// Whatever options kubectl is given, the command follows the dashes.
	if slices.Equal(k.valued, clusterOptions) && slices.ContainsFunc(o.Operands, func(word Word) bool { return word.Text == "--" }) {
		for o.Dashes < 0 && len(o.Operands) > 0 {
			advance()
		}
	}
	if o.Has(k.inert...) {
		return nil, false
	}
	inner := sc
	if !slices.Contains([]string{"command", "builtin"}, c.Name) {
		own := *sc
		inner = &own
	}
	if dir, ok := o.Value(k.chdir...); ok {
		inner.dir = inner.path(dir)
	}
	inner.route = sc.route + " " + Join(c.Args[:len(c.Args)-len(o.Operands)])
	w.spend(len(inner.route))
	if k.place != Here {
		inner.place, inner.dir, inner.variables = k.place, "", nil
		if fresh && !o.Has("-v", "--volume", "--mount", "--volumes-from", "--privileged", "--device") {
			inner.place = Throwaway
		}
	}
	words := o.Operands
	for len(words) > 0 && !k.joins {
		name, value, assigns := strings.Cut(words[0].Text, "=")
		if assigns {
			assigned := Word{Text: value}
			if words[0].Unknown {
				assigned = unknown(value, nil)
			}
			inner.set(name, true, assigned)
		} else if name != "-" && name != "--" {
			break
		}
		words = words[1:]
	}
	line, scripted := o.Value(k.script...)
	switch {
	case scripted:
		w.visitor.Wrapper(c)
		return w.shell(line.Text, inner), true
	case len(words) == 0 && c.Input != nil && (k.place == OtherHost || slices.Contains([]string{"su", "sudo"}, c.Name)):
		words = []Word{{Text: "sh"}}
	case len(words) == 0:
		return nil, false
	}
	w.visitor.Wrapper(c)
	if k.joins {
		return w.shell(Join(words), inner), true
	}
	return w.run(words, inner), true
}

// startShell follows the script that a shell is given, when its text is in the line.
func (w *walker) startShell(c *Command, sc scope) (*Stream, bool) {
	o := LeadingOptions(c.Args, "-o", "-O", "--rcfile", "--init-file")
	content := c.Input
	switch {
	case o.Has("-n", "--version", "--help"):
		return nil, true
	case o.Has("-c"):
		content, sc.arguments = &Stream{Text: o.Operand(0), Known: true}, o.After(2)
	case len(o.Operands) > 0 && !o.Has("-s") && !slices.Contains([]string{"-", "/dev/stdin"}, o.Operand(0)):
		content, sc.arguments = w.contentOf(o.Operands[0], &sc), o.After(1)
	default:
		sc.input, sc.arguments = nil, o.Operands
	}
	if content == nil || !content.Known {
		// From here on the input of a shell is the script that it runs.
		c.Input = content
		return nil, false
	}
	w.visitor.Wrapper(c)
	return w.shell(content.Text, &sc), true
}

func (w *walker) xargs(c *Command, sc scope) *Stream {
	w.visitor.Wrapper(c)
	o := LeadingOptions(c.Args, "-a", "--arg-file", "-d", "--delimiter", "-E", "-I", "-J", "-L", "-n", "--max-args", "-P", "--max-procs", "-s", "-j", "--jobs")
	words, values := o.Operands, items(c.Input, "{}")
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
	placeholder, replaces := o.Value("-I", "-J")
	if !replaces && (o.Has("-i", "--replace") || c.Name == "parallel" && strings.Contains(Join(words), "{}")) {
		placeholder, replaces = Word{Text: "{}"}, true
	}
	if !replaces || placeholder.Text == "" {
		return w.run(slices.Concat(words, values), &sc)
	}
	for _, value := range values {
		own := sc
		own.placeholder, own.item = placeholder.Text, value
		w.run(words, &own)
	}
	return nil
}

// foundFiles follows the commands that find and fd start for each file.
func (w *walker) foundFiles(c *Command, sc *scope) {
	starters := []string{"-exec", "-execdir", "-ok", "-okdir"}
	if c.Name == "fd" {
		starters = []string{"-x", "--exec", "-X", "--exec-batch"}
	}
	for args := c.Args; len(args) > 0; {
		starts := slices.Contains(starters, args[0].Text)
		if args = args[1:]; !starts {
			continue
		}
		end := slices.IndexFunc(args, func(arg Word) bool { return arg.Text == ";" || arg.Text == "+" })
		if end < 0 {
			end = len(args)
		}
		own, words := *sc, args[:end:end]
		own.placeholder, own.item = "{}", unknown("{}", c)
		if c.Name == "fd" && !strings.Contains(Join(words), "{") {
			words = append(words, own.item)
		}
		w.run(words, &own)
		args = args[end:]
	}
}

// fill puts the current item of xargs or find in place of its placeholder.
func (sc *scope) fill(words []Word) []Word {
	if sc.placeholder == "" {
		return words
	}
	words = slices.Clone(words)
	for i, word := range words {
		before, after, found := strings.Cut(word.Text, sc.placeholder)
		switch {
		case !found || word.Unknown:
		case word.Text == sc.placeholder:
			words[i] = sc.item
		case sc.item.Pattern == "":
			words[i] = Word{Text: before + sc.item.Text + after}
		default:
			words[i] = Word{Text: word.Text, Pattern: escapeGlob(before) + "*" + escapeGlob(after), Unknown: true, Adrift: before == ""}
		}
	}
	return words
}
