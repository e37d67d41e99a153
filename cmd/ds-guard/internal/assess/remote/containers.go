package remote

import (
	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/table"
)

var (
	removesVolumes = report.Rule{
		Code:   "docker.volumes",
		Reason: "It removes volumes and the data in them.",
		Safer:  "the same without removing volumes",
	}
	stopsContainers = report.Rule{Code: "docker.containers", Reason: "It stops or removes containers."}
	prunesDocker    = report.Rule{
		Code:   "docker.prune",
		Reason: "It removes the unused containers or images of every project on the machine.",
		Safer:  "docker system df, then remove by name",
	}
	sweepsDocker = report.Rule{
		Code:   "docker.containers",
		Reason: "It removes or stops containers or images that are not named, or their data.",
		Safer:  "docker ps -a, then name them",
	}
	deletesRelease = report.Rule{
		Code:   "kubernetes.delete",
		Reason: "It removes an application from a cluster.",
		Safer:  "the same with --dry-run",
	}
	changesRelease = report.Rule{
		Code:   "kubernetes.change",
		Reason: "It changes what runs in a cluster.",
		Safer:  "the same with --dry-run",
	}
	removesVolumesByName = report.Rule{Code: removesVolumes.Code, Reason: removesVolumes.Reason, Safer: "docker volume ls"}
	deletesCluster       = report.Rule{Code: "kubernetes.delete", Reason: "It deletes a cluster or its nodes."}
)

//nolint:lll // a table
var containerRules = []table.Row{
	{Programs: list{"docker"}, Words: "compose down|rm", Flags: list{"-v", "--volumes"}, Harm: report.Ruin, Rule: removesVolumes},
	{Programs: list{"docker-compose"}, Words: "down|rm", Flags: list{"-v", "--volumes"}, Harm: report.Ruin, Rule: removesVolumes},
	{Programs: list{"docker"}, Words: "compose down|stop|kill|rm|restart", Rule: stopsContainers},
	{Programs: list{"docker-compose"}, Words: "down|stop|kill|rm|restart", Rule: stopsContainers},
	{Programs: list{"docker"}, Words: "volume rm|remove|prune", Harm: report.Ruin, Rule: removesVolumesByName},
	{Programs: list{"docker"}, Words: "system prune|reset", Harm: report.Loss, Rule: prunesDocker},
	{Programs: list{"docker"}, Words: "container prune", Harm: report.Loss, Rule: prunesDocker},
	{Programs: list{"docker"}, Words: "image prune", Flags: list{"-a", "--all"}, Harm: report.Loss, Rule: prunesDocker},
	{Programs: list{"docker"}, Words: "rm|rmi|kill|stop $*|`*|{}", Harm: report.Loss, Rule: sweepsDocker},
	{Programs: list{"docker"}, Words: "container|image rm|kill|stop $*|`*|{}", Harm: report.Loss, Rule: sweepsDocker},
	{Programs: list{"docker"}, Words: "rm|rmi", Flags: list{"-a", "--all", "-v", "--volumes"}, Harm: report.Loss, Rule: sweepsDocker},
	{Programs: list{"docker"}, Words: "rm|kill|stop|restart", Rule: stopsContainers},
	{Programs: list{"docker"}, Words: "stack|service|swarm|secret|node rm|remove|leave", Harm: report.Ruin, Rule: deletesRelease},
	{Programs: list{"docker"}, Words: "push", Harm: report.Loss, Rule: publishes},
	{Programs: list{"docker"}, Words: "image|compose|manifest push", Harm: report.Loss, Rule: publishes},
	{Programs: list{"docker"}, Words: "build|buildx", Flags: list{"--push"}, Harm: report.Loss, Rule: publishes},
	{Programs: list{"helm"}, Words: "uninstall|delete|del|un", Harm: report.Ruin, Rule: deletesRelease},
	{Programs: list{"helm"}, Words: "rollback", Harm: report.Loss, Rule: changesRelease},
	{Programs: list{"helm"}, Words: "install|upgrade", Rule: changesRelease},
	{Programs: list{"helmfile", "skaffold", "tilt", "flux", "istioctl"}, Words: "destroy|delete|down|uninstall", Harm: report.Ruin, Rule: deletesRelease},
	{Programs: list{"helmfile", "skaffold"}, Words: "apply|sync|run|deploy", Rule: changesRelease},
	{Programs: list{"argocd", "velero"}, Words: "* delete", Harm: report.Ruin, Rule: deletesRelease},
	{Programs: list{"eksctl", "kops", "kubeadm", "minikube", "kind", "k3d"}, Words: "... delete|reset", Harm: report.Ruin, Rule: deletesCluster},
	{Programs: list{"nomad"}, Words: "... stop|purge", Harm: report.Loss, Rule: deletesRelease},
}
