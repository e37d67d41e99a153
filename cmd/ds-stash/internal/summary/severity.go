package summary

import "bytes"

// A severity says how bad the news in a word or a line is.
type severity int8

const (
	routine severity = iota - 1 // a log level such as INFO, which tones down the rest of its line
	neutral
	warning
	failure
	fatal
)

// severityOf rates one word. A word in a language not listed here is still found if it is rare.
func severityOf(word []byte) severity {
	switch string(word) {
	case "INFO", "DEBUG", "TRACE", "PASS", "PASSED":
		return routine
	case "BREAKING", "GRAVE", "CRIT", "ALERT":
		return fatal
	case "ERR":
		return failure
	}
	if len(word) < 3 || len(word) > 64 {
		return neutral
	}
	var buf [64]byte
	lower := buf[:len(word)]
	ascii := true
	for i, c := range word {
		ascii = ascii && c < 0x80
		if isUpper(c) {
			c += 'a' - 'A'
		}
		lower[i] = c
	}
	switch string(lower) {
	case "fatal", "panic", "panicked", "critical", "severe", "emerg", "emergency", "traceback",
		"segfault", "segmentation", "sigsegv", "sigabrt", "sigkill", "oom", "oomkilled", "killed",
		"crash", "crashed", "deadlock", "corrupt", "corrupted", "corruption", "kritisch":
		return fatal
	case "error", "errors", "fail", "failed", "failing", "failure", "failures", "exception", "abort", "aborted",
		"denied", "refused", "rejected", "declined", "forbidden", "unauthorized", "unreachable", "unavailable",
		"unhealthy", "notready", "evicted", "exhausted", "destroyed", "unhandled", "uncaught",
		"erro", "erreur", "errore", "fehler", "fehlgeschlagen", "falha", "fallo", "fout":
		return failure
	case "warn", "warning", "warnings", "deprecated", "timed", "exceeded", "cannot", "unable", "conflict",
		"degraded", "revert", "rollback", "alert", "aviso", "warnung", "avertissement", "advertencia":
		return warning
	}
	switch {
	case !ascii:
		return foreignSeverity(word)
	case hasSuffix(word, "BackOff"), hasSuffix(word, "MemoryError"):
		return fatal
	case isUpper(word[0]) && (hasSuffix(word, "Error") || hasSuffix(word, "Exception") || hasPrefix(word, "ERR_")):
		return failure
	}
	return neutral
}

// foreignSeverity looks inside the word, as Chinese and Japanese put no spaces between words.
func foreignSeverity(word []byte) severity {
	isCyrillicOrEastAsian := func(r rune) bool { return r >= 'А' && r <= 'я' || r >= 'ぁ' }
	if !bytes.ContainsFunc(word, isCyrillicOrEastAsian) {
		return neutral
	}
	has := func(parts ...string) bool {
		for _, p := range parts {
			if bytes.Contains(word, []byte(p)) {
				return true
			}
		}
		return false
	}
	switch {
	case has("致命", "严重", "치명"):
		return fatal
	case has("エラー", "失敗", "错误", "失败", "오류", "шибка", "ОШИБКА"):
		return failure
	case has("警告", "경고"):
		return warning
	}
	return neutral
}

// harmless reports whether the severe word text[from:to] is part of a name
// (error-pages, /errors/, t.Error()) or is denied ("0 failed", "error": null).
func harmless(text []byte, from, to int) bool {
	before, after := text[:from], text[to:]
	startsName := len(after) > 1 && joinsName(after[0]) && isLetter(after[1])
	endsName := from > 0 && joinsName(text[from-1]) && !isUpper(text[from])
	isCall := hasPrefix(after, "(")
	if startsName || endsName || isCall {
		return true
	}
	if string(before) == "0 " || hasAnySuffix(before, " 0 ", " no ", "No ", "without ") {
		return true
	}
	after = bytes.TrimPrefix(after, []byte{'"'})
	if !hasPrefix(after, ":") && !hasPrefix(after, "=") {
		// A plural such as "errors" is severe only with a count before it.
		return text[to-1] == 's' && (from < 2 || !isDigit(text[from-2]))
	}
	value := bytes.TrimLeft(after[1:], " ")
	if hasPrefix(value, "0") {
		return len(value) == 1 || bytes.IndexByte([]byte(" ,;})"), value[1]) >= 0
	}
	for _, none := range []string{"null", "false", "<nil>", "None", `""`, "[]"} {
		if hasPrefix(value, none) {
			return true
		}
	}
	return false
}

func joinsName(c byte) bool { return c == '-' || c == '/' || c == '.' }

// statusSeverity rates the three-digit number at from, if what precedes makes it an HTTP status.
func statusSeverity(text []byte, from int) severity {
	if text[from] != '4' && text[from] != '5' {
		return neutral
	}
	label := bytes.TrimRight(text[max(0, from-16):from], ` ":=`)
	namesStatus := hasAnySuffix(label, "tatus", "tatus_code", "tatusCode") // after an S in either case
	if !namesStatus && !bytes.Contains(label, []byte("HTTP")) {
		return neutral
	}
	if text[from] == '5' {
		return failure
	}
	return warning
}
