package assess

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/cmd/ds-guard/internal/assess/worktree"
)

var (
	wholesaleKinds = []string{
		"namespace", "namespaces", "ns", "all", "pv", "pvc", "persistentvolume*", "crd", "crds",
		"customresourcedefinition*", "statefulset*", "sts", "node", "nodes", "project",
	}
	kubectlValued = []string{
		"-n", "--namespace", "--context", "--cluster", "--kubeconfig", "--user", "--as", "--token", "-v", "-s", "--server",
		"-l", "--selector", "-f", "--filename", "-k", "--kustomize", "-o", "--output", "--replicas",
	}
	kubectlChanges = []string{
		"apply", "create", "replace", "patch", "edit", "set", "scale", "autoscale", "label", "annotate", "taint", "cordon",
		"expose",
	}
	kubectlVerbs = append([]string{
		"delete", "drain", "rollout", "config", "get", "describe", "logs", "auth", "explain", "diff", "wait", "top", "events", "help",
	}, kubectlChanges...)
	rolloutChanges = []string{"restart", "undo", "pause", "resume"}
)

// isWholesale reports whether an operand such as "pod,pvc" or "ns/shop" names a kind that holds much else.
func isWholesale(operand string) bool {
	kinds, _, _ := strings.Cut(strings.ToLower(operand), "/")
	return slices.ContainsFunc(strings.Split(kinds, ","), func(kind string) bool { return kind != "" && named(kind, wholesaleKinds...) })
}

func (a *assessor) kubectl(c *script.Command) {
	o := script.ParseOptions(c.Args, kubectlValued...)
	command := script.Subcommand(c.Args, kubectlValued, script.OneOf(kubectlVerbs...))
	verb := command.Operand(0)
	// then reports whether the word after the verb is of a kind.
	then := func(is func(string) bool) bool {
		return is(script.Subcommand(command.After(1), kubectlValued, is).Operand(0))
	}
	if verb == "config" && then(script.OneOf("use-context", "use")) {
		use := script.Subcommand(command.After(1), kubectlValued, script.OneOf("use-context", "use"))
		a.earlier.cluster = script.Join(script.ParseOptions(use.After(1), kubectlValued...).Operands)
	}
	if isDryRun(c.Args) {
		return
	}
	h, r := loss, rule{"kubernetes.change", "It changes what runs in a cluster.", "kubectl diff, or --dry-run=server"}
	replicas, _ := o.Value("--replicas")
	switch {
	case verb == "delete":
		r = rule{"kubernetes.delete", "It deletes resources from a cluster.", "kubectl delete --dry-run=server"}
		if o.Has("--all", "-A", "--all-namespaces") || then(isWholesale) {
			h = ruin
		}
	case verb == "drain", verb == "scale" && replicas.Text == "0", slices.Contains([]string{"apply", "replace"}, verb) && o.Has("--prune", "--force"):
		r.reason = "It takes running workloads out of a cluster."
	case verb == "config" && then(script.OneOf("delete-context", "delete-cluster", "delete-user")):
		r = rule{"kubernetes.delete", "It removes the settings for a cluster.", ""}
	case slices.Contains(kubectlChanges, verb), verb == "rollout" && then(script.OneOf(rolloutChanges...)):
		h = change
	default:
		return
	}
	a.weigh(c, h, r, append(a.ambient(c, "kubectl"), script.Join(c.Args))...)
}

// ambient returns the names, kept outside the command, that say what a tool is pointed at.
func (a *assessor) ambient(c *script.Command, name string) []string {
	if c.Place != script.Here {
		return nil
	}
	switch name {
	case "kubectl", "helm":
		if !hasFlag(c.Args, "--context", "--kube-context", "--kubeconfig") {
			return []string{cmp.Or(a.earlier.cluster, a.currentCluster())}
		}
	case "terraform":
		if c.Dir != "" {
			return []string{cmp.Or(a.earlier.workspace, worktree.Read(filepath.Join(c.Dir, ".terraform", "environment"))), filepath.Base(c.Dir)}
		}
	case "aws":
		if !hasFlag(c.Args, "--profile") {
			return []string{os.Getenv("AWS_PROFILE")}
		}
	}
	return nil
}

func (a *assessor) currentCluster() string {
	if !a.mayLook(500) {
		return ""
	}
	file, _, _ := strings.Cut(os.Getenv("KUBECONFIG"), string(filepath.ListSeparator))
	_, rest, _ := strings.Cut("\n"+worktree.Read(cmp.Or(file, filepath.Join(a.setting.Home, ".kube", "config"))), "\ncurrent-context:")
	name, _, _ := strings.Cut(rest, "\n")
	return name
}

// selection records a switch of cluster or workspace, which decides what later commands act on.
func (a *assessor) selection(c *script.Command, name string) {
	if len(c.Args) == 0 {
		return
	}
	switch last := c.Args[len(c.Args)-1].Text; {
	case name == "kubectx" || name == "kubens":
		a.earlier.cluster = last
	case name == "terraform" && hasSubcommand(c.Args, "workspace select"):
		a.earlier.workspace = last
	}
}

var (
	removesVolumes = rule{"docker.volumes", "It removes volumes and the data in them.", "the same without removing volumes"}
	destroysStack  = rule{"infra.destroy", "It destroys the infrastructure that the configuration manages.", "a plan or preview of the destruction"}
	appliesStack   = rule{"infra.apply", "It changes real infrastructure, and may replace or remove parts of it.", "a plan or preview"}
	changesState   = rule{"infra.state", "It changes the record of what infrastructure exists.", "keep a copy of the state first"}
	deletesRelease = rule{"kubernetes.delete", "It removes an application from a cluster.", "the same with --dry-run"}
	changesRelease = rule{"kubernetes.change", "It changes what runs in a cluster.", "the same with --dry-run"}
)

var containerRules = []toolRule{
	{programs: list{"docker"}, words: "compose down|rm", flags: list{"-v", "--volumes"}, harm: ruin, rule: removesVolumes},
	{programs: list{"docker-compose"}, words: "down|rm", flags: list{"-v", "--volumes"}, harm: ruin, rule: removesVolumes},
	{programs: list{"docker"}, words: "compose down|stop|kill|rm|restart", rule: stopsContainers},
	{programs: list{"docker-compose"}, words: "down|stop|kill|rm|restart", rule: stopsContainers},
	{programs: list{"docker"}, words: "volume rm|remove|prune", harm: ruin, rule: rule{removesVolumes.code, removesVolumes.reason, "docker volume ls"}},
	{programs: list{"docker"}, words: "system prune|reset", harm: loss, rule: prunesDocker},
	{programs: list{"docker"}, words: "container prune", harm: loss, rule: prunesDocker},
	{programs: list{"docker"}, words: "image prune", flags: list{"-a", "--all"}, harm: loss, rule: prunesDocker},
	{programs: list{"docker"}, words: "rm|rmi|kill|stop $*|`*|{}", harm: loss, rule: sweepsDocker},
	{programs: list{"docker"}, words: "container|image rm|kill|stop $*|`*|{}", harm: loss, rule: sweepsDocker},
	{programs: list{"docker"}, words: "rm|rmi", flags: list{"-a", "--all", "-v", "--volumes"}, harm: loss, rule: sweepsDocker},
	{programs: list{"docker"}, words: "rm|kill|stop|restart", rule: stopsContainers},
	{programs: list{"docker"}, words: "stack|service|swarm|secret|node rm|remove|leave", harm: ruin, rule: deletesRelease},
	{programs: list{"docker"}, words: "push", harm: loss, rule: publishes},
	{programs: list{"docker"}, words: "image|compose|manifest push", harm: loss, rule: publishes},
	{programs: list{"docker"}, words: "build|buildx", flags: list{"--push"}, harm: loss, rule: publishes},
	{programs: list{"helm"}, words: "uninstall|delete|del|un", harm: ruin, rule: deletesRelease},
	{programs: list{"helm"}, words: "rollback", harm: loss, rule: changesRelease},
	{programs: list{"helm"}, words: "install|upgrade", rule: changesRelease},
	{programs: list{"helmfile", "skaffold", "tilt", "flux", "istioctl"}, words: "destroy|delete|down|uninstall", harm: ruin, rule: deletesRelease},
	{programs: list{"helmfile", "skaffold"}, words: "apply|sync|run|deploy", rule: changesRelease},
	{programs: list{"argocd", "velero"}, words: "* delete", harm: ruin, rule: deletesRelease},
	{programs: list{"eksctl", "kops", "kubeadm", "minikube", "kind", "k3d"}, words: "... delete|reset", harm: ruin, rule: rule{"kubernetes.delete", "It deletes a cluster or its nodes.", ""}},
	{programs: list{"nomad"}, words: "... stop|purge", harm: loss, rule: deletesRelease},
}

var (
	stopsContainers = rule{"docker.containers", "It stops or removes containers.", ""}
	prunesDocker    = rule{"docker.prune", "It removes the unused containers or images of every project on the machine.", "docker system df, then remove by name"}
	sweepsDocker    = rule{"docker.containers", "It removes or stops containers or images that are not named, or their data.", "docker ps -a, then name them"}
)

var infrastructureRules = []toolRule{
	{programs: list{"terraform"}, words: "plan"},
	{programs: list{"terraform"}, words: "workspace delete", harm: loss, rule: changesState},
	{programs: list{"terraform"}, words: "workspace"},
	{programs: list{"terraform"}, words: "... destroy|destroy-all", harm: ruin, rule: rule{destroysStack.code, destroysStack.reason, "terraform plan -destroy"}},
	{programs: list{"terraform"}, words: "... apply", flags: list{"-destroy", "--destroy"}, harm: ruin, rule: rule{destroysStack.code, destroysStack.reason, "terraform plan -destroy"}},
	{programs: list{"terraform"}, words: "... apply|apply-all", harm: loss, rule: rule{appliesStack.code, appliesStack.reason, "terraform plan"}},
	{programs: list{"terraform"}, words: "state rm|push|mv|replace-provider", harm: loss, rule: changesState},
	{programs: list{"terraform"}, words: "taint|force-unlock", harm: loss, rule: changesState},
	{programs: list{"pulumi", "cdk", "cdktf"}, words: "destroy|down", harm: ruin, rule: destroysStack},
	{programs: list{"pulumi"}, words: "stack|state rm|delete", harm: ruin, rule: changesState},
	{programs: list{"pulumi", "cdk", "cdktf", "sam", "serverless", "sls", "sst"}, words: "up|update|deploy", harm: loss, rule: appliesStack},
	{programs: list{"sam", "serverless", "sls", "sst", "azd", "copilot", "amplify", "eb"}, words: "delete|remove|down|terminate", harm: ruin, rule: destroysStack},
	{programs: list{"ansible-playbook", "ansible"}, unless: list{"--check", "-C", "--syntax-check", "--list-hosts", "--list-tasks", "ping", "setup"}, rule: appliesStack},
}
