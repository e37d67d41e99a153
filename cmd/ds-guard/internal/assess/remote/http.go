package remote

import (
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/cmd/ds-guard/internal/naming"
)

// RequestOptions lists the options of curl, wget and HTTPie that take a value.
var RequestOptions = []string{
	"-X", "--request", "--method", "-H", "--header", "-d", "--data", "--data-raw", "--data-binary", "--json", "-u", "--user",
	"-o", "--output", "-F", "--form", "-w", "-A", "-T", "--output-document",
}

var (
	deletesOnServer = report.Rule{
		Code:   "http.delete",
		Reason: "It asks a server to delete something.",
		Safer:  "a GET of the same address first",
	}
	changesOnServer = report.Rule{Code: "http.change", Reason: "It asks a server to change something."}
)

// Request assesses what an HTTP client asks of a server.
func (k *Checker) Request(c *script.Command) {
	method, urls := parseRequest(c)
	deletesByQuery := strings.Contains(urls, "_delete_by_query")
	// Elasticsearch and CouchDB keep real data behind these ports, even on this machine.
	isDatabase := deletesByQuery || strings.Contains(urls, ":9200") || strings.Contains(urls, ":5984")
	if !isDatabase && c.Place == script.Here && isLocalURL(urls) {
		return
	}
	switch {
	case deletesByQuery, isDatabase && method == "DELETE":
		k.report.Weigh(c, report.Ruin, EmptiesDatabase, urls)
	case method == "DELETE":
		k.report.Weigh(c, report.Loss, deletesOnServer, urls)
	case slices.Contains([]string{"POST", "PUT", "PATCH"}, method) && !strings.Contains(urls, "_search"):
		h := report.Change
		if naming.HasWord(report.Clip(urls, 1000), "delete", "purge", "destroy", "wipe", "truncate", "drop") {
			h = report.Loss
		}
		k.report.Weigh(c, h, changesOnServer, urls)
	}
}

// parseRequest returns the method in upper case, or "" for the client's default, and the addresses joined by spaces.
func parseRequest(c *script.Command) (method, urls string) {
	o := script.ParseOptions(c.Args, RequestOptions...)
	given, _ := o.Value("-X", "--request", "--method")
	// HTTPie and xh take the method as their first operand.
	if c.Name != "curl" && c.Name != "wget" && len(o.Operands) > 1 {
		given = o.Operands[0]
		o.Operands = o.Operands[1:]
	}
	method = strings.ToUpper(given.Text)
	if method == "" && o.Has("-d", "--data", "--data-raw", "--data-binary", "--json", "-F", "--form", "-T") {
		method = "POST"
	}
	return method, script.Join(o.Operands)
}

func isLocalURL(url string) bool {
	if _, rest, ok := strings.Cut(url, "://"); ok {
		url = rest
	}
	host := url[:strings.IndexAny(url+"/", ":/ ")]
	// HTTPie reads an address without a host, such as ":3000", as localhost.
	return slices.Contains([]string{"", "localhost", "127.0.0.1", "0.0.0.0"}, host) ||
		strings.HasSuffix(host, ".localhost") || strings.HasPrefix(url, "[::1]")
}
