package address

import (
	"slices"
	"strings"

	"downshift/pkg/secrets/internal/chars"
)

// topLevelDomains are those of more than two letters that mail commonly goes to.
// Anything else after an @ is likelier a file's extension, a unit or a method.
var topLevelDomains = []string{
	"com", "org", "net", "edu", "gov", "mil", "int", "info", "biz", "name", "pro", "aero", "coop", "museum", "mobi", "asia",
	"cat", "jobs", "tel", "travel", "academy", "agency", "app", "art", "bank", "bar", "bayern", "berlin", "bio", "blog",
	"business", "cafe", "capital", "care", "center", "church", "city", "click", "cloud", "club", "codes", "coffee", "community",
	"company", "computer", "consulting", "design", "dev", "digital", "earth", "education", "email", "energy", "engineer",
	"engineering", "enterprises", "eus", "events", "expert", "family", "farm", "finance", "fit", "foundation", "fun", "fund",
	"fyi", "gal", "games", "global", "gmbh", "google", "group", "guru", "health", "healthcare", "host", "house", "icu", "inc",
	"industries", "ink", "institute", "insure", "international", "land", "law", "legal", "life", "link", "live", "llc", "lol",
	"london", "love", "ltd", "management", "market", "marketing", "media", "moe", "money", "network", "news", "ngo", "ninja",
	"nyc", "one", "online", "page", "paris", "partners", "photo", "photography", "plus", "press", "pub", "rocks", "run",
	"school", "science", "scot", "security", "services", "shop", "site", "social", "software", "solutions", "space", "store",
	"studio", "support", "swiss", "systems", "team", "tech", "technology", "today", "tokyo", "tools", "top", "university",
	"ventures", "video", "vip", "website", "wiki", "work", "works", "world", "wtf", "xyz", "zone",
}

var (
	// notCountries are two-letter endings that are file extensions or reserved.
	notCountries = []string{
		"js", "ts", "py", "go", "rb", "rs", "md", "sh", "gz", "xz", "db", "el", "hs", "mo", "po", "pb", "pm", "cs", "vb", "kt",
		"so",
	}
	// notPeople are local parts that reach nobody, or name an account on a machine.
	notPeople = []string{"git", "hg", "svn", "root", "ubuntu", "ec2-user", "mailer-daemon", "nobody"}
	// notMailDomains serve as samples or as namespaces.
	notMailDomains = []string{
		"example", "yourdomain", "your-domain", "yourcompany", "mydomain", "domain", "openssh", "libssh", "noreply",
	}
	// fixtureDomains are registered, but what is written to them is nearly always a test's data.
	fixtureDomains = []string{
		"test.com", "test.org", "test.net", "test.io", "test.dev", "acme.com", "acme.org", "acme.io", "acme.co", "acme.dev",
		"acmecorp.com", "acme-corp.com", "foo.com", "bar.com", "foobar.com", "company.com", "mycompany.com", "sample.com",
		"fake.com", "dummy.com", "contoso.com", "fabrikam.com",
	}
	// pluginCommands take plugin@marketplace.
	pluginCommands = []string{"plugin install ", "plugin uninstall ", "plugin enable ", "plugin disable ", "plugin update "}
)

// InLocalPart reports whether text[i] can belong to the part of an address before the @.
func InLocalPart(text string, i int) bool {
	if text[i] == '\'' { // only in a name such as o'brien or d'arcy; any other is a quote
		return chars.OneOf(chars.ByteAt(text, i-1), "oOdD") && !chars.Letter.At(text, i-2) && chars.Letter.At(text, i+1)
	}
	return chars.Word.Has(text[i]) || chars.OneOf(text[i], ".+%")
}

// InDomain reports whether text[i] can belong to a domain. A dot or a dash does only if more of the domain follows.
func InDomain(text string, i int) bool {
	if !chars.OneOf(chars.ByteAt(text, i), ".-") {
		return chars.Alnum.At(text, i)
	}
	return chars.Alnum.At(text, i+1) || chars.ByteAt(text, i+1) == '-' && chars.Alnum.At(text, i+2)
}

// isTopLevelDomain reports whether an ending, in lower case, is one that mail goes to.
func isTopLevelDomain(top string) bool {
	if len(top) == 2 {
		return chars.Letter.All(top) && !slices.Contains(notCountries, top)
	}
	return chars.Letter.All(top) && slices.Contains(topLevelDomains, top)
}

// IsMailbox reports whether local@domain could be a person's address.
func IsMailbox(local, domain string) bool {
	last := strings.LastIndexByte(domain, '.')
	if last <= 0 {
		return false
	}
	local, domain = strings.ToLower(local), strings.ToLower(domain)
	if !isTopLevelDomain(domain[last+1:]) || slices.Contains(fixtureDomains, domain) {
		return false
	}
	for label := range strings.SplitSeq(domain[:last], ".") {
		if slices.Contains(notMailDomains, label) {
			return false
		}
	}
	return !slices.Contains(notPeople, local) && !chars.ContainsAny(local, "noreply", "no-reply", "no_reply", "donotreply", "do-not-reply")
}

// IsLogin reports whether text[start:end] is a user at a host in a URL, a remote or a command, or is code or a plugin.
func IsLogin(text string, start, end int) bool {
	lead := chars.Before(text, start, 80)
	field := lead[strings.LastIndexAny(lead, " \t\"'<(,")+1:]
	if _, authority, ok := strings.Cut(field, "://"); ok && !strings.ContainsAny(authority, "/?") {
		return true
	}
	next := chars.ByteAt(text, end)
	isCode := next == '(' || next == '_'
	hasRemotePath := next == ':' && (chars.ByteAt(text, end+1) == '~' || chars.ByteAt(text, chars.Word.End(text, end+1)) == '/')
	isPlugin := slices.ContainsFunc(pluginCommands, func(c string) bool { return strings.HasSuffix(lead, c) })
	if isCode || hasRemotePath || isPlugin {
		return true
	}
	for _, command := range [...]string{"ssh ", "sftp ", "mosh "} {
		if _, arguments, ok := strings.Cut(lead, command); ok && (arguments == "" || arguments[0] == '-') {
			return true
		}
	}
	return false
}
