package remote

import (
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/paths"
	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/cmd/ds-guard/internal/assess/table"
)

var (
	// wholesaleKinds are patterns for the kinds of resource that hold data or many other resources.
	wholesaleKinds = []string{
		"namespace", "namespaces", "ns", "all", "pv", "pvc", "persistentvolume*", "crd", "crds",
		"customresourcedefinition*", "statefulset*", "sts", "node", "nodes", "project",
	}
	kubectlValued = []string{
		"-n", "--namespace", "--context", "--cluster", "--kubeconfig", "--user", "--as", "--token", "-v", "-s", "--server",
		"-l", "--selector", "-f", "--filename", "-k", "--kustomize", "-o", "--output", "--replicas", "-p", "--patch",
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
	return slices.ContainsFunc(strings.Split(kinds, ","), func(kind string) bool {
		return kind != "" && paths.Named(kind, wholesaleKinds...)
	})
}

func (k *Checker) kubectl(c *script.Command) {
	o := script.ParseOptions(c.Args, kubectlValued...)
	command := script.Subcommand(c.Args, kubectlValued, script.OneOf(kubectlVerbs...))
	verb := command.Operand(0)
	// nextWordIs tests the word after the verb.
	nextWordIs := func(test func(string) bool) bool {
		return test(script.Subcommand(command.After(1), kubectlValued, test).Operand(0))
	}
	if isUse := script.OneOf("use-context", "use"); verb == "config" && nextWordIs(isUse) {
		use := script.Subcommand(command.After(1), kubectlValued, isUse)
		k.cluster = script.Join(script.ParseOptions(use.After(1), kubectlValued...).Operands)
	}
	if table.IsDryRun(c.Args) {
		return
	}
	// The namespace may be joined to its option, as in -nprod, where it is no word of its own.
	namespace, _ := o.Value("-n")
	weigh := func(h report.Harm, r report.Rule) {
		k.report.Weigh(c, h, r, append(k.implicitTargets(c, "kubectl"), script.Join(c.Args), namespace.Text)...)
	}
	replicas, _ := o.Value("--replicas")
	scalesToZero := verb == "scale" && replicas.Text == "0"
	if verb == "patch" {
		scalesToZero = strings.Contains(strings.NewReplacer(" ", "", `"`, "").Replace(script.Join(c.Args)), "replicas:0")
	}
	appliesByRemoving := (verb == "apply" || verb == "replace") && o.Has("--prune", "--force")
	switch {
	case verb == "delete" && (o.Has("--all", "-A", "--all-namespaces") || nextWordIs(isWholesale)):
		weigh(report.Ruin, deletesFromCluster)
	case verb == "delete":
		weigh(report.Loss, deletesFromCluster)
	case verb == "drain", scalesToZero, appliesByRemoving:
		weigh(report.Loss, stopsWorkloads)
	case verb == "config" && nextWordIs(script.OneOf("delete-context", "delete-cluster", "delete-user")):
		weigh(report.Loss, forgetsCluster)
	case slices.Contains(kubectlChanges, verb), verb == "rollout" && nextWordIs(script.OneOf(rolloutChanges...)):
		weigh(report.Change, changesCluster)
	}
}

const previewChange = "kubectl diff, or --dry-run=server"

var (
	changesCluster = report.Rule{
		Code:   "kubernetes.change",
		Reason: "It changes what runs in a cluster.",
		Safer:  previewChange,
	}
	stopsWorkloads = report.Rule{
		Code:   "kubernetes.change",
		Reason: "It takes running workloads out of a cluster.",
		Safer:  previewChange,
	}
	forgetsCluster     = report.Rule{Code: "kubernetes.delete", Reason: "It removes the settings for a cluster."}
	deletesFromCluster = report.Rule{
		Code:   "kubernetes.delete",
		Reason: "It deletes resources from a cluster.",
		Safer:  "kubectl delete --dry-run=server",
	}
)
