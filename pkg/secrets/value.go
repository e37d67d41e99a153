package secrets

import (
	"slices"
	"strings"

	"downshift/pkg/secrets/internal/chance"
	"downshift/pkg/secrets/internal/chars"
	"downshift/pkg/secrets/internal/naming"
)

// value claims the value of the name n, at text[at], if it is a secret. It returns where the search goes on.
// inCode says that the syntax suggests a program, where a bare word is a variable.
func (s *scanner) value(n naming.Name, at int, inCode bool) int {
	text := s.text
	if isStringPrefix(text, at) {
		at++
	}
	start, end, bare := s.valueAt(at)
	if phraseEnd := recoveryPhraseEnd(n, text, start); phraseEnd > start && phraseEnd >= end {
		s.claim(start, phraseEnd, Secret)
		return phraseEnd
	}
	v := text[start:end]
	expression := bare && isExpression(v, chars.ByteAt(text, end), n) && !isUndecoded(v)
	if !expression && s.isSecret(n, v, inCode && bare) {
		s.claim(start, end, Secret)
		return end
	}
	if s.exhausted(end - at) {
		return end
	}
	return at
}

// isUndecoded reports whether v has bytes that are not UTF-8. In UTF-16 half of a letter can look like a bracket.
func isUndecoded(v string) bool { return strings.ContainsRune(v, '\ufffd') }

// valueAt returns the place of the value at text[at], without its quotes and without a scheme such as "Bearer".
// The value is bare if it has neither.
func (s *scanner) valueAt(at int) (start, end int, bare bool) {
	text := s.text
	if chars.Quote.At(text, at) {
		start, end = at+1, s.quotedEnd(at)
		scheme, rest, _ := strings.Cut(text[start:min(end, start+16)], " ")
		if rest != "" && isScheme(scheme) {
			start += len(scheme) + 1
		}
		return start, end, false
	}
	end = bareEnd(text, at)
	if isScheme(text[at:end]) && chars.ByteAt(text, end) == ' ' {
		return end + 1, bareEnd(text, end+1), false
	}
	return at, end, true
}

// schemes may stand before the credential in an Authorization header.
var schemes = []string{"bearer", "basic", "token", "bot", "apikey", "key", "ssws", "oauth", "splunk"}

// isScheme reports whether w is a scheme of the Authorization header.
func isScheme(w string) bool {
	return len(w) <= 6 && slices.Contains(schemes, strings.ToLower(w))
}

// isStringPrefix recognises the letter of b"...", r'...' and the like.
func isStringPrefix(text string, at int) bool {
	return chars.Quote.At(text, at+1) && chars.OneOf(text[at], "bruL@")
}

// quotedEnd returns the end of the string that the quote at text[open] opens.
func (s *scanner) quotedEnd(open int) int {
	text, depth := s.text, s.width(open)
	// What looks like an opening quote closes a string: "password=" + input.
	if chars.OneOf(chars.ByteAt(text, open+1), ",:]}) \t\r") {
		return open + 1
	}
	for i := open + 1; i < len(text); i++ {
		switch b := text[i]; {
		case b == text[open] && s.width(i) <= depth, b == '\r':
			return i
		case b == '"' && text[open] != '"' && chars.OneOf(chars.ByteAt(text, i+1), ",:]} \t\r\n"): // the end of a JSON string around it
			return i
		}
	}
	return len(text)
}

// bareEnd returns the end of the unquoted value at text[at]. Punctuation is part
// of it, as in a generated password, unless it starts the next field or ends a sentence.
func bareEnd(text string, at int) int {
	end := at
	depth := 0 // opening brackets less closing ones
	for ; end < len(text) && !(chars.Space | chars.Quote).Has(text[end]); end++ {
		b := text[end]
		if chars.Token.Has(b) {
			continue
		}
		startsClosingTag := b == '<' && chars.ByteAt(text, end+1) == '/'
		if startsClosingTag || chars.OneOf(b, "&;,") && startsNextField(text, end) {
			break
		}
		switch b {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
	}
	// Closing brackets that the value has not opened, and the punctuation of a sentence, are taken off its end.
	for ; end > at; end-- {
		if b := text[end-1]; depth < 0 && chars.OneOf(b, ")]}") {
			depth++
		} else if !chars.OneOf(b, `.,;:\>`) {
			break
		}
	}
	return end
}

// startsNextField reports whether the sign at text[i] ends a value, as it does in "&page=2", "&&" and ";User Id=".
func startsNextField(text string, i int) bool {
	rest := text[i+1 : min(len(text), i+1+naming.MaxLength)]
	field := rest[:chars.Dotted.End(rest, 0)]
	next := chars.ByteAt(rest, len(field))
	switch {
	case field == "":
		return next == '&'
	case next == '=' || next == ':':
		return chance.Randomness(field) < 4*chance.Bit
	}
	return text[i] == ';' && next == ' ' && chance.Randomness(field) < 0
}

// isExpression reports whether the unquoted value v of the name n is code: a call, an index, a member of something.
// next is the byte after v.
func isExpression(v string, next byte, n naming.Name) bool {
	v = strings.TrimLeft(v, "&*!@$-+^")
	head := v[:chars.Word.End(v, 0)]
	rest := v[len(head):]
	opensBracket := chars.OneOf(chars.ByteAt(rest, 0), "([{<")
	switch {
	case head == "":
		return opensBracket && (chance.Randomness(v) < 4*chance.Bit || strings.HasPrefix(v, "[]"))
	case chance.Randomness(head) >= 6*chance.Bit:
		return false
	case opensBracket:
		namedAsInCode := chars.Lower.In(n.Text) && len(head) > 2
		endsAsInCode := chars.Quote.Has(next) || chars.OneOf(v[len(v)-1], "([{)]}")
		return namedAsInCode || endsAsInCode || chance.Randomness(v) < 0
	case chars.StartsWithAny(rest, memberOperators):
		return isMember(v)
	}
	return false
}

// memberOperators join an object to its member. The dash of "->" is read as a part of the word before it.
var memberOperators = []string{".", "?.", "!.", "::", ">"}

// isMember tells a member of something, such as config.v2Password, from a password with a dot, such as Summer.2024!.
func isMember(v string) bool {
	for part := range strings.FieldsFuncSeq(v, func(r rune) bool { return r > 0x7f || !chars.Alnum.Has(byte(r)) }) {
		if len(part) >= 8 && (chance.IsHexKey(part) || chance.Randomness(part) >= 8*chance.Bit) {
			return false
		}
	}
	if strings.ContainsAny(v, "([") || chars.Lower.Has(v[0]) {
		return true
	}
	endsInNumber := chars.Digit.At(v, len(strings.TrimRight(v, "!"))-2)
	return !endsInNumber && !strings.ContainsAny(v, "#%@")
}

// isSecret judges the value v of the name n. inCode says that a bare word there is likely to be a variable.
func (s *scanner) isSecret(n naming.Name, v string, inCode bool) bool {
	if len(v) < minValue || isReference(v) || isSample(v) || isLocation(v) || isTypeOrConstant(v) {
		return false
	}
	if isTimestamp(v) || saysItIsATest(v) {
		return false
	}
	if chars.Space.In(v) {
		return mayBeChosen(n, v) && isPassphrase(n, v)
	}
	if inCode && isVariable(n, v) {
		return false
	}
	if mayBeChosen(n, v) {
		// People repeat letters more than generators do.
		return isPassword(v) && chance.Entropy(v) > s.o.ContextMinEntropy-0.5
	}
	if isPublicValue(n, v) || !isASCII(v) || isSampleLogin(decodeText(v)) || chance.Entropy(v) <= s.o.ContextMinEntropy {
		return false
	}
	return isKey(n, v)
}

// isVariable reports whether v, the value of n in a program, is the name of a variable.
func isVariable(n naming.Name, v string) bool {
	isIdentifier := chars.Word.All(v) && !chars.Digit.Has(v[0]) && !strings.Contains(v, "-")
	if !isIdentifier || chance.IsHexKey(v) || chance.Randomness(v) >= 6*chance.Bit {
		return false
	}
	// Words that end in a number of several digits are more like a password than a variable.
	likePassword := n.Strength == naming.Password && isChosen(v) && !namesSecret(v) && chars.Digit.At(v, len(v)-2)
	return !likePassword
}

// mayBeChosen reports whether a person, and not a generator, may have made up the value v of the name n.
func mayBeChosen(n naming.Name, v string) bool {
	if n.Strength == naming.Strong && chars.HasSuffixFold(n.Text, "secret") {
		// In "secret: db-login-2", the value only names a secret that is kept elsewhere.
		isResourceName := chars.Lower.In(n.Text) && (chars.Lower | chars.Digit | chars.Dash | chars.Dot).All(v)
		return !isResourceName
	}
	return n.Strength == naming.Password
}

// isPublicValue reports whether v says of itself that it is public, and says so clearly enough to outweigh the name n.
func isPublicValue(n naming.Name, v string) bool {
	if !isPublic(v) {
		return false
	}
	return n.Strength == naming.Weak || chars.StartsWithAny(v, publicMagic) || strings.HasPrefix(v, "pk_") || strings.HasPrefix(v, "sha")
}

// isKey reports whether v is random enough to be a generated key. How random that is depends on its name n.
func isKey(n naming.Name, v string) bool {
	nameInCapitals := !chars.Lower.In(n.Text)
	switch {
	case n.Strength == naming.Weak:
		if len(v) < 16 || !(chars.Token | chars.Equals).All(v) || isPath(v) {
			return false
		}
		return looksLikeKey(v) || nameInCapitals && len(n.Text) > len("keys") && chars.Digit.In(v) && chance.IsGenerated(v)
	case chars.Digit.All(v):
		return len(v) >= 16
	case len(v) >= 20 && chars.Alnum.All(v) && chars.Digit.In(v) && chance.Randomness(v) > -len(v)*chance.Bit/3:
		return true
	case nameInCapitals && isChosen(v) && chance.MixedCase(v) && !namesSecret(v):
		return true
	}
	// Without a digit, an abbreviation is too easily taken for chance.
	return chance.IsGenerated(v) && (chars.Digit.In(v) || len(v) >= 16 && chance.Randomness(v) >= 6*chance.Bit)
}

// isPassword reports whether v is more than a plain word, name or number.
func isPassword(v string) bool {
	switch {
	case !chars.Letter.In(v):
		return len(v) >= 8 && chars.Digit.All(v) && !chance.IsPattern(v)
	case isChosen(v), len(v) >= 10 && chance.Randomness(v) >= 3*chance.Bit:
		return true
	}
	// Several words in a row: correct-horse-battery.
	return len(v) >= 16 && (chars.Lower | chars.Dash).All(v) && !strings.Contains(v, "_") && !namesSecret(v)
}

// isChosen reports whether v has the letters with a digit or a sign that password rules ask for.
func isChosen(v string) bool {
	if !chars.Letter.In(v) || isVersion(v) {
		return false
	}
	return chars.Digit.In(v) || len(v) >= 8 && strings.ContainsAny(v[1:], "!@#$%^&*") && isASCII(v)
}

// namesSecret reports whether v speaks of a secret, as the name of a variable or a label does.
func namesSecret(v string) bool {
	return chars.ContainsAny(strings.ToLower(v), "pass", "pwd", "secret", "token", "key", "credential", "auth")
}

// isTypeOrConstant recognises the words of programs that have digits in them.
func isTypeOrConstant(v string) bool {
	if number, ok := strings.CutPrefix(strings.TrimPrefix(v, "-"), "0x"); ok {
		return len(number) <= 16 && chars.Hex.All(number)
	}
	return len(v) < 24 && chance.Randomness(v) < 3*chance.Bit &&
		chars.ContainsAny(strings.ToLower(v), "int8", "int16", "int32", "int64", "utf8", "utf16", "base64", "sha256", "sha512", "bytes32")
}

func isVersion(v string) bool {
	v = strings.TrimLeft(v, "^~>=<v")
	i := chars.Digit.End(v, 0)
	hasMinor := chars.ByteAt(v, i) == '.' && (chars.Digit.At(v, i+1) || chars.ByteAt(v, i+1) == 'x')
	return i > 0 && hasMinor && chars.ByteAt(v, chars.Alnum.End(v, i+1)) == '.'
}

// isTimestamp reports whether v is a date and a time, as in a list of secrets that gives only their names.
func isTimestamp(v string) bool {
	date, clock, _ := strings.Cut(strings.TrimSuffix(v, "Z"), "T")
	isDate := len(date) == len("2006-01-02") && date[4] == '-' && date[7] == '-' && (chars.Digit | chars.Dash).All(date)
	return isDate && chars.ByteAt(clock, 2) == ':' && (chars.Digit | chars.Colon | chars.Dot | chars.Dash | chars.Plus).All(clock)
}

func isASCII(v string) bool {
	for i := range len(v) {
		if v[i] > '~' {
			return false
		}
	}
	return true
}

// isReference reports whether v is a variable or a template that stands for the value.
func isReference(v string) bool {
	if chars.ContainsAny(v, "${", "{{", "\x00", `\x`) || strings.HasPrefix(v, "$(") {
		return true
	}
	if v[0] == '<' && (strings.Contains(v, ">") || chance.Randomness(v) < 0) {
		return true
	}
	if chars.OneOf(v[0], "$%{@:[") && isVariableName(strings.Trim(v, "$%{}@:[]()")) {
		return true
	}
	// A generated password may have these signs in it too.
	return chars.ContainsAny(v, "$(", "#{", "%(", "%s", "%v", "%d", "%q", "{0}", "{}") && chance.Randomness(v) < 3*chance.Bit
}

// isVariableName reports whether s, which follows a sign such as $ or %, is a name and not the rest of a password.
func isVariableName(s string) bool {
	if !(chars.Dotted | chars.Colon).All(s) {
		return false
	}
	return !chars.Lower.In(s) || !chars.Upper.In(s) && !chars.Digit.In(s) || chance.Randomness(s) < 0
}

// locationPrefixes start a path, or a reference to a store of secrets.
var locationPrefixes = []string{"./", "../", "~/", "arn:", "vault:", "env:", "file:", "ENC["}

// isLocation reports whether v says where the secret is kept.
func isLocation(v string) bool {
	hasDrive := len(v) > 3 && v[1] == ':' && v[2] == '\\'
	if hasDrive || strings.Contains(v, "://") || chars.StartsWithAny(v, locationPrefixes) {
		return true
	}
	if !chars.Token.All(v) || !isPath(v) {
		return false
	}
	if v[0] == '/' {
		return true
	}
	// A relative path is made of words. If it ends in a digit, as passwords do, it also needs two slashes.
	return chance.Randomness(v) < 0 && (!chars.Digit.At(v, len(v)-1) || strings.Count(v, "/") >= 2)
}

// sampleWords give away a value that documentation made up.
var sampleWords = []string{
	"example", "changeme", "change_me", "change-me", "changeit", "changethis", "change-this", "placeholder", "redacted",
	"dummy", "sample", "your_", "your-", "yourpass", "yourapi", "yoursecret", "yourtoken", "replace", "insert_", "_here", "-here",
	"xxxxx", "****", "...", "…", "•••", "00000000", "foobar", "notreal", "fake-", "fake_",
}

// stockWords, with a small number or a sign after them, are everybody's sample passwords.
var stockWords = []string{
	"password", "passw0rd", "p@ssw0rd", "p@ssword", "pa$$word", "passwd", "pass", "secret", "s3cr3t", "s3cret", "secr3t",
	"admin", "root", "test", "testing", "testpass", "testpassword", "mypassword", "mypass", "mysecret", "mysecretpassword",
	"postgres", "mysql", "user", "guest", "abc", "hunter", "qwerty", "token",
	"opensesame", // from the standard for Basic authentication
}

// isSample reports whether v is a stand-in that nobody needs hidden.
func isSample(v string) bool {
	if len(v) > maxToken/2 {
		return false
	}
	v = strings.ToLower(v)
	stem := strings.ReplaceAll(strings.TrimRight(v, "123456!_-"), " ", "")
	return chars.ContainsAny(v, sampleWords...) || len(stem) <= 16 && slices.Contains(stockWords, stem)
}
