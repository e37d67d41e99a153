package assess

import (
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/script"
)

// program hands a command to the rules of its family.
func (a *assessor) program(c *script.Command) {
	if c.Recursive {
		a.report.Deny(report.Rule{Code: "system.fork-bomb", Reason: "The function starts copies of itself until the machine stops."})
		return
	}
	if len(c.Args) == 1 && slices.Contains([]string{"--help", "--version"}, c.Args[0].Text) {
		return
	}
	a.unseenCode(c)
	switch name := family(c.Name); name {
	case "rm", "unlink", "shred", "srm", "rimraf", "del", "del-cli":
		a.rm(c)
	case "find":
		a.find(c)
	case "mv", "cp", "install", "ln":
		a.transfer(c)
	case "rsync":
		a.rsync(c)
	case "tee", "sponge", "truncate", "sed", "yq", "dd", "tar", "zip":
		a.writer(c, name)
	case "chmod", "chown", "chgrp":
		a.permissions(c)
	case "git":
		a.git(c)
	case "patch":
		a.patch(c)
	case "curl", "wget", "http", "https", "xh":
		a.download(c)
		a.remote.Request(c)
	case "python", "node", "ruby", "perl", "php", "deno", "bun", "tsx", "ts-node":
		a.interpreter(c, name)
		a.remote.Command(c, name)
	case "npm", "pnpm", "yarn", "make", "just", "task", "rake", "rails", "mix", "composer", "gradle", "mvn":
		a.remote.Task(c)
		a.remote.Command(c, name)
	case "awk", "gawk", "mawk":
		a.awk(c)
	case "kill":
		a.kill(c)
	default:
		a.disk(c, name)
		a.applyTable(c, name, c.Args, systemRules)
		a.remote.Unlisted(c, name, systemRules)
		a.remote.Command(c, name)
	}
}

// family returns the name that the rules know a program and its look-alikes by.
func family(name string) string {
	switch name {
	case "grm", "gfind", "gsed", "gmv", "gcp", "gchmod", "gdd", "gshred", "gtar", "gmake", "gpatch", "gls":
		return name[1:]
	case "gradlew", "mvnw":
		return name[:len(name)-1]
	case "nodejs":
		return "node"
	case "oc", "k":
		return "kubectl"
	case "tofu", "terragrunt", "tf":
		return "terraform"
	case "podman", "nerdctl":
		return "docker"
	case "podman-compose":
		return "docker-compose"
	case "flyctl":
		return "fly"
	case "valkey-cli", "keydb-cli":
		return "redis-cli"
	case "django-admin":
		return "manage.py"
	}
	switch {
	case strings.TrimRight(name, "0123456789.") == "python":
		return "python"
	case strings.HasPrefix(name, "mkfs") || strings.HasPrefix(name, "newfs"):
		return "mkfs"
	}
	return name
}
