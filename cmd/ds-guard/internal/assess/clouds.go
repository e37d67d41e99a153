package assess

import (
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/script"
)

var (
	deletesObjects  = rule{"cloud.storage", "It deletes stored objects.", "the same as a dry run, or list them first"}
	deletesResource = rule{"cloud.delete", "It deletes a resource of a hosted service.", "describe or list the resource first"}
	changesResource = rule{"cloud.change", "It changes a resource of a hosted service.", ""}
	stopsResource   = rule{"cloud.change", "It stops a hosted resource or takes away access to it.", ""}
	deploys         = rule{"publish.deploy", "It deploys to a hosted service.", ""}
)

var hostingTools = []string{
	"doctl", "hcloud", "linode-cli", "vultr-cli", "scw", "oci", "ibmcloud", "openstack", "aliyun", "fly", "vercel",
	"netlify", "railway", "wrangler", "supabase", "neon", "neonctl", "pscale", "turso", "render", "databricks",
	"confluent", "atlas",
}

var cloudRules = []toolRule{
	{programs: list{"aws", "s3cmd"}, words: "... rb", harm: ruin, rule: deletesResource},
	{programs: list{"aws"}, words: "s3 rm", flags: list{"--recursive"}, harm: ruin, rule: deletesObjects},
	{programs: list{"aws"}, words: "s3 rm", harm: loss, rule: deletesObjects},
	{programs: list{"aws"}, words: "s3 sync", flags: list{"--delete"}, harm: loss, rule: deletesObjects},
	{programs: list{"aws"}, words: "s3 mv", harm: loss, rule: deletesObjects},
	{programs: list{"aws"}, words: "s3 cp|sync * s3://*", rule: changesResource},
	{programs: list{"aws"}, words: "* delete-object|delete-item|delete-message|delete-tags|delete-alarms|delete-access-key", harm: loss, rule: deletesResource},
	{programs: list{"aws"}, words: "* delete*|terminate-*|purge-*|batch-delete-*|schedule-key-deletion|close-account", harm: ruin, rule: deletesResource},
	{programs: list{"aws"}, words: "* stop-*|reboot-*|deregister-*|remove-*|revoke-*|detach-*|disable-*|release-*|reset-*|change-resource-record-sets", harm: loss, rule: stopsResource},
	{programs: list{"aws"}, words: "* update-kubeconfig"},
	{programs: list{"aws"}, words: "* put-*|update-*|modify-*|create-*|deploy|set-*|restore-*", rule: changesResource},
	{programs: list{"gcloud", "az"}, words: "config|auth|components|extension|account|topic"},
	{programs: list{"gcloud", "gsutil", "mc", "s3cmd", "azcopy"}, words: "... rm|del|remove", flags: list{"-r", "-R", "--recursive", "--recursive=true"}, harm: ruin, rule: deletesObjects},
	{programs: list{"gcloud", "gsutil", "mc", "s3cmd", "azcopy"}, words: "... rm|rb|del|remove", harm: loss, rule: deletesObjects},
	{programs: list{"gcloud", "gsutil", "mc", "s3cmd"}, words: "... rsync|mirror|sync", flags: list{"-d", "--delete-unmatched-destination-objects", "--remove", "--delete-removed"}, unless: list{"-n"}, harm: loss, rule: deletesObjects},
	{programs: list{"gcloud", "az"}, words: "... delete|delete-*|destroy|purge", harm: ruin, rule: deletesResource},
	{programs: list{"gcloud", "az"}, words: "... stop|reset|deallocate|remove-*|disable|restore", harm: loss, rule: stopsResource},
	{programs: list{"gcloud", "az"}, words: "... deploy|update|create|patch|restart|resize|set-*", rule: changesResource},
	{programs: list{"bq", "cbt"}, words: "rm|truncate|deletetable|deleteinstance", harm: ruin, rule: deletesResource},
	{programs: list{"rclone"}, words: "purge|delete", unless: list{"-n"}, harm: ruin, rule: deletesObjects},
	{programs: list{"rclone"}, words: "sync|deletefile|move|cleanup", unless: list{"-n"}, harm: loss, rule: deletesObjects},
	{programs: list{"heroku"}, words: "destroy|*:destroy|*:reset|*:delete|*:restore", harm: ruin, rule: deletesResource},
	{programs: list{"heroku"}, words: "*:unset|*:remove|*:stop|rollback|*:rollback", harm: loss, rule: stopsResource},
	{programs: list{"heroku"}, words: "*:set|*:scale|restart|*:restart|maintenance:on", rule: changesResource},
	{programs: list{"firebase"}, words: "*:delete|*:remove|*:disable", harm: ruin, rule: deletesResource},
	{programs: list{"supabase"}, words: "db reset", harm: ruin, rule: emptiesDatabase},
	{programs: hostingTools, words: "... delete|destroy|rm|remove|terminate|down|*:delete", harm: ruin, rule: deletesResource},
	{programs: list{"fly", "firebase", "wrangler", "kamal", "cap"}, words: "... deploy|publish", harm: loss, rule: deploys},
	{programs: list{"vercel", "netlify"}, flags: list{"--prod", "--production"}, unless: list{"build"}, harm: loss, rule: deploys},
	{programs: list{"vault", "consul", "etcdctl"}, words: "... delete|del|destroy|disable|revoke", harm: loss, rule: deletesResource},
	{programs: list{"kafka-topics", "kafka-topics.sh", "kafka-consumer-groups", "kafka-consumer-groups.sh"}, flags: list{"--delete", "--execute"}, harm: ruin, rule: deletesResource},
	{programs: list{"rabbitmqctl", "rabbitmqadmin"}, words: "reset|force_reset|purge*|delete*", harm: ruin, rule: deletesResource},
	{programs: list{"gh", "glab"}, words: "repo delete|archive|transfer", harm: ruin, rule: deletesResource},
	{programs: list{"gh", "glab"}, words: "release|secret|variable|issue|gist|ssh-key|gpg-key|project|codespace delete|delete-asset|remove", harm: loss, rule: deletesResource},
	{programs: list{"gh"}, words: "workflow run", rule: deploys},
	{programs: list{"gh"}, words: "repo edit", flags: list{"--visibility"}, harm: loss, rule: changesResource},
	{programs: list{"gh"}, words: "repo sync", flags: list{"--force"}, harm: loss, rule: changesResource},
	{programs: list{"gh"}, words: "pr merge", flags: list{"--admin"}, harm: loss, rule: rule{"cloud.change", "It merges past the checks that protect the branch.", "gh pr merge --auto"}},
	{programs: list{"gh", "glab"}, words: "api", flags: list{"DELETE", "delete", "-XDELETE", "--method=DELETE"}, harm: loss, rule: deletesResource},
}

var publishes = rule{"publish.release", "It publishes something that others can fetch, which cannot be taken back.", "the same as a dry run"}

var publishingRules = []toolRule{
	{programs: list{"npm", "pnpm", "yarn", "bun", "deno", "jsr", "lerna", "changeset", "cargo", "poetry", "uv", "hatch", "flit", "pdm", "vsce", "ovsx"}, words: "publish", harm: loss, rule: publishes},
	{programs: list{"yarn", "dart", "flutter", "mix"}, words: "npm|pub publish", harm: loss, rule: publishes},
	{programs: list{"npm", "pnpm", "yarn", "cargo", "gem"}, words: "unpublish|deprecate|yank", harm: loss, rule: withdraws},
	{programs: list{"npm", "cargo", "gem"}, words: "owner|dist-tag|access rm|remove|revoke", harm: loss, rule: withdraws},
	{programs: list{"twine"}, words: "upload", harm: loss, rule: publishes},
	{programs: list{"gem", "helm", "nuget"}, words: "push", harm: loss, rule: publishes},
	{programs: list{"dotnet", "pod"}, words: "nuget|trunk push|delete", harm: loss, rule: publishes},
	{programs: list{"mvn", "gradle", "mix"}, words: "... deploy|release:perform|publish|publishPlugins|publishToSonatype|hex.publish", harm: loss, rule: publishes},
	{programs: list{"goreleaser"}, words: "release", unless: list{"--snapshot", "--skip=publish", "--skip-publish"}, harm: loss, rule: publishes},
	{programs: list{"semantic-release", "release-it", "np"}, harm: loss, rule: publishes},
	{programs: list{"gh", "glab"}, words: "release create", unless: list{"--draft", "-d"}, harm: loss, rule: publishes},
}

var withdraws = rule{"publish.withdraw", "It withdraws a release that others may depend on.", ""}

// request assesses an HTTP client.
func (a *assessor) request(c *script.Command) {
	o := script.ParseOptions(c.Args, "-X", "--request", "--method", "-H", "--header", "-d", "--data", "--data-raw", "--data-binary", "--json", "-u", "--user", "-o", "--output", "-F", "--form", "-w", "-A", "-T", "--output-document")
	method, _ := o.Value("-X", "--request", "--method")
	switch {
	case c.Name == "curl":
		for _, file := range o.Values("-o", "--output") {
			a.write(c, file, replace)
		}
	case c.Name == "wget":
		for _, file := range script.ParseOptions(c.Args, "-O", "--output-document").Values("-O", "--output-document") {
			a.write(c, file, replace)
		}
	case len(o.Operands) > 1:
		method, o.Operands = o.Operands[0], o.Operands[1:]
	}
	verb, urls := strings.ToUpper(method.Text), script.Join(o.Operands)
	if verb == "" && o.Has("-d", "--data", "--data-raw", "--data-binary", "--json", "-F", "--form", "-T") {
		verb = "POST"
	}
	// Search engines and the like keep real data behind a local port.
	store := strings.Contains(urls, ":9200") || strings.Contains(urls, ":5984") || strings.Contains(urls, "_delete_by_query")
	switch {
	case isLocalURL(urls) && !store && c.Place == script.Here:
	case store && (verb == "DELETE" || strings.Contains(urls, "_delete_by_query")):
		a.weigh(c, ruin, emptiesDatabase, urls)
	case verb == "DELETE":
		a.weigh(c, loss, rule{"http.delete", "It asks a server to delete something.", "a GET of the same address first"}, urls)
	case slices.Contains([]string{"POST", "PUT", "PATCH"}, verb) && !strings.Contains(urls, "_search"):
		h := change
		if hasPart(nameParts(clip(urls, 1000)), "delete", "purge", "destroy", "wipe", "truncate", "drop") {
			h = loss
		}
		a.weigh(c, h, rule{"http.change", "It asks a server to change something.", ""}, urls)
	}
}

func isLocalURL(url string) bool {
	if _, rest, ok := strings.Cut(url, "://"); ok {
		url = rest
	}
	end := strings.IndexAny(url+"/", ":/ ")
	return end == 0 || strings.HasPrefix(url, "[::1]") || slices.Contains([]string{"localhost", "127.0.0.1", "0.0.0.0"}, url[:end]) || strings.HasSuffix(url[:end], ".localhost")
}
