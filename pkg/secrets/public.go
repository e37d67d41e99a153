package secrets

import (
	"slices"
	"strings"

	"downshift/pkg/secrets/internal/chance"
	"downshift/pkg/secrets/internal/chars"
	"downshift/pkg/secrets/internal/naming"
)

// idPrefixes start the random ids of objects, which give no access. Each is followed by _ or -.
var idPrefixes = []string{
	// Model APIs.
	"toolu", "srvtoolu", "mcptoolu", "msg", "msgbatch", "req", "call", "chatcmpl", "cmpl", "resp", "rs", "fc", "ws", "asst",
	"thread", "run", "step", "file", "batch", "vs", "ftjob", "compl", "conv", "container", "item", "event", "sess", "session",
	"org", "proj", "user", "gen", "tooluse", "wrkspc",
	// Stripe.
	"acct", "ba", "bpc", "card", "ch", "cn", "cs", "cus", "dp", "du", "evt", "fee", "fr", "ic", "ii", "il", "in", "ipi",
	"mandate", "pi", "pk", "plan", "plink", "pm", "po", "price", "prod", "promo", "py", "qt", "re", "seti", "setatt", "shr",
	"si", "src", "sub", "tr", "trr", "txi", "txn", "txr", "we",
	// Deployments, hashes in lock files, GitHub's node ids.
	"dpl", "prj", "team", "sha1", "sha224", "sha256", "sha384", "sha512", "md5", "blake3", "PR", "IC", "PRR", "PRRC", "PRRT",
}

// publicMagic is how the base64 of files and public keys starts.
var publicMagic = []string{
	"iVBORw0KGg", "/9j/", "R0lGOD", "UklGR", "PHN2Zy", "PD94bW", "AAABAA", // images
	"d09GR", "d09GM", "JVBERi", "UEsDB", "H4sI", "AGFzbQ", "f0VMRg", // fonts, documents, archives, programs
	"AAAAB3Nza", "AAAAC3Nza", "AAAAE2Vj", "AAAAGnNr", "AAAAInNr", // SSH public keys
	"MII", "MFkwEw", "MCowBQ", "MIGfMA", "MFwwDQ", "MHYwEA", // DER, unless isPrivateDER
	"LS0tLS1CRUdJTiBD", "LS0tLS1CRUdJTiBQVU", // a PEM certificate or public key, encoded again
	"eyJ2ZXJzaW9uIjoz",                       // a source map
	"_ZN", "_ZS", "_ZT", "_ZZ", "__Z", "_RN", // mangled names
}

// privateMagic is how the base64 of private keys starts.
var privateMagic = []string{"LS0tLS1CRUdJTi", "b3BlbnNzaC1rZXk", "MHcCAQEE", "MIGHAgEA", "MIGkAgEB", "MC4CAQAw"}

// isPrivateKey reports whether run starts as the base64 of a private key does.
func isPrivateKey(run string) bool {
	if isPrivateDER(run) {
		return true
	}
	return len(run) >= minBodyLine && chars.StartsWithAny(run, privateMagic) && !chars.StartsWithAny(run, publicMagic)
}

// isPrivateDER recognises PKCS #1 and PKCS #8 by the version 0 that follows the length.
func isPrivateDER(run string) bool {
	return len(run) >= minBodyLine && strings.HasPrefix(run, "MII") && strings.HasPrefix(run[6:], "IBA")
}

// isPublic reports whether run says of itself that it is an id, a hash or data.
func isPublic(run string) bool {
	if i := chars.Alnum.End(run, 0); chars.Dash.At(run, i) && slices.Contains(idPrefixes, run[:i]) && !strings.Contains(run, "_secret_") {
		return true
	}
	isIPFSHash := len(run) == 46 && strings.HasPrefix(run, "Qm")
	return isIPFSHash || chars.StartsWithAny(run, publicMagic) && !isPrivateDER(run)
}

// publicPlace reports whether the text around text[start:end] says that it is no secret.
func (s *scanner) publicPlace(start, end int) bool {
	lead := chars.Before(s.text, start, 80)
	previous, next := chars.ByteAt(s.text, start-1), chars.ByteAt(s.text, end)
	inWindowsPath := previous == '\\' || next == '\\' && chars.Alnum.At(s.text, end+1) && s.text[end+1] != 'x'
	inPasswordHash := previous == '$' && chars.Alnum.At(s.text, start-2)
	inDataURL := strings.HasSuffix(lead, "base64,")
	isName := previous == '.' || next == '(' || next == '@' // of a member, a function or a user
	if inWindowsPath || inPasswordHash || inDataURL || isName {
		return true
	}
	isWeakETag := strings.HasSuffix(lead, `W/"`)
	if isWeakETag || endsInTable(lead) || s.inIDList && isListItem(s.text) {
		return true
	}
	return endsInPublicName(lead) || continuesIDList(chars.Before(s.text, start, maxToken))
}

// endsInPublicName reports whether lead ends in a name such as "id", and perhaps some punctuation.
func endsInPublicName(lead string) bool {
	i := len(lead)
	for i > 0 && len(lead)-i < 8 && !chars.Alnum.Has(lead[i-1]) && !chars.OneOf(lead[i-1], ",;\x00") {
		i--
	}
	return naming.EndingAt(lead, i).Public
}

// opensIDList reports whether text ends in the bracket that opens a list under a name such as "userIds".
func opensIDList(text string) bool {
	end := chars.Space.Start(text, len(text))
	if chars.ByteAt(text, end-1) != '[' {
		return false
	}
	key := strings.TrimRight(chars.Before(text, end-1, 2*naming.MaxLength), "\"':= ")
	return chars.HasSuffixFold(key, "ids") && endsInPublicName(key) && !namesSecret(key) && !chars.ContainsAny(key, "ession", "ESSION")
}

// continuesIDList reports whether lead ends inside a list of ids that starts in it.
func continuesIDList(lead string) bool {
	items := strings.LastIndexByte(lead, '[') + 1
	return opensIDList(lead[:items]) && !strings.ContainsAny(lead[items:], "]{:=")
}

// isListItem reports whether a line is one quoted word.
func isListItem(text string) bool {
	start := chars.Space.End(text[:min(len(text), naming.MaxLength)], 0)
	if len(text) > maxToken || !chars.Quote.At(text, start) {
		return false
	}
	return chars.Token.All(strings.Trim(text[start:], "\"', \r"))
}

// recordTables are things that a database has rows of, and that nobody logs in as.
var recordTables = []string{
	"project", "workspace", "organization", "order", "invoice", "product", "item", "task", "job", "issue", "event", "document",
	"message", "comment", "post", "conversation",
}

// endsInTable reports whether lead ends in the "table:" of a record's id. As user:password looks the same, the table must be
// a known one or follow the word "record".
func endsInTable(lead string) bool {
	lead, ok := strings.CutSuffix(lead, ":")
	if !ok {
		return false
	}
	start := chars.Word.Start(lead, len(lead))
	table := lead[start:]
	if table == "" || naming.EndingAt(lead, len(lead)).Strength != naming.Unnamed {
		return false
	}
	return slices.Contains(recordTables, table) || chars.HasSuffixFold(strings.TrimRight(lead[:start], " \"'`"), "record")
}

// isLocalRecord reports whether the value of n at text[at] is the UUID of a session in an address on this machine.
// There it names a row of the app that is being written. In any other address it may let its holder in.
func isLocalRecord(n naming.Name, text string, at int) bool {
	id := text[at:chars.Word.End(text[:min(len(text), at+naming.MaxLength)], at)]
	isUUID := len(id) == 36 && strings.Count(id, "-") == 4 && chance.IsHexKey(id)
	if n.Text != "session" || !isUUID {
		return false
	}
	lead := chars.Before(text, at, maxToken)
	_, address, _ := strings.Cut(lead[strings.LastIndexAny(lead, " \t\"'")+1:], "://")
	return chars.StartsWithAny(address, []string{"localhost:", "localhost/", "127.0.0.1:", "127.0.0.1/"})
}
