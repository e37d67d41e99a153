package recognise

import (
	"slices"
	"strings"

	"downshift/cmd/ds-compact/internal/match"
)

// A launcher is a program that runs the command in its arguments and leaves its output as it is.
type launcher struct {
	names      []string
	verbs      []string // one of these words comes before the command, if any are listed
	valueFlags []string // its flags that take the next word as their value
	place      bool     // a word that says where to run it, such as a container, comes before the command
}

var (
	packageFlags = []string{
		"-p", "--package", "-w", "--workspace", "--prefix", "-C", "--dir", "-F", "--filter", "--cwd", "--workspace-concurrency",
	}
	uvFlags = []string{
		"--with", "--with-requirements", "--with-editable", "--python", "-p", "--group", "--extra", "--package",
		"--project", "--directory", "--env-file", "--from", "--only-group", "--no-group", "-w", "--index", "--index-url",
		"--extra-index-url", "--default-index", "--no-extra", "--cache-dir", "--config-file",
	}
	containerFlags = []string{
		"-f", "--file", "-p", "--project-name", "--project-directory", "--profile", "--env-file", "--context", "--progress", "--ansi",
		"-e", "--env", "-u", "--user", "-w", "--workdir", "-v", "--volume", "--name", "--index", "-l", "--label", "--publish", "--pull",
	}
)

var launchers = []launcher{
	{names: []string{"npx", "bunx", "pnpx"}, valueFlags: packageFlags},
	{names: []string{"npm", "pnpm", "yarn", "bun"}, verbs: []string{"exec", "x", "dlx"}, valueFlags: packageFlags},
	{names: []string{"uv"}, verbs: []string{"run"}, valueFlags: uvFlags},
	{names: []string{"uvx"}, valueFlags: uvFlags},
	{
		names:      []string{"poetry", "pipenv", "pdm", "hatch"},
		verbs:      []string{"run"},
		valueFlags: []string{"-C", "--directory", "-P", "--project"},
	},
	{
		names:      []string{"coverage"},
		verbs:      []string{"run"},
		valueFlags: []string{"--source", "--rcfile", "--include", "--omit", "--data-file"},
	},
	{names: []string{"bundle", "bundler"}, verbs: []string{"exec"}},
	{names: []string{"php"}, valueFlags: []string{"-d", "-c"}},
	{names: []string{"env", "cross-env"}, valueFlags: []string{"-u", "--unset", "-C", "--chdir"}},
	{names: []string{"timeout", "gtimeout"}, valueFlags: []string{"-k", "--kill-after", "-s", "--signal"}},
	{names: []string{"nice"}, valueFlags: []string{"-n"}},
	{names: []string{"time"}, valueFlags: []string{"-f", "--format", "-o", "--output"}},
	{names: []string{"direnv"}, verbs: []string{"exec"}, place: true},
	{names: []string{"docker", "podman"}, verbs: []string{"exec"}, valueFlags: containerFlags, place: true},
	compose,
}

var compose = launcher{
	names: []string{"docker-compose", "podman-compose"}, verbs: []string{"exec", "run"}, valueFlags: containerFlags, place: true,
}

var containerRefusals = []refusal{
	{reasonInteractive, []string{"-t", "-it", "-ti", "--tty"}},
	{reasonUnknown, []string{"-d", "--detach", "--entrypoint"}},
}

// launcherRefusals has the flags with which a launcher needs a terminal, or does not show its command's output.
var launcherRefusals = map[string][]refusal{
	"docker": containerRefusals, "docker-compose": containerRefusals, "podman": containerRefusals, "podman-compose": containerRefusals,
}

// packageBinaries are the runners that pnpm, yarn and bun start by name, as if they were scripts.
var packageBinaries = []string{
	"vitest", "jest", "mocha", "playwright", "turbo", "nx", "lerna", "next", "vite", "astro", "tsup", "eslint", "biome", "prettier",
}

// launched returns the command that a launcher runs, which is a tail of args.
func launched(program string, args []string) (command []string, ok bool) {
	switch program {
	case "python", "pypy", "py":
		return pythonModule(args)
	case "pnpm", "yarn", "bun":
		rest := skipFlags(args, packageFlags)
		if len(rest) > 0 && rest[0] == "run" {
			rest = rest[1:]
		}
		if len(rest) > 0 && slices.Contains(packageBinaries, rest[0]) {
			return rest, true
		}
	case "docker", "podman":
		if sub, rest := subcommand(args, containerFlags); sub == "compose" {
			return compose.command(rest)
		}
	case "mise":
		if sub, rest := subcommand(args, miseFlags); sub == "exec" || sub == "x" {
			return after(rest, "--")
		}
	case "nix":
		return after(args, "-c", "--command")
	}
	for _, l := range launchers {
		if slices.Contains(l.names, program) {
			return l.command(args)
		}
	}
	return nil, false
}

func (l launcher) command(args []string) (command []string, ok bool) {
	command = skipFlags(args, l.valueFlags)
	if l.verbs != nil {
		if len(command) == 0 || !slices.Contains(l.verbs, command[0]) {
			return nil, false
		}
		command = skipFlags(command[1:], l.valueFlags)
	}
	if l.place && len(command) > 0 {
		return withoutVerb(command[1:], "--"), true
	}
	// The duration of timeout and the settings of env come before the command.
	for len(command) > 0 && command[0] != "" && (match.IsDigit(command[0][0]) || strings.Contains(command[0], "=")) {
		command = command[1:]
	}
	return command, true
}

// pythonModule returns the module that Python runs with -m, and its arguments.
func pythonModule(args []string) (command []string, ok bool) {
	for i := 0; i < len(args) && strings.HasPrefix(args[i], "-"); i++ {
		switch args[i] {
		case "-m":
			return args[i+1:], true
		case "-c", "-i":
			return nil, false
		case "-W", "-X":
			i++ // The next word is the flag's value.
		}
	}
	return nil, false
}

// after returns the words that follow the first of marks.
func after(args []string, marks ...string) (command []string, ok bool) {
	i := slices.IndexFunc(args, func(arg string) bool { return slices.Contains(marks, arg) })
	if i < 0 {
		return nil, false
	}
	return args[i+1:], true
}
