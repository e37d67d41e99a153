package script

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

type walker struct {
	visitor Visitor
	home    string
	// source is the text that the nodes being followed were parsed from.
	source    string
	functions map[string]*function
	// written is what the line has put into files so far.
	written     map[string]*Stream
	work, depth int
	err         error
}

type function struct {
	body    *syntax.Stmt
	source  string
	running bool
}

// list follows statements in order and returns what they print.
func (w *walker) list(statements []*syntax.Stmt, sc *scope) *Stream {
	var out, download *Stream
	var printed []string
	for _, statement := range statements {
		if out = w.statement(statement, sc); out != nil && out.Known && sc.piped && w.spend(len(out.Text)) {
			printed = append(printed, out.Text)
		} else if out.Downloaded() {
			download = out
		}
		// When a cd fails, the next statement still runs, somewhere else.
		if sc.doubtful && !sc.exits {
			sc.dir = ""
		}
		sc.doubtful = false
	}
	switch {
	case download != nil && sc.piped:
		return download
	case len(printed) > 1 && out != nil && out.Known:
		return &Stream{Text: strings.Join(printed, "\n"), Known: true, From: out.From}
	}
	return out
}

func (w *walker) statement(s *syntax.Stmt, sc *scope) *Stream {
	if s == nil || !w.enter() {
		return nil
	}
	defer w.leave()
	if s.Background {
		subshell := *sc
		sc = &subshell
	}
	outer := sc.input
	for _, r := range s.Redirs {
		if in := w.redirectedInput(r, sc); in != nil {
			sc.input = in
		}
	}
	start := *sc
	out := w.compound(s.Cmd, sc)
	sc.input = outer
	for _, r := range s.Redirs {
		w.redirectOutput(r, out, &start)
	}
	return out
}

func (w *walker) compound(node syntax.Command, sc *scope) *Stream {
	switch n := node.(type) {
	case nil:
	case *syntax.CallExpr:
		return w.call(n, sc)
	case *syntax.BinaryCmd:
		return w.chain(n, sc)
	case *syntax.Block:
		return w.list(n.Stmts, sc)
	case *syntax.Subshell:
		subshell := *sc
		return w.list(n.Stmts, &subshell)
	case *syntax.IfClause:
		w.branches(n, sc)
	case *syntax.CaseClause:
		w.fields(n.Word, sc)
		outcomes := []scope{*sc}
		for _, item := range n.Items {
			branch := *sc
			w.list(item.Stmts, &branch)
			outcomes = append(outcomes, branch)
		}
		w.merge(sc, outcomes...)
	case *syntax.WhileClause:
		w.list(n.Cond, sc)
		w.list(n.Do, sc)
	case *syntax.ForClause:
		w.loop(n, sc)
	case *syntax.FuncDecl:
		w.define(n, sc)
	case *syntax.DeclClause:
		for _, assign := range n.Args {
			w.assign(assign, n.Variant.Value == "export", sc)
		}
	case *syntax.TimeClause:
		return w.statement(n.Stmt, sc)
	case *syntax.CoprocClause:
		w.statement(n.Stmt, sc)
	default:
		w.substitutions(n, sc)
	}
	return nil
}

// chain follows a run of &&, || or |. The tree leans left as far as the run is long, so it is flattened first.
func (w *walker) chain(last *syntax.BinaryCmd, sc *scope) *Stream {
	isPipe := func(b *syntax.BinaryCmd) bool { return b.Op == syntax.Pipe || b.Op == syntax.PipeAll }
	links := []*syntax.BinaryCmd{last}
	for {
		left := links[len(links)-1].X
		next, ok := left.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(next) != isPipe(last) || len(left.Redirs) > 0 {
			break
		}
		links = append(links, next)
	}
	slices.Reverse(links)
	if isPipe(last) {
		stage := *sc
		stage.piped = true
		out := w.statement(links[0].X, &stage)
		for _, link := range links {
			stage = *sc
			if stage.input, stage.piped = out, true; out == nil {
				stage.input = &Stream{}
			}
			out = w.statement(link.Y, &stage)
		}
		return out
	}
	outer := sc.absent
	out := w.statement(links[0].X, sc)
	for _, link := range links {
		tested := link.X
		if inner, ok := tested.Cmd.(*syntax.BinaryCmd); ok && inner.Op == link.Op {
			tested = inner.Y
		}
		if file := w.absentIf(tested, link.Op == syntax.AndStmt, sc); file != "" {
			sc.absent = file
		}
		if link.Op == syntax.AndStmt {
			out = w.statement(link.Y, sc)
			continue
		}
		otherwise := *sc
		w.statement(link.Y, &otherwise)
		if sc.absent = outer; leaves(link.Y) {
			sc.doubtful = false
		} else {
			w.merge(sc, *sc, otherwise)
		}
	}
	sc.absent = outer
	return out
}

// leaves reports whether a statement ends by leaving the script, function or loop.
func leaves(s *syntax.Stmt) bool {
	if block, ok := s.Cmd.(*syntax.Block); ok && len(block.Stmts) > 0 {
		s = block.Stmts[len(block.Stmts)-1]
	}
	call, ok := s.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && slices.Contains([]string{"exit", "return", "continue", "break"}, call.Args[0].Lit())
}

func (w *walker) branches(n *syntax.IfClause, sc *scope) {
	var outcomes []scope
	rest := *sc
	for ; n != nil && len(n.Cond) > 0; n = n.Else {
		w.list(n.Cond, &rest)
		then := rest
		if file := w.absentIf(n.Cond[0], true, &rest); file != "" {
			then.absent = file
		} else if file := w.absentIf(n.Cond[0], false, &rest); file != "" {
			rest.absent = file
		}
		w.list(n.Then, &then)
		outcomes = append(outcomes, then)
	}
	if n != nil {
		w.list(n.Then, &rest)
	}
	w.merge(sc, append(outcomes, rest)...)
}

// absentIf returns the file that does not exist when the statement, a test, has the given result.
func (w *walker) absentIf(s *syntax.Stmt, result bool, sc *scope) string {
	negated := s.Negated
	var operator string
	var file *syntax.Word
	switch n := s.Cmd.(type) {
	case *syntax.CallExpr:
		if len(n.Args) < 3 || !slices.Contains([]string{"test", "["}, n.Args[0].Lit()) {
			return ""
		}
		args := n.Args[1:]
		if args[0].Lit() == "!" {
			negated, args = !negated, args[1:]
		}
		if len(args) == 2 || len(args) == 3 {
			operator, file = args[0].Lit(), args[1]
		}
	case *syntax.TestClause:
		test, ok := n.X.(*syntax.UnaryTest)
		if ok && test.Op == syntax.TsNot {
			negated = !negated
			test, ok = test.X.(*syntax.UnaryTest)
		}
		if ok {
			operator = test.Op.String()
			file, _ = test.X.(*syntax.Word)
		}
	}
	if file == nil || negated != result || !slices.Contains([]string{"-e", "-f", "-s", "-r"}, operator) {
		return ""
	}
	return sc.path(w.single(file, sc))
}

func (w *walker) loop(n *syntax.ForClause, sc *scope) {
	iter, ok := n.Loop.(*syntax.WordIter)
	if !ok {
		w.substitutions(n.Loop, sc)
		w.list(n.Do, sc)
		return
	}
	values := w.words(iter.Items, sc)
	if len(iter.Items) == 0 {
		values = sc.arguments
	}
	if len(values) == 0 {
		values = []Word{unknown("$"+iter.Name.Value, nil)}
	}
	repeats := sc.repeats
	if repeats*len(values) > maxRepeats {
		sc.set(iter.Name.Value, false, values...)
		w.list(n.Do, sc)
		return
	}
	sc.repeats *= len(values)
	for _, value := range values {
		sc.set(iter.Name.Value, false, value)
		w.list(n.Do, sc)
	}
	sc.repeats = repeats
}

func (w *walker) define(n *syntax.FuncDecl, sc *scope) {
	if n.Name == nil {
		subshell := *sc
		w.statement(n.Body, &subshell)
		return
	}
	if w.functions == nil {
		w.functions = map[string]*function{}
	}
	w.functions[n.Name.Value] = &function{body: n.Body, source: w.source}
}

func (w *walker) callFunction(f *function, c *Command, sc *scope) *Stream {
	if f.running {
		c.Recursive = sc.piped
		w.visitor.Command(c)
		return nil
	}
	source, arguments := w.source, sc.arguments
	f.running, w.source, sc.arguments = true, f.source, c.Args
	out := w.statement(f.body, sc)
	f.running, w.source, sc.arguments = false, source, arguments
	return out
}

func (w *walker) call(n *syntax.CallExpr, sc *scope) *Stream {
	words := w.words(n.Args, sc)
	if len(words) > 0 && len(n.Assigns) > 0 && !slices.Contains([]string{"read", "cd"}, words[0].Text) {
		own := *sc
		sc = &own
	}
	for _, assign := range n.Assigns {
		w.assign(assign, len(words) > 0, sc)
	}
	if len(words) > 0 {
		if f := w.functions[words[0].Text]; f != nil {
			return w.callFunction(f, w.command(words, sc), sc)
		}
	}
	return w.run(words, sc)
}

func (w *walker) assign(a *syntax.Assign, exported bool, sc *scope) {
	var values []Word
	switch {
	case a.Array != nil:
		for _, element := range a.Array.Elems {
			values = append(values, w.fields(element.Value, sc)...)
		}
	case a.Value != nil:
		values = w.expand(a.Value.Parts, quoted, true, sc)
	case a.Naked:
		return
	default:
		values = []Word{{}}
	}
	if a.Name == nil {
		return
	}
	if a.Append || a.Index != nil {
		old, _ := w.lookup(a.Name.Value, sc)
		if a.Array == nil && a.Index == nil {
			values = []Word{unknown("$"+a.Name.Value, nil)}
		} else if w.spend(len(old) * stepCost) {
			values = slices.Concat(old, values)
		}
	}
	sc.set(a.Name.Value, exported, values...)
}

func (w *walker) command(words []Word, sc *scope) *Command {
	c := &Command{Dir: sc.dir, Place: sc.place, Input: sc.input, Absent: sc.absent, walker: w, scope: *sc}
	if len(words) > 0 {
		c.Name, c.Program, c.Args = programName(words[0].Text), words[0], words[1:]
		// The words of a substitution are no path to take the end of.
		if c.Program.Unknown && strings.HasSuffix(c.Program.Pattern, "*") {
			c.Name = c.Program.Text
		}
	}
	return c
}

// run follows one simple command and returns what it prints.
func (w *walker) run(words []Word, sc *scope) *Stream {
	if len(words) == 0 || !w.spend(commandCost+len(words)*4) || !w.enter() {
		return nil
	}
	defer w.leave()
	c := w.command(sc.fill(words), sc)
	if out, ok := w.unwrap(c, sc); ok {
		return out
	}
	w.visitor.Command(c)
	w.builtin(c, sc)
	if c.Name == "find" || c.Name == "fd" {
		w.foundFiles(c, sc)
	}
	return w.output(c)
}
