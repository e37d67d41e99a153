package secrets

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"downshift/pkg/secrets/internal/keyformat"
)

var namedCases = []string{
	"SECRET_KEY_BASE=«‹h64›»", "PGPASSWORD=«‹a14›» psql", "api_key = '«‹s24›»' # rotate", `token := "«‹h32›»"`,
	`const apiKey: string = "«‹h32›»";`, `'password' => '«Otter¦Lake77»',`, `env["APP_SECRET"] = "«‹h32›»"`,
	"<password>«‹a12›»</password>", `<add key="ApiKey" value="«‹h32›»"/>`, `{"name":"DB_PASSWORD","value":"«‹a12›»"}`,
	"- name: API_TOKEN\n  value: «‹h32›»", "password: >-\n  «‹a14›»\nuser: app", `define('DB_PASSWORD', '«‹a12›»');`,
	`conn.setPassword("«‹a12›»")`, "tool --api-key «‹h32›» --verbose", "tool --password=«‹a12›» run", "mysql -u app -p«‹a12›» shop",
	"curl -u app:«‹a12›» localhost", "machine h login app password «Otter¦Lake77»", "CREATE USER app IDENTIFIED BY '«‹a12›»';",
	"my password is «Otter¦Lake77!».", "Authorization: token «‹h40›»", "GET /v1?key=«‹h32›»&page=2", "Cookie: sessionid=«‹s32›»; theme=dark",
	"//registry.npmjs.org/:_authToken=«‹h32›»", "DB_PASSWORD=«‹a5›&(‹a4›;#‹a5›»", "DB_PASSWORD=${DB_PASSWORD:-«‹a14›»}",
	"PASSPHRASE=«otter-lake-¦violin-brick»", "AccountName=a;AccountKey=«‹b86›==»;EndpointSuffix=core.windows.net",
	"postgres://app:«‹a6›@/‹a6›»@db/shop", "app:«‹a12›»@tcp(db:3306)/shop", "https://«‹h40›»@git.internal/a.git",
	"use «acme_live_‹a32›» now", "use «acme_sk_‹h40›» now", "«‹b40›»", "https://api.telegram.org/bot«1234567890:A¦A‹a33›»/getMe",
	"https://hooks.sl¦ack.com/services/«T‹u9›/B‹u9›/‹a24›»", "«ey¦J‹a30›.ey¦J‹a40›.‹a43›»",
}

var cookieCases = []string{
	"Cookie: theme=dark; sid=«‹s12›»; _ga=GA1.2.1830492817.1700000000; u=«‹h32›»", "> cookie: connect.sid=«s%3A‹a12›.‹a12›»",
	"Set-Cookie: id=«‹s26›»; Path=/a1b2c3d4e5f6a7b8c9; Expires=Wed, 21 Oct 2026 07:28:00 GMT; HttpOnly, app=«‹h24›»",
	`curl -H 'Cookie: _shop_session=«‹s10›»' localhost`, `{"set-cookie": ["remember_me=«‹h20›»; Secure"]}`,
	"curl --cookie app=«‹h32›» localhost",
	`Cookie: a="«‹h32›»"; b=«‹h32›»`, `req.Header.Set("Cookie", "app=«‹h32›»")`, "HTTP_COOKIE=lang=en; app=«‹h32›»",
}

var pipedCases = []string{
	"echo «‹s10›» | sudo -S apt update", "echo '«otter ¦lake»'|sudo -u root -kS id", `echo -n "«violin¦brick»" | sudo -p '' --stdin id`,
	"echo «‹h32›» | docker login -u app --password-stdin", "printf %s '«$‹a9›|‹a4›»' | helm registry login r --password-stdin",
	`printf '%s\n' «‹s10›» | sudo -S id`, "sudo -S id <<< '«‹s10›»'", `{"command":"echo \"«‹s10›»\" | ssh host sudo -S id"}`,
	"echo «‹h40›» | gh auth login --with-token",
}

func TestFindsSessionCookies(t *testing.T) {
	check(t, cookieCases...)
	check(t, "Cookie: theme=solarized-dark-high-contrast; tz=America/Los_Angeles; session=expired", "Cookie: sid=$SESSION_ID; a=${A}",
		"Set-Cookie: sid=; Max-Age=0; Domain=a1b2c3d4e5f6.internal", "Cookie: sid=<session-id>", "the cookie build=‹h32›", "rookie: a=‹h32›")
}

func TestFindsPasswordsOnStandardInput(t *testing.T) {
	check(t, pipedCases...)
	check(t, `echo "$myPass1" | sudo -S id`, "echo $CI_TOKEN | docker login --password-stdin",
		"echo MY_TOKEN | docker login --password-stdin",
		"echo <password> | sudo -S id", "echo performance1 | sudo tee -a governor", "echo package1 | sudo pacman -S -",
		"echo started1 || sudo -S id",
		"echo started1 | tee log; sudo -S id", "echo `cat token.txt` | docker login --password-stdin", "sudo -S id; cat <<< started1",
		"sudo -S echo '")
}

var addressCases = []string{
	"To: «a.b+c@corp-‹s5›.co.uk».", "mailto:«o'b@corp-‹s5›.dev»", "from «93.184.216.34»:443", "nameserver «8.8.4.5»",
	"«45.33.2.1»-«45.33.2.9»", "[«2606:4700::6810:85e5»]:443", "::ffff:«93.184.216.34»",
}

func TestFindsValuesInEverySyntax(t *testing.T) { check(t, namedCases...) }

func TestFindsAddresses(t *testing.T) { check(t, addressCases...) }

func TestEveryVendorIsFound(t *testing.T) {
	if !slices.IsSortedFunc(keyformat.Vendors, func(a, b keyformat.Vendor) int { return strings.Compare(a.Prefix, b.Prefix) }) {
		t.Fatal("vendors must be in the byte order of their prefixes")
	}
	o := DefaultOptions()
	o.MinEntropy = 8 // leaves only the table
	r := rand.New(rand.NewPCG(1, 2))
	for _, v := range keyformat.Vendors {
		key := v.Prefix + drawFrom(r, v.Body, v.Min)
		if v.Prefix == jwtPrefix {
			key += ".‹a20›.‹a20›"
		}
		t.Run(v.Name, func(t *testing.T) { checkWith(t, o, "got «"+key+"».") })
	}
	for _, m := range keyformat.Marked {
		key := drawFrom(r, m.Head, m.MinHead) + m.Mark + drawFrom(r, m.Tail, m.MinTail)
		t.Run(m.Name, func(t *testing.T) { checkWith(t, o, "got «"+key+"».") })
	}
	for _, w := range keyformat.Webhooks {
		t.Run(w.Name, func(t *testing.T) { checkWith(t, o, "https://"+w.Prefix+"«‹a30›»") })
	}
}

func TestFault07CodeTakenForASecret(t *testing.T) {
	check(t, "password: user?.password2", `"next-auth": "^4.24.11"`, `"key": "alt+shift+f12"`, "token = oauth2Token", "secret: Uint8Array;",
		"password = getPassword(user1)", "postgres://postgres:postgres@db/app", "PASSWORD=changeme", "PASSWORD=password123",
		"TOKEN=${CI_TOKEN_2}",
		"API_KEY=<token>", `"password": "Enter your password"`, "PWD=/home/app/project1", "TOKEN_URL=https://id.internal/oauth2/token",
		"--- PASS: TestOAuth2Login (0.01s)", "func NewHTTP2ClientConnPoolWithTLS13Config()", "gh¦p_"+strings.Repeat("x", 36),
		`log("password=" + input1 + "!")`)
}

func TestFault08HashesTakenForSecrets(t *testing.T) {
	check(t, "a/b v1.0.0 h1:‹b43›=", "integrity sha512-‹b86›==", "SHA256:‹b43›", "data:image/gif;base64,‹b120›",
		"toolu_01‹a22› msg_01‹a22› req_011‹a21›",
		`"nextPageToken": "‹a40›"`, `"id": "‹a28›"`, "/tmp/‹a30›/out", "https://docs.internal/d/‹a44›/edit?v=‹a30›",
		"ssh-ed25519 AAAAC3Nza‹b59›",
		"-----BEGIN CERTIFICATE-----\n‹b64›\n‹b64›\n‹b30›==\n-----END CERTIFICATE-----", "‹b64›\n‹b64›\n-----END PUBLIC KEY-----",
		"‹b76›\n‹b76›\n‹b76›\n‹b40›", `C:\Users\app\‹a30›`, "cache_key: ‹h40›", "dGhpcyBpcyBqdXN0IHNvbWUgdGV4dA==")
}

func TestFault09VersionsTakenForIPsAndRemotesForEmails(t *testing.T) {
	check(t, "Version: 23.14.5.101", "libfoo 2.38.1.40-1", "Edg/119.0.2.72", "pkg==12.40.3.1", "git@gitlab.com:a/b.git", "icon@3x.webp",
		"deploy@build.corp.io:/srv", "ssh app@build.corp.io", "aes256-gcm@openssh.com", "10.1.2.3 198.51.100.7 fd12:3456::1")
	o := DefaultOptions()
	o.Emails, o.PrivateIPs = false, true
	checkWith(t, o, "ops@corp.io «93.184.216.34» «10.1.2.3» «fd12:3456::1» 127.0.0.1")
	o.Emails, o.IPs = true, false
	checkWith(t, o, "«ops@corp.io» 93.184.216.34")
}

func TestFault10MissedAfterAnEscapeOrColourCode(t *testing.T) {
	check(t, `a\n«np¦m_‹a36›»\tb`, `a\\t«np¦m_‹a36›»`, "key\x1b[32m«np¦m_‹a36›»\x1b[0m", `\u001b[1m«np¦m_‹a36›»\u001b[0m`,
		"\x1b[31m«np\x1b[m\x1b[Km_‹a36›»", "?next=a%3D«np¦m_‹a36›»", `\u003c«ops@corp.io»\u003e`)
}

var blockCases = []string{
	beginKey + "\n«‹b64›»\n«‹b64›»\n«‹b6›==»\n" + endKey,
	beginKey + "\nProc-Type: 4,ENCRYPTED\n\n«‹b64›»\ndone\n",
	"«‹b64›»\n«‹b64›»\n«‹b10›==»\n" + endKey,
	"  7→" + beginKey + "\n  8→«‹b64›»\n  9→«‹b16›»",
	"+" + beginKey + "\n+«+‹b63›»\n+«‹b20›»\n+" + endKey,
	"a.pem:1:" + beginKey + "\na.pem-2-«‹b64›»\na.pem-3-«‹b11›=»",
	`"` + beginKey + `\n" +` + "\n" + `"«‹b64›»\n" +` + "\n" + `"«‹b12›»\n` + endKey + `"`,
	"KEY=" + beginKey + " «‹b64› ‹b64› ‹b8›» " + endKey,
}

func TestFault11HiddenOnlyInPart(t *testing.T) {
	check(t, blockCases...)
	check(t, "«gl¦pat-‹a27›.‹a20›».", "«‹a26›.‹a12›.‹a30›»", `{"password":"«‹a6›\"‹a6›»"}`)
}

func TestFault12DamageAroundTheValue(t *testing.T) {
	check(t, "DB_PASSWORD=\nHost4Primary", "DB_PASSWORD= Other2=1", "PASSWORD=«‹a12›»\r\n", `{"a":"{\"token\":\"«‹h32›»\"}"}`,
		`{"password": 83920174652}`, `["password=",83920174652,"a1"]`, "(token=«‹h32›»)", `{"a":"PASSWORD='«‹a12›»","b":"'"}`)
}

func TestFault13RedactedTwice(t *testing.T) {
	p := Placeholder(Secret, "164d0c98")
	check(t, "API_KEY="+p, `"password": "`+p+`"`, "redis://:"+p+"@db", "Bearer "+Placeholder(Secret, fake("‹h64›")))
	got := Placeholders("[REDACTED-SECRET-12]" + p + "[REDACTED-IP-164D0C98]")
	if want := []Match{{20, 20 + len(p), Secret}}; !slices.Equal(got, want) {
		t.Errorf("Placeholders = %v, want %v", got, want)
	}
}

func TestOptions(t *testing.T) {
	o := DefaultOptions()
	o.Allow, o.AllowEmails = []string{"corp_open", "93.184.216.34"}, []string{"@Corp.io", "OPS@firm.io"}
	o.AllowPrefixes, o.DenyPrefixes = []string{"np", "corp"}, []string{"corp_"}
	checkWith(t, o, "corp_open «corp_shut» corp_ np¦m_‹a36› 93.184.216.34 a@corp.io ops@firm.io «b@firm.io»")
	checkWith(t, Options{ExtraPrefixes: []string{"proj-"}, DenyPrefixes: []string{"corp_"}}, "«proj-abc» corp_shut np¦m_‹a36›")
}

func TestFragment(t *testing.T) {
	for want, templates := range map[bool][]string{
		true:  {"gh¦p_x7Q", "sk-¦ant-api03-‹a6›", "‹a16›", "‹h12›", "‹b30›=="},
		false: {"", "ghp_", "truncated", "1234567890", "src/app/main.go", "parseHTTPRequest", "secret_name", "x86_64-linux-gnu", "base64Encode"},
	} {
		for _, template := range templates {
			if token := fake(template); Fragment(token) != want {
				t.Errorf("Fragment(%q) = %v", token, !want)
			}
		}
	}
}
