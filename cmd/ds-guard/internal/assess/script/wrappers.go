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
	// verbs, if set, lists the subcommands that start a command, as exec does in "docker exec".
	verbs list
	// valued lists the options that take a value.
	valued list
	// chdir lists those whose value is the command's directory, and script those whose value is a shell line.
	chdir, script list
	// inert lists the options with which nothing is started.
	inert list
	// skip counts the operands before the command, such as the duration of timeout.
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

//nolint:lll // a table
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
	{programs: list{"repeat", "taskset", "chrt", "gosu", "su-exec"}, skip: 1},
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

// unwrap follows the command that c would start, and returns what that prints. It reports false if c is not a wrapper,
// or if what it starts is not in the line.
func (w *walker) unwrap(c *Command, sc *scope) (*Stream, bool) {
	switch {
	case c.Name == "eval":
		w.visitor.Wrapper(c)
		return w.shell(Join(c.Args), sc), true
	case c.Name == "trap" && len(c.Args) > 1:
		c.Shell(LeadingOptions(c.Args).Operand(0))
		return nil, true
	case c.Name == "parallel":
		w.parallel(c, *sc)
		return nil, true
	case c.Name == "xargs" || c.Name == "gxargs":
		return w.xargs(c, *sc), true
	case slices.Contains(shells, c.Name) || c.Name == "source" || c.Name == ".":
		return w.startShell(c, *sc)
	case strings.Contains(c.Program.Text, "/"):
		// The program may be a script that the line has just written.
		if content := c.Written(c.Program); content != nil && content.Known && isShellScript(content.Text) {
			own := *sc
			own.arguments = c.Args
			own.exitsOnError = false
			return w.childShell(content.Text, &own), true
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

// parse sorts a wrapper's arguments so that the operands are the command that it starts. It reports false if the wrapper
// starts none. The verb is the first subcommand, or "" for a wrapper without any.
func (k *wrapper) parse(args []Word) (o Options, verb string, ok bool) {
	o = LeadingOptions(args, k.valued...)
	// Options may stand on either side of a subcommand or a host.
	skipOperand := func() { o = o.followedBy(LeadingOptions(o.After(1), k.valued...)) }
	if k.verbs != nil {
		isVerb := OneOf(slices.Concat(k.verbs, otherVerbs)...)
		o = Subcommand(args, k.valued, isVerb)
		verb = o.Operand(0)
		if k.place == Container && (verb == "compose" || verb == "container") {
			o = o.followedBy(Subcommand(o.After(1), k.valued, isVerb))
		}
		if !slices.Contains(k.verbs, o.Operand(0)) {
			return o, verb, false
		}
		skipOperand()
	}
	for range k.skip {
		commandHasBegun := k.verbs != nil && o.Dashes >= 0
		if len(o.Operands) == 0 || commandHasBegun {
			break
		}
		skipOperand()
	}
	// Whatever options kubectl is given, the command follows the dashes.
	if slices.Contains(k.programs, "kubectl") && slices.ContainsFunc(o.Operands, func(word Word) bool { return word.Text == "--" }) {
		for o.Dashes < 0 && len(o.Operands) > 0 {
			skipOperand()
		}
	}
	return o, verb, !o.Has(k.inert...)
}

// hostAccess lists the options of "docker run" that let a container reach files of this machine.
var hostAccess = []string{"-v", "--volume", "--mount", "--volumes-from", "--privileged", "--device"}

// through follows the command that c starts, where k describes c's program. Its results are those of unwrap.
func (w *walker) through(k *wrapper, c *Command, sc *scope) (*Stream, bool) {
	o, verb, ok := k.parse(endAtSplitString(c))
	if !ok {
		return nil, false
	}
	// Only command and builtin run their operand in the same shell.
	inner := sc
	if c.Name != "command" && c.Name != "builtin" {
		own := *sc
		inner = &own
	}
	if dir, ok := o.Value(k.chdir...); ok {
		inner.dir = inner.path(dir)
	}
	inner.wrapperArgs = sc.wrapperArgs + " " + Join(c.Args[:len(c.Args)-len(o.Operands)])
	w.spend(len(inner.wrapperArgs))
	if k.place != Here {
		inner.place = k.place
		inner.dir = ""
		inner.variables = nil
		// A service of compose has the mounts that its file names, so it is never taken for a throwaway.
		newContainer := verb == "run" && slices.Contains(k.programs, "docker") && !strings.HasSuffix(c.Name, "compose")
		if newContainer && !o.Has(hostAccess...) {
			inner.place = Throwaway
		}
	}
	words := o.Operands
	if !k.joins {
		words = inner.exportAssignments(words)
	}
	if line, ok := o.Value(k.script...); ok {
		w.visitor.Wrapper(c)
		if c.Name == "env" {
			// The string of -S holds more arguments of env itself, and the operands follow them.
			inner.arguments = o.Operands
			line.Text = "env " + line.Text + ` "$@"`
			if len(o.Operands) == 0 {
				line.Text = strings.TrimSuffix(line.Text, ` "$@"`)
			}
		}
		return w.childShell(line.Text, inner), true
	}
	if len(words) == 0 {
		// Without a command, ssh, su and sudo start a shell, which runs their input.
		startsShell := k.place == OtherHost || c.Name == "su" || c.Name == "sudo"
		if !startsShell || c.Input == nil {
			return nil, false
		}
		words = []Word{{Text: "sh"}}
	}
	w.visitor.Wrapper(c)
	if k.joins {
		return w.childShell(Join(words), inner), true
	}
	return w.run(words, inner), true
}

// endAtSplitString returns a wrapper's arguments. For env it ends the options after -S STRING, as what follows may be
// the options of a command in that string.
func endAtSplitString(c *Command) []Word {
	if c.Name != "env" {
		return c.Args
	}
	for end := 1; end < min(len(c.Args), maxGuesses); end++ {
		o := LeadingOptions(c.Args[:end], "-u", "--unset", "-C", "--chdir", "-S", "--split-string")
		if text, _ := o.Value("-S", "--split-string"); text.Text != "" {
			return slices.Concat(c.Args[:end], []Word{{Text: "--"}}, c.Args[end:])
		}
	}
	return c.Args
}

// exportAssignments sets the leading NAME=VALUE words, as env does, and returns the command that follows them.
func (sc *scope) exportAssignments(words []Word) []Word {
	for len(words) > 0 {
		name, value, assigns := strings.Cut(words[0].Text, "=")
		if assigns && name != "" {
			assigned := Word{Text: value}
			if words[0].Unknown {
				assigned = unknown(value, nil)
			}
			sc.set(name, true, assigned)
		} else if words[0].Text != "-" && words[0].Text != "--" {
			break
		}
		words = words[1:]
	}
	return words
}

// startShell follows the script that a shell is given, when its text is in the line.
func (w *walker) startShell(c *Command, sc scope) (*Stream, bool) {
	o := LeadingOptions(c.Args, "-o", "-O", "--rcfile", "--init-file")
	content := c.Input
	switch {
	case o.Has("-n", "--version", "--help"):
		return nil, true
	case o.Has("-c"):
		content = &Stream{Text: o.Operand(0), Known: true}
		sc.arguments = o.After(2) // The first word after the script is $0.
	case len(o.Operands) > 0 && !o.Has("-s") && !slices.Contains([]string{"-", "/dev/stdin"}, o.Operand(0)):
		content = w.contentOf(o.Operands[0], &sc)
		sc.arguments = o.After(1)
	default:
		sc.input = nil
		sc.arguments = o.Operands
	}
	if content == nil || !content.Known {
		// The visitor finds the script that cannot be read in c.Input, whether it comes from a pipe or a file.
		c.Input = content
		return nil, false
	}
	w.visitor.Wrapper(c)
	if slices.Contains(shells, c.Name) {
		sc.exitsOnError = false
		sc.pipefail = false
		sc.setOptions(c.Args[:len(c.Args)-len(o.Operands)])
	}
	return w.childShell(content.Text, &sc), true
}
