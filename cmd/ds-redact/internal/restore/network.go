package restore

import (
	"net/netip"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A networkProgram sends its arguments, its input or its environment to a host.
type networkProgram struct {
	names []string
	// valueFlags take a value that names no host. Any other word that is not a flag is taken for a host, so a flag
	// that is missing here can only cause a question.
	valueFlags []string
	// oneHost is set when the words after the host are a command, a port or a database.
	oneHost bool
	// urlOnly is set when the program is local unless it is given a URL or a remote path.
	urlOnly bool
}

var networkPrograms = []networkProgram{
	{
		names: []string{"curl"},
		valueFlags: []string{
			"-H", "--header", "-d", "--data", "--data-raw", "--data-binary", "--data-urlencode", "--json", "-F", "--form",
			"-u", "--user", "-X", "--request", "-o", "--output", "-A", "--user-agent", "-b", "--cookie", "-c", "-w", "--write-out",
			"-m", "--max-time", "--connect-timeout", "--retry", "-T", "--upload-file", "--oauth2-bearer", "-D",
		},
	},
	{
		names:      []string{"wget"},
		valueFlags: []string{"--header", "--post-data", "--body-data", "--method", "-O", "-o", "--user", "--password", "-T", "-t"},
	},
	{
		names:      []string{"http", "https", "xh", "httpie", "grpcurl", "websocat"},
		valueFlags: []string{"-a", "--auth", "-A", "-H", "-d"},
		oneHost:    true,
	},
	{
		names:      []string{"ssh", "mosh", "sftp", "ftp", "lftp", "telnet", "nc", "ncat", "netcat"},
		valueFlags: []string{"-i", "-p", "-P", "-l", "-w"},
		oneHost:    true,
	},
	{
		names: []string{
			"socat", "dig", "nslookup", "host", "ping", "whois", "mail", "sendmail", "swaks", "aria2c",
			"Invoke-WebRequest", "Invoke-RestMethod", "iwr", "irm",
		},
	},
	{
		names: []string{
			"psql", "pg_dump", "pg_restore", "mysql", "mariadb", "mysqldump", "mongo", "mongosh", "redis-cli", "git", "scp", "rsync",
		},
		urlOnly: true,
	},
}

// login describes the subcommand "login" of the programs that it names. They reach a host only with that subcommand.
var login = networkProgram{
	names:      []string{"docker", "podman", "helm", "npm", "gh"},
	valueFlags: []string{"-u", "--username", "-p", "--password"},
}

var (
	// runners start the command that follows them.
	runners = []string{
		"sudo", "doas", "env", "timeout", "time", "nice", "nohup", "xargs", "command", "exec", "stdbuf", "watch", "sshpass",
		"docker", "podman", "kubectl", "ds-compact", "find",
	}
	// shells run the text that they are given as a command line.
	shells = []string{"sh", "bash", "zsh", "dash", "ksh", "eval"}
	// hostVariables, in any letter case, tell a program where to connect.
	hostVariables = []string{"PGHOST", "PGHOSTADDR", "MYSQL_HOST", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"}
	// redirectingFlags make curl connect to another host than the one that it is given.
	redirectingFlags = []string{"--resolve", "--connect-to"}
	// httpMethods may stand before the host, as in "http POST example.com".
	httpMethods = []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"}
)

// maxShellDepth is how many levels of "sh -c" inside "sh -c" are read.
const maxShellDepth = 3

// Hosts returns the hosts that a line's network programs may reach. A host that cannot be worked out is "".
func Hosts(line string) (hosts []string) {
	tree, err := parse(line, uses(line))
	if err != nil {
		return []string{""}
	}
	return hostsIn(tree, maxShellDepth)
}

func hostsIn(tree syntax.Node, depth int) (hosts []string) {
	syntax.Walk(tree, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Redirect:
			if target := literal(n.Word); strings.HasPrefix(target, "/dev/tcp/") || strings.HasPrefix(target, "/dev/udp/") {
				hosts = append(hosts, strings.Split(target, "/")[3])
			}
		case *syntax.Assign:
			if n.Name != nil && n.Value != nil && slices.Contains(hostVariables, strings.ToUpper(n.Name.Value)) {
				hosts = append(hosts, hostOf(literal(n.Value)))
			}
		case *syntax.Stmt:
			if call, ok := n.Cmd.(*syntax.CallExpr); ok {
				hosts = append(hosts, hostsOfCall(call, n.Redirs, depth)...)
			}
		}
		return true
	})
	return hosts
}

// hostsOfCall looks at a command's first word. If that is a runner, the program may be any of the later words.
func hostsOfCall(call *syntax.CallExpr, redirects []*syntax.Redirect, depth int) []string {
	var words []string
	for _, word := range call.Args {
		words = append(words, literal(word))
	}
	for i, word := range words {
		name := strings.TrimSuffix(path.Base(word), ".exe")
		args := words[i+1:]
		if slices.Contains(login.names, name) {
			if at := slices.Index(args, "login"); at >= 0 {
				return login.hosts(args[at+1:])
			}
		}
		for _, p := range networkPrograms {
			if slices.Contains(p.names, name) {
				return p.hosts(args)
			}
		}
		if slices.Contains(shells, name) {
			return hostsOfShell(args, redirects, depth)
		}
		if i == 0 && !slices.Contains(runners, name) {
			break
		}
	}
	return nil
}

// hostsOfShell reads all that a shell is given, in arguments or on stdin, as one script.
func hostsOfShell(args []string, redirects []*syntax.Redirect, depth int) []string {
	lines := slices.Clone(args)
	for _, r := range redirects {
		lines = append(lines, literal(r.Hdoc), literal(r.Word))
	}
	tree, err := parse(strings.Join(lines, "\n"), nil)
	if err != nil || depth == 0 {
		return []string{""}
	}
	return hostsIn(tree, depth-1)
}

// hosts returns the hosts that the program's arguments name.
func (p networkProgram) hosts(args []string) (hosts []string) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch {
		case slices.Contains(p.valueFlags, arg):
			i++ // skips the flag's value
		case slices.Contains(redirectingFlags, arg):
			return []string{""}
		case p.urlOnly && (arg == "-h" || arg == "--host") && i+1 < len(args):
			hosts = append(hosts, hostOf(args[i+1]))
		case strings.HasPrefix(arg, "-"):
			if host, ok := p.hostInFlag(arg); ok {
				hosts = append(hosts, host)
			}
		case p.urlOnly:
			if host, ok := hostInAddress(arg); ok {
				hosts = append(hosts, host)
			}
		case p.oneHost:
			if !slices.Contains(httpMethods, arg) {
				return append(hosts, hostOf(arg))
			}
		default:
			hosts = append(hosts, hostOf(arg))
		}
	}
	if hosts == nil && !p.urlOnly {
		return []string{""}
	}
	return hosts
}

// hostInFlag returns the host in a flag that has its value in the same word, and reports whether there may be one.
func (p networkProgram) hostInFlag(arg string) (host string, ok bool) {
	flag, value, _ := strings.Cut(arg, "=")
	if slices.Contains(p.valueFlags, flag) {
		return "", false
	}
	if p.urlOnly {
		if glued, ok := strings.CutPrefix(flag, "-h"); ok && glued != "" { // as in mysql -hdb.example
			return hostOf(glued), true
		}
		return hostOf(value), value != "" && (flag == "--host" || strings.Contains(value, "://"))
	}
	if value != "" {
		return hostOf(value), true
	}
	// A short flag may have a host glued to it, as in curl -xproxy.example:3128. Where that host starts is not known.
	hasGluedValue := len(flag) > 2 && flag[1] != '-'
	return "", hasGluedValue && strings.ContainsAny(flag, ".:") && !slices.Contains(p.valueFlags, flag[:2])
}

// hostInAddress returns the host in a URL, a remote path, or a connection string such as "user=app host=db".
// It reports false for any other word.
func hostInAddress(word string) (host string, ok bool) {
	if strings.Contains(" "+word, " host=") {
		_, rest, _ := strings.Cut(word, "host=")
		host, _, _ = strings.Cut(rest, " ")
		return hostOf(host), true
	}
	return hostOf(word), isRemote(word)
}

// isRemote reports whether a word is a URL or a path on another machine. A git refspec such as HEAD:main is neither.
func isRemote(word string) bool {
	if strings.Contains(word, "://") {
		return true
	}
	host, rest, ok := strings.Cut(word, ":")
	if !ok || strings.ContainsAny(host, "/ ") {
		return false
	}
	isPath := rest == "" || rest[0] == '/' || rest[0] == '~'
	return isPath || strings.ContainsAny(host, "@.")
}

// unknown stands for a part of a word that only the running shell knows.
const unknown = "\x01"

// hostOf returns the host of a URL or of "user@host:port", or "" if it cannot be worked out.
func hostOf(word string) string {
	if _, rest, ok := strings.Cut(word, "://"); ok {
		word = rest
	}
	if end := strings.IndexAny(word, `/?#\`); end >= 0 {
		word = word[:end]
	}
	host := withoutPort(word[strings.LastIndexByte(word, '@')+1:])
	// A local server's port is often in a variable.
	if strings.Contains(word, unknown) && !isLoopback(host) {
		return ""
	}
	// A placeholder in the host's name sends its value to a name server, so no list of allowed hosts may cover it.
	if strings.Contains(host, mask+mask) {
		return ""
	}
	return strings.ToLower(host)
}

// withoutPort returns the host of "host:port", of "[IPv6]:port", or of a bare IPv6 address.
func withoutPort(address string) string {
	if _, err := netip.ParseAddr(address); err == nil {
		return address
	}
	if rest, ok := strings.CutPrefix(address, "["); ok {
		host, _, _ := strings.Cut(rest, "]")
		return host
	}
	host, _, _ := strings.Cut(address, ":")
	return host
}

// isLoopback reports whether a connection to a host stays on this machine.
func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	if err != nil {
		return strings.EqualFold(host, "localhost")
	}
	return address.IsLoopback() || address.IsUnspecified()
}

// literal returns a word's text without its quotes, and with unknown in place of each expansion.
func literal(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return literalParts(word.Parts)
}

func literalParts(parts []syntax.WordPart) (text string) {
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			text += p.Value
		case *syntax.SglQuoted:
			text += p.Value
		case *syntax.DblQuoted:
			text += literalParts(p.Parts)
		default:
			text += unknown
		}
	}
	return text
}

// Allowed reports whether a host is this machine, or is in a list of names. There "*.example.com" stands for the hosts under it.
func Allowed(host string, allowed []string) bool {
	if isLoopback(host) {
		return true
	}
	return host != "" && slices.ContainsFunc(allowed, func(name string) bool {
		name = strings.ToLower(name)
		return host == name || strings.HasPrefix(name, "*.") && strings.HasSuffix(host, name[1:])
	})
}
