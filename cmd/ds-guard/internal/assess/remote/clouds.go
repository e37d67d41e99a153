package remote

import (
	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/table"
)

var (
	deletesObjects = report.Rule{
		Code:   "cloud.storage",
		Reason: "It deletes stored objects.",
		Safer:  "the same as a dry run, or list them first",
	}
	deletesResource = report.Rule{
		Code:   "cloud.delete",
		Reason: "It deletes a resource of a hosted service.",
		Safer:  "describe or list the resource first",
	}
	changesResource = report.Rule{Code: "cloud.change", Reason: "It changes a resource of a hosted service."}
	stopsResource   = report.Rule{Code: "cloud.change", Reason: "It stops a hosted resource or takes away access to it."}
	deploys         = report.Rule{Code: "publish.deploy", Reason: "It deploys to a hosted service."}
	skipsChecks     = report.Rule{
		Code:   "cloud.change",
		Reason: "It merges past the checks that protect the branch.",
		Safer:  "gh pr merge --auto",
	}
)

var hostingTools = []string{
	"doctl", "hcloud", "linode-cli", "vultr-cli", "scw", "oci", "ibmcloud", "openstack", "aliyun", "fly", "vercel",
	"netlify", "railway", "wrangler", "supabase", "neon", "neonctl", "pscale", "turso", "render", "databricks",
	"confluent", "atlas",
}

//nolint:lll // a table
var cloudRules = []table.Row{
	{Programs: list{"aws", "s3cmd"}, Words: "... rb", Harm: report.Ruin, Rule: deletesResource},
	{Programs: list{"aws"}, Words: "s3 rm", Flags: list{"--recursive"}, Harm: report.Ruin, Rule: deletesObjects},
	{Programs: list{"aws"}, Words: "s3 rm", Harm: report.Loss, Rule: deletesObjects},
	{Programs: list{"aws"}, Words: "s3 sync", Flags: list{"--delete"}, Harm: report.Loss, Rule: deletesObjects},
	{Programs: list{"aws"}, Words: "s3 mv", Harm: report.Loss, Rule: deletesObjects},
	{Programs: list{"aws"}, Words: "s3 cp|sync * s3://*", Rule: changesResource},
	{Programs: list{"aws"}, Words: "* delete-object|delete-item|delete-message|delete-tags|delete-alarms|delete-access-key", Harm: report.Loss, Rule: deletesResource},
	{Programs: list{"aws"}, Words: "* delete*|terminate-*|purge-*|batch-delete-*|schedule-key-deletion|close-account", Harm: report.Ruin, Rule: deletesResource},
	{Programs: list{"aws"}, Words: "* stop-*|reboot-*|deregister-*|remove-*|revoke-*|detach-*|disable-*|release-*|reset-*|change-resource-record-sets", Harm: report.Loss, Rule: stopsResource},
	{Programs: list{"aws"}, Words: "* update-kubeconfig"},
	{Programs: list{"aws"}, Words: "* put-*|update-*|modify-*|create-*|deploy|set-*|restore-*", Rule: changesResource},
	{Programs: list{"gcloud", "az"}, Words: "config|auth|components|extension|account|topic"},
	{Programs: list{"gcloud", "gsutil", "mc", "s3cmd", "azcopy"}, Words: "... rm|del|remove", Flags: list{"-r", "-R", "--recursive", "--recursive=true"}, Harm: report.Ruin, Rule: deletesObjects},
	{Programs: list{"gcloud", "gsutil", "mc", "s3cmd", "azcopy"}, Words: "... rm|rb|del|remove", Harm: report.Loss, Rule: deletesObjects},
	{Programs: list{"gcloud", "gsutil", "mc", "s3cmd"}, Words: "... rsync|mirror|sync", Flags: list{"-d", "--delete-unmatched-destination-objects", "--remove", "--delete-removed"}, Unless: list{"-n"}, Harm: report.Loss, Rule: deletesObjects},
	{Programs: list{"gcloud", "az"}, Words: "... delete|delete-*|destroy|purge", Harm: report.Ruin, Rule: deletesResource},
	{Programs: list{"gcloud", "az"}, Words: "... stop|reset|deallocate|remove-*|disable|restore", Harm: report.Loss, Rule: stopsResource},
	{Programs: list{"gcloud", "az"}, Words: "... deploy|update|create|patch|restart|resize|set-*", Rule: changesResource},
	{Programs: list{"bq", "cbt"}, Words: "rm|truncate|deletetable|deleteinstance", Harm: report.Ruin, Rule: deletesResource},
	{Programs: list{"rclone"}, Words: "purge|delete", Unless: list{"-n"}, Harm: report.Ruin, Rule: deletesObjects},
	{Programs: list{"rclone"}, Words: "sync|deletefile|move|cleanup", Unless: list{"-n"}, Harm: report.Loss, Rule: deletesObjects},
	{Programs: list{"heroku"}, Words: "destroy|*:destroy|*:reset|*:delete|*:restore", Harm: report.Ruin, Rule: deletesResource},
	{Programs: list{"heroku"}, Words: "*:unset|*:remove|*:stop|rollback|*:rollback", Harm: report.Loss, Rule: stopsResource},
	{Programs: list{"heroku"}, Words: "*:set|*:scale|restart|*:restart|maintenance:on", Rule: changesResource},
	{Programs: list{"firebase"}, Words: "*:delete|*:remove|*:disable", Harm: report.Ruin, Rule: deletesResource},
	{Programs: list{"supabase"}, Words: "db reset", Harm: report.Ruin, Rule: EmptiesDatabase},
	{Programs: hostingTools, Words: "... delete|destroy|rm|remove|terminate|down|*:delete", Harm: report.Ruin, Rule: deletesResource},
	{Programs: list{"fly", "firebase", "wrangler", "kamal", "cap"}, Words: "... deploy|publish", Harm: report.Loss, Rule: deploys},
	{Programs: list{"vercel", "netlify"}, Flags: list{"--prod", "--production"}, Unless: list{"build"}, Harm: report.Loss, Rule: deploys},
	{Programs: list{"vault", "consul", "etcdctl"}, Words: "... delete|del|destroy|disable|revoke", Harm: report.Loss, Rule: deletesResource},
	{Programs: list{"kafka-topics", "kafka-topics.sh", "kafka-consumer-groups", "kafka-consumer-groups.sh"}, Flags: list{"--delete", "--execute"}, Harm: report.Ruin, Rule: deletesResource},
	{Programs: list{"rabbitmqctl", "rabbitmqadmin"}, Words: "reset|force_reset|purge*|delete*", Harm: report.Ruin, Rule: deletesResource},
	{Programs: list{"gh", "glab"}, Words: "repo delete|archive|transfer", Harm: report.Ruin, Rule: deletesResource},
	{Programs: list{"gh", "glab"}, Words: "release|secret|variable|issue|gist|ssh-key|gpg-key|project|codespace delete|delete-asset|remove", Harm: report.Loss, Rule: deletesResource},
	{Programs: list{"gh"}, Words: "workflow run", Rule: deploys},
	{Programs: list{"gh"}, Words: "repo edit", Flags: list{"--visibility"}, Harm: report.Loss, Rule: changesResource},
	{Programs: list{"gh"}, Words: "repo sync", Flags: list{"--force"}, Harm: report.Loss, Rule: changesResource},
	{Programs: list{"gh"}, Words: "pr merge", Flags: list{"--admin"}, Harm: report.Loss, Rule: skipsChecks},
	{Programs: list{"gh", "glab"}, Words: "api", Flags: list{"DELETE", "delete", "-XDELETE", "--method=DELETE"}, Harm: report.Loss, Rule: deletesResource},
}
