package formats

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// handedOver returns the quoting that each mark needs once the shell has taken its own quotes off: that of the file
// which a command writes, or of the JSON or URL that it is given.
func handedOver(tree *syntax.File) map[string]quoting {
	quotings := map[string]quoting{}
	keep := func(found map[string]quoting) { // the first to place a mark knows the most about it
		for name, q := range found {
			if _, placed := quotings[name]; !placed {
				quotings[name] = q
			}
		}
	}
	files := map[*syntax.Stmt]string{} // where the output of a statement ends up
	syntax.Walk(tree, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Stmt:
			if file := outputFile(n); file != "" {
				files[n] = file
			}
			for _, part := range partsOf(n) {
				files[part] = files[n]
			}
			keep(inStatement(n, files[n]))
		case *syntax.Word:
			keep(eachMark(textOf(n.Parts, unquotedEscapes), inString))
		}
		return true
	})
	return quotings
}

// outputFile returns the file into which a statement's output is redirected or goes through tee, or "".
func outputFile(s *syntax.Stmt) string {
	for _, r := range s.Redirs {
		writes := slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll}, r.Op)
		if file := textOf(r.Word.Parts, unquotedEscapes); writes && (r.N == nil || r.N.Value == "1") && !strings.HasPrefix(file, "/dev/") {
			return file
		}
	}
	if pipe, ok := s.Cmd.(*syntax.BinaryCmd); ok && pipe.Op == syntax.Pipe {
		if program, _ := commandOf(pipe.Y); program == "tee" || program == "cat" {
			return outputFile(pipe.Y)
		}
	}
	if program, args := commandOf(s); program == "tee" && len(args) > 0 {
		return args[len(args)-1]
	}
	return ""
}

// partsOf returns the statements whose output makes up that of s.
func partsOf(s *syntax.Stmt) []*syntax.Stmt {
	switch c := s.Cmd.(type) {
	case *syntax.Block:
		return c.Stmts
	case *syntax.Subshell:
		return c.Stmts
	case *syntax.BinaryCmd:
		if program, _ := commandOf(c.Y); c.Op == syntax.Pipe && program != "tee" && program != "cat" {
			return []*syntax.Stmt{c.Y}
		}
		return []*syntax.Stmt{c.X, c.Y}
	}
	return nil
}

func commandOf(s *syntax.Stmt) (program string, args []string) {
	if call, ok := s.Cmd.(*syntax.CallExpr); ok {
		for _, word := range call.Args {
			args = append(args, textOf(word.Parts, unquotedEscapes))
		}
	}
	if len(args) > 0 && (args[0] == "sudo" || args[0] == "command") {
		args = args[1:]
	}
	if len(args) == 0 {
		return "", nil
	}
	return path.Base(args[0]), args[1:]
}

var echoed = limited("echo", func(value string) bool { return !strings.Contains(value, `\`) },
	`the echo of some shells would change its backslashes. Use printf '%s\n' in place of echo`)

// inStatement places the marks that a statement prints, into a file if one is given, or hands to a known program.
func inStatement(s *syntax.Stmt, file string) map[string]quoting {
	program, args := commandOf(s)
	printed := func(text string) map[string]quoting {
		if file == "" || !strings.Contains(text, Mark) {
			return eachMark(text, inString)
		}
		return withFallback(formatOf(file, text), text)
	}
	switch program {
	case "echo":
		for len(args) > 0 && slices.Contains([]string{"-n", "-e", "-E", "-ne", "-en"}, args[0]) {
			args = args[1:]
		}
		quotings := printed(strings.Join(args, " "))
		for name, q := range quotings {
			quotings[name] = echoed.holding(q)
		}
		return quotings
	case "printf":
		return inPrintf(args, printed)
	case "sed", "awk", "eval":
		return eachMark(strings.Join(args, " "), func(mark) quoting { return code })
	case "sh", "bash", "ssh":
		if program == "ssh" || slices.Contains(args, "-c") {
			return eachMark(strings.Join(args, " "), func(mark) quoting { return code })
		}
	case "curl":
		return inFormData(args)
	case "cat", "tee":
		return printed(inputOf(s))
	}
	return eachMark(inputOf(s), inString)
}

// inputOf returns the text of a statement's heredoc or here-string.
func inputOf(s *syntax.Stmt) string {
	for _, r := range s.Redirs {
		switch {
		case r.Op == syntax.WordHdoc:
			return textOf(r.Word.Parts, unquotedEscapes)
		case r.Hdoc != nil && heredocQuoting(r).name == quotedHeredoc.name:
			return r.Hdoc.Lit()
		case r.Hdoc != nil:
			return textOf(r.Hdoc.Parts, "\\$`")
		}
	}
	return ""
}

func inPrintf(args []string, printed format) map[string]quoting {
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	if len(args) == 0 || args[0] == "-v" {
		return nil
	}
	layout := strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\"`, `"`, `\\`, `\`).Replace(args[0])
	pieces := strings.Split(layout, "%s")
	if hasOtherVerbs := strings.Contains(strings.ReplaceAll(strings.Join(pieces, ""), "%%", ""), "%"); hasOtherVerbs {
		return eachMark(strings.Join(args, " "), func(mark) quoting { return plainOnly("printf", "printf may change it. Use only %s there") })
	}
	// printf uses its layout again for as long as it has arguments.
	var text strings.Builder
	for rest := args[1:]; ; {
		for i, piece := range pieces {
			if i > 0 && len(rest) > 0 {
				text.WriteString(rest[0])
				rest = rest[1:]
			}
			text.WriteString(piece)
		}
		if len(rest) == 0 || len(pieces) == 1 {
			break
		}
	}
	quotings := printed(text.String())
	for _, m := range marksIn(layout) {
		quotings[m.name] = escaping("printf layout", strings.NewReplacer(`\`, `\\`, "%", "%%").Replace).holding(quotings[m.name])
	}
	return quotings
}

var beforeFormField = lazyPattern(`^([^\s{"]*&)?[\w.-]+=$`)

// inFormData places the marks in the fields of a form, which curl sends as they are.
func inFormData(args []string) map[string]quoting {
	quotings := map[string]quoting{}
	for i := 1; i < len(args); i++ {
		for _, m := range marksIn(args[i]) {
			if slices.Contains([]string{"-d", "--data", "--data-raw"}, args[i-1]) && beforeFormField().MatchString(m.before) {
				quotings[m.name] = percentEncoding
			}
		}
	}
	return quotings
}

// unquotedEscapes are the characters before which a backslash is dropped outside of quotes, of those that matter here.
const unquotedEscapes = "\\$`\"' {}[]&?"

// textOf returns the parts of a word as a program gets them, with a plain word for each expansion. A backslash is
// dropped before each of the escapes.
func textOf(parts []syntax.WordPart, escapes string) string {
	var text strings.Builder
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			for i := 0; i < len(p.Value); i++ {
				if p.Value[i] == '\\' && i+1 < len(p.Value) && strings.IndexByte(escapes, p.Value[i+1]) >= 0 {
					i++
				}
				text.WriteByte(p.Value[i])
			}
		case *syntax.SglQuoted:
			text.WriteString(p.Value)
		case *syntax.DblQuoted:
			text.WriteString(textOf(p.Parts, "\\$`\""))
		default:
			text.WriteString("expansion")
		}
	}
	return text.String()
}
