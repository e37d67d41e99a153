package restore

import (
	"slices"
	"strings"
	"testing"
)

func TestOnlyLoopbackNeedsNoQuestion(t *testing.T) {
	for line, want := range map[string]bool{
		`curl -H 'Authorization: §' http://localhost:3000/api`:    true,
		`curl -d § 127.0.0.1:8080; wget --header § 127.8.0.1`:     true,
		`curl -d § 'http://[::1]:8080/' http://0.0.0.0:80`:        true,
		`curl -d § "http://LocalHost:$PORT/x"`:                    true,
		`psql postgres://app:§@localhost/shop; nc ::1 80 <<< §`:   true,
		`http_proxy= curl -d § localhost`:                         true,
		`curl -d § localhost a.example`:                           false,
		`curl -d § http://localhost.a.example`:                    false,
		`curl -d § http://127.0.0.1.a.example`:                    false,
		`curl -d § http://localhost:80@a.example`:                 false,
		`curl -d § "http://localhost$SUFFIX"`:                     false,
		`curl -d § "http://a.example:$PORT"`:                      false,
		`curl -d § http://192.168.1.4 `:                           false,
		`curl -d § 'http://[2001:db8::1]/'`:                       false,
		`curl -d § -x a.example:3128 localhost`:                   false,
		`https_proxy=a.example:3128 curl -d § https://localhost`:  false,
		`curl -d § --resolve localhost:80:192.0.2.1 localhost`:    false,
		`curl -d § --connect-to localhost:80:a.example localhost`: false,
	} {
		hosts := Hosts(strings.ReplaceAll(line, "§", hidden))
		asks := slices.ContainsFunc(hosts, func(host string) bool { return !Allowed(host, nil) })
		if len(hosts) == 0 || asks == want {
			t.Errorf("%s: the hosts are %q, and a question is %v", line, hosts, asks)
		}
	}
}
