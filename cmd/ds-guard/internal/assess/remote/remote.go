// Package remote has the rules for systems whose content the guard cannot look at: clouds, clusters, containers,
// databases, package registries and web servers. A command is judged by what it asks for, or by the name of the task
// that it runs, and by whether its target is named as production. Start with [NewChecker].
package remote

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/paths"
	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/cmd/ds-guard/internal/assess/table"
	"downshift/cmd/ds-guard/internal/assess/worktree"
)

// list keeps the rows of a table short.
type list = []string

// Checker applies the rules to the commands of one line.
type Checker struct {
	report *report.Builder
	finder *paths.Finder
	home   string
	// cluster is the Kubernetes context, and workspace the Terraform workspace, that an earlier command switched to.
	cluster, workspace string
}

// NewChecker returns a checker that adds what it finds to r.
func NewChecker(r *report.Builder, finder *paths.Finder, home string) *Checker {
	return &Checker{report: r, finder: finder, home: home}
}

// Command assesses a command. The program is the name that the rules know it by, such as "terraform" for tofu. A program
// without rules here is left alone.
func (k *Checker) Command(c *script.Command, program string) {
	if program == "kubectl" {
		k.kubectl(c)
		return
	}
	k.recordSwitch(c, program)
	k.database(c, program)
	row, harmful := table.Lookup(program, c.Args, containerRules, infrastructureRules, cloudRules, migrationRules, publishingRules)
	if harmful {
		k.report.Weigh(c, row.Harm, row.Rule, append(k.implicitTargets(c, program), table.WithoutProse(c.Args))...)
	}
}

// implicitTargets returns the names, kept outside the command, that say what a program is pointed at.
func (k *Checker) implicitTargets(c *script.Command, program string) []string {
	if c.Place != script.Here {
		return nil
	}
	switch program {
	case "kubectl", "helm":
		if !table.HasFlag(c.Args, "--context", "--kube-context", "--kubeconfig") {
			return []string{cmp.Or(k.cluster, k.currentCluster())}
		}
	case "terraform":
		if c.Dir != "" {
			selected := worktree.Read(filepath.Join(c.Dir, ".terraform", "environment"))
			return []string{cmp.Or(k.workspace, selected), filepath.Base(c.Dir)}
		}
	case "aws":
		if !table.HasFlag(c.Args, "--profile") {
			return []string{os.Getenv("AWS_PROFILE")}
		}
	}
	return nil
}

// currentCluster returns the current context in the user's first kubeconfig, or "".
func (k *Checker) currentCluster() string {
	if !k.report.MayLook(500) {
		return ""
	}
	file, _, _ := strings.Cut(os.Getenv("KUBECONFIG"), string(filepath.ListSeparator))
	config := worktree.Read(cmp.Or(file, filepath.Join(k.home, ".kube", "config")))
	_, rest, _ := strings.Cut("\n"+config, "\ncurrent-context:")
	name, _, _ := strings.Cut(rest, "\n")
	return name
}

// recordSwitch records a switch of cluster or workspace, which decides what later commands act on.
func (k *Checker) recordSwitch(c *script.Command, program string) {
	if len(c.Args) == 0 {
		return
	}
	last := c.Args[len(c.Args)-1].Text
	switch {
	case program == "kubectx" || program == "kubens":
		k.cluster = last
	case program == "terraform" && table.HasSubcommand(c.Args, "workspace select"):
		k.workspace = last
	}
}
