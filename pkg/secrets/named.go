package secrets

import (
	"slices"
	"strings"

	"downshift/pkg/secrets/internal/chance"
	"downshift/pkg/secrets/internal/chars"
	"downshift/pkg/secrets/internal/naming"
)

// minValue is the length of the shortest value that is hidden. A shorter one
// would turn up by chance elsewhere.
const minValue = 6

// findNamed claims values that follow a name such as "password", in whatever syntax joins the two.
func (s *scanner) findNamed(seen chars.Class) {
	text := s.text
	if n := len(s.previous); n > 0 && chars.OneOf(s.previous[n-1], "|>-\r") {
		s.afterBlockScalar()
		s.afterTagAbove()
	}
	if seen&chars.Quote != 0 && s.followsFallback() {
		s.afterFallback(0, 0)
	}
	signs := seen & (chars.Equals | chars.Colon)
	if seen&(chars.Quote|chars.Plus) != 0 || chars.ByteAt(text, chars.Space.End(text, 0)) == '<' { // a string or a tag
		signs |= seen & chars.Joint
	}
	last := len(text) - minValue
	for i := 1; signs != 0; i++ {
		i = signs.Next(text, i)
		if i >= last {
			break
		}
		switch text[i] {
		case '=', ':':
			i = max(i, s.afterAssignment(i)-1)
		case '>':
			s.afterTag(i)
		case '|', '?':
			if chars.OneOf(text[i+1], "|?:") && chars.OneOf(text[i+2], " \"'`") {
				i = max(i, s.afterFallback(i, i+2)-1)
			}
		default:
			i = max(i, s.afterCall(i)-1)
		}
	}
	// With only a space before it, a value needs a digit, quotes or a flag to stand out from prose.
	if seen&(chars.Digit|chars.Quote) != 0 || strings.Contains(text, " -") || seen&chars.Upper != 0 && strings.Contains(text, "Bearer ") {
		s.findAfterSpaces()
	}
}

// findAfterSpaces claims the values that have only a space between them and their names.
func (s *scanner) findAfterSpaces() {
	text := s.text
	for i := chars.Space.End(text, 0); ; {
		i = chars.Space.Next(text, i)
		if i >= len(text)-minValue {
			return
		}
		next := chars.Space.End(text, i)
		if chars.Alnum.Has(text[i-1]) {
			next = max(next, s.afterWord(i))
		} else if text[i-1] == '}' && strings.HasPrefix(text[next:], "// ") { // Perl's $ENV{NAME} // "value"
			next = max(next, s.afterFallback(i, next+len("//")))
		}
		i = next
	}
}

// Each method named afterSomething gets the offset i of the separator between a name and a value.
// If it returns an offset, that is where the search goes on.

// afterAssignment reads name=value, "name": "value", name := value, ["name"] => value and the like.
func (s *scanner) afterAssignment(i int) int {
	text := s.text
	separator := text[i]
	from := i + 1 // the end of the separator
	if chars.OneOf(text[from], "=>") {
		from++
	}
	operator := i                                                                                       // its start
	for text[from-1] == '=' && i-operator < 2 && chars.OneOf(chars.ByteAt(text, operator-1), "?:+.|") { // ?=, ::=, +=, .= or ||=
		operator--
	}
	end := chars.Space.Start(text, operator) // the end of the name
	if chars.ByteAt(text, end-1) == ']' || chars.ByteAt(text, end-1) == '?' {
		end--
	}
	quotedName := chars.Quote.At(text, end-1)
	if quotedName {
		end--
	}
	at := chars.Space.End(text, from) // the start of the value
	isScope := separator == ':' && text[from] == ':'
	if !chars.Word.At(text, end-1) || isScope || at+minValue > len(text) {
		return from
	}
	if separator == ':' && text[from] == '-' && chars.ByteAt(text, chars.Word.Start(text, end)-1) == '{' { // ${NAME:-default}
		at++
	}
	quotedValue := chars.Quote.Has(text[at])
	shortName := !chars.Word.At(text, end-2)
	if shortName || !quotedValue && chars.Space.In(text[at:at+minValue-3]) {
		return from
	}
	n := naming.EndingAt(text, end)
	if n.Strength == naming.Unnamed {
		n = s.impliedName(n, end-len(n.Text), quotedValue)
	}
	if n.Strength == naming.Unnamed {
		return from
	}
	// After a quoted name, only a string is data. A placeholder in place of a number would break JSON.
	notAString := quotedName && !quotedValue && !isStringPrefix(text, at)
	emptyValue := separator == '=' && end == i && at > from && !quotedValue // NAME= next
	testResult := separator == ':' && !quotedName && (n.Text == "PASS" || n.Text == "Pass")
	if notAString || emptyValue || testResult {
		return from
	}
	inQuery := chars.OneOf(chars.ByteAt(text, end-len(n.Text)-1), "?&")
	if n.Strength == naming.Weak && inQuery && !isLocalRecord(n, text, at) {
		n.Strength = naming.Strong
	}
	spacedEquals := separator == '=' && end < i && chars.Lower.In(n.Text)                        // name = value
	camelCaseField := separator == ':' && chance.MixedCase(n.Text[1:]) && !chars.Dash.In(n.Text) // apiKey: value
	longOperator := from > i+1 && operator == i                                                  // :=, == or =>
	inCode := spacedEquals || camelCaseField || longOperator
	return max(from, s.value(n, at, inCode))
}

// impliedName returns the name that an earlier word gives to the value of n, which starts at text[start]:
// in `name: API_KEY, value: ...`, also over two lines, and in `apiKey: string = "..."`.
func (s *scanner) impliedName(n naming.Name, start int, quoted bool) naming.Name {
	isType := quoted && (n.Text == "string" || n.Text == "str" || n.Text == "String") && chars.ByteAt(s.text, start-1) != '{'
	if !isType && !strings.EqualFold(n.Text, "value") && n.Text != "default" && n.Text != "ParameterValue" {
		return n
	}
	lead := chars.Before(s.text, start, 2*naming.MaxLength)
	if !chars.Letter.In(lead) && !isType {
		lead = chars.Before(s.previous, len(s.previous), 2*naming.MaxLength)
	}
	if strings.HasSuffix(strings.TrimRight(lead, "\"', \r"), "SecureString") { // the type of a parameter in AWS
		return naming.Name{Text: n.Text, Strength: naming.Password}
	}
	end := len(lead)
	for end > 0 && !chars.Alnum.Has(lead[end-1]) {
		end--
	}
	if implied := naming.EndingAt(lead, end); implied.Strength > naming.Weak {
		return implied
	}
	return n
}

// fallbackMethods take the default for a value that may be missing.
var fallbackMethods = []string{"unwrap_or", "orElse", "getOrElse"}

// afterFallback reads the default in env.NAME || "value" or getenv("NAME") or "value". The operator is text[i:from].
func (s *scanner) afterFallback(i, from int) int {
	at := chars.Space.End(s.text, from)
	if !chars.Quote.At(s.text, at) {
		return i
	}
	lead := chars.Before(s.text, i, 2*naming.MaxLength)
	if !chars.Letter.In(lead) { // a formatter has broken the line
		lead = chars.Before(s.previous, len(s.previous), 2*naming.MaxLength)
	}
	lead = strings.TrimRight(lead, " \t\r\"'`])}!.|?,")
	n := naming.EndingAt(lead, len(lead))
	if n.Strength == naming.Unnamed {
		return i
	}
	return s.value(n, at, true)
}

// followsFallback reports whether the line before ends in an operator that gives a default.
func (s *scanner) followsFallback() bool {
	previous := s.previous[:chars.Space.Start(s.previous, len(s.previous))]
	return strings.HasSuffix(previous, "||") || strings.HasSuffix(previous, "??")
}

// afterCall reads setPassword("value") and define("DB_PASSWORD", "value").
func (s *scanner) afterCall(i int) int {
	text := s.text
	at := chars.Space.End(text, i+1)
	if !chars.Quote.At(text, at) {
		return i
	}
	end := i
	if text[i] == ',' { // the name is the argument before, and so must be a string
		end = chars.Space.Start(text, i) - 1
		if chars.ByteAt(text, end) == ')' && strings.Contains(chars.Before(text, i, 2*naming.MaxLength), "cmp.Or(") {
			return max(i, s.afterFallback(i, at))
		}
		if !chars.Quote.At(text, end) {
			return i
		}
	}
	n := naming.EndingAt(text, end)
	if text[i] == '(' && slices.Contains(fallbackMethods, n.Text) {
		return max(i, s.afterFallback(i-len(n.Text), at))
	}
	if n.Strength <= naming.Weak {
		return i
	}
	isFirstArgument := chars.ByteAt(text, chars.Space.Start(text, max(0, end-len(n.Text)-1))-1) == '('
	if text[i] == ',' && !isFirstArgument && !strings.HasPrefix(n.Text, "--") {
		return i // a list of words
	}
	if text[i] == '(' && !strings.HasPrefix(strings.ToLower(n.Text), "set") && !strings.HasPrefix(strings.ToLower(n.Text), "with") {
		n.Strength = naming.Weak
	}
	return s.value(n, at, true)
}

// afterWord reads a value that only a space parts from its name: a flag, "Bearer",
// a line of .netrc or SQL, a sentence.
func (s *scanner) afterWord(i int) int {
	text := s.text
	at := chars.Space.End(text, i)
	if at+minValue > len(text) || !chars.Word.At(text, i-2) || chars.Space.In(text[at:at+3]) || chars.OneOf(text[at], "=:({/") {
		return at
	}
	// Most of what gets here is prose, where a short word follows.
	j := chars.Letter.End(text, at)
	if chars.ByteAt(text, j) == '.' || chars.ByteAt(text, j) == ',' {
		j++
	}
	isShortWord := j-at < 10 && (j == len(text) || chars.Space.Has(text[j]))
	isCall := chars.ByteAt(text, j) == '(' && chars.Lower.Has(text[at])
	if isShortWord || isCall {
		return at
	}
	lead := chars.Before(text, i, naming.MaxLength)
	w := lead[chars.Word.Start(lead, len(lead)):]
	switch {
	case text[at] == '-':
		if text[at+1] == 'p' && !chars.Space.Has(text[at+2]) && chars.ContainsAny(chars.Before(text, at, 160), "mysql", "mariadb") {
			return s.value(naming.Name{Text: "-p", Strength: naming.Password}, at+2, false)
		}
		if !strings.EqualFold(w, "bearer") {
			return at
		}
	case w == "-u" || w == "--user" || w == "--proxy-user":
		return s.afterUser(at)
	case isPasswordFlag(w, chars.Before(text, i, 160)), chars.HasSuffixFold(lead, "identified by"):
		return s.value(naming.Name{Text: w, Strength: naming.Password}, at, false)
	case w == "Basic" || w == "basic":
		if end := chars.Base64.End(text, at); isBasicCredential(text[at:end]) {
			s.claim(at, end, Secret)
		}
		return at
	case w == "or":
		return max(at, s.afterFallback(i-len("or"), at))
	case strings.HasSuffix(w, "SecureString"): // PowerShell's conversion, or the type of a parameter in AWS
		return s.value(naming.Name{Text: w, Strength: naming.Password}, at, true)
	case w == "is":
		i = max(0, i-len(" is"))
	}
	n := naming.EndingAt(text, i)
	if n.Strength <= naming.Weak || isProse(lead, w, text[at:min(len(text), at+naming.MaxLength)]) {
		return at
	}
	isFlag := strings.HasPrefix(n.Text, "-")
	if !isFlag && !chars.Quote.At(text, at) && w != "is" && chars.Lower.In(n.Text) && !strings.EqualFold(w, "bearer") {
		// "the token ErrX509Invalid" is prose, and "password Uint8Array" a declaration.
		return s.value(inProse(n), at, true)
	}
	return s.value(n, at, false)
}

// isProse reports whether the word w, which ends lead and seems to name a secret, does not name the text that follows it.
func isProse(lead, w, following string) bool {
	isVerb := strings.EqualFold(w, "pass")
	isFile := strings.HasSuffix(lead, "/passwd")
	if isVerb || isFile {
		return true
	}
	next := following[:chars.Space.Next(following, 0)]
	plain := strings.TrimRight(next, "*:.,")
	isCompound := chars.HasSuffixFold(w, "-pass") && chars.Letter.At(w, 0) && (chars.Letter | chars.Dash).All(plain) // multi-pass sorting
	endsEmphasis := strings.Contains(lead, "**") && strings.Contains(next, "**") && chars.Letter.All(plain)
	return (isCompound || endsEmphasis) && chance.Randomness(plain) < 0
}

// isPasswordFlag reports whether a short flag takes a password in the command that lead is the start of.
func isPasswordFlag(flag, lead string) bool {
	switch flag {
	case "-p":
		return chars.ContainsAny(lead, "sshpass", " login ", "mongo")
	case "-a":
		return strings.Contains(lead, "redis-cli")
	case "-P":
		return strings.Contains(lead, "sqlcmd")
	}
	return false
}

// inProse returns the name as it counts in a sentence, where a strong name is only a weak one.
func inProse(n naming.Name) naming.Name {
	if n.Strength != naming.Strong {
		return n
	}
	n.Strength = naming.Weak
	if chars.HasSuffixFold(n.Text, "token") || chars.HasSuffixFold(n.Text, "key") && len(n.Text) > len("key") {
		n.Text = strings.ToUpper(n.Text) // isKey accepts more values for a weak name that is in capitals
	}
	return n
}

// afterUser reads curl's user:password.
func (s *scanner) afterUser(at int) int {
	text := s.text
	if chars.Quote.Has(text[at]) {
		at++
	}
	i := (chars.Token | chars.AtSign).End(text, at)
	if chars.ByteAt(text, i) != ':' || strings.HasPrefix(text[i:], "://") || !isCurl(chars.Before(text, at, 400)) {
		return at
	}
	return s.value(naming.Name{Text: "-u", Strength: naming.Password}, i+1, false)
}

// isCurl reports whether lead, which ends in a flag, is a curl command or a continuation line.
func isCurl(lead string) bool {
	return strings.Contains(lead, "curl") || strings.HasPrefix(strings.TrimLeft(lead, " \t"), "-")
}

// afterBlockScalar reads the line after YAML's "name: |" or "name: >-".
func (s *scanner) afterBlockScalar() {
	head := strings.TrimRight(chars.Before(s.previous, len(s.previous), 2*naming.MaxLength), "\r-")
	if !strings.HasSuffix(head, ": |") && !strings.HasSuffix(head, ": >") {
		return
	}
	text := strings.TrimRight(s.text, " \r")
	start := chars.Space.End(text, 0)
	n := naming.EndingAt(head, len(head)-len(": |"))
	isIndentedWord := start > 0 && !(chars.Space | chars.Quote).In(text[start:])
	if n.Strength > naming.Weak && isIndentedWord && s.isSecret(n, text[start:], false) {
		s.claim(start, len(text), Secret)
	}
}
