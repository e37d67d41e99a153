package script

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// walker holds what all the shells of one line share.
type walker struct {
	visitor Visitor
	home    string
	// source is the text that the nodes being followed were parsed from.
	source    string
	functions map[string]*function
	// written is what the line has put into files so far.
	written map[string]*Stream
	// work is what is left of maxWork, and depth is the current nesting.
	work, depth int
	err         error
	unparsed    *SyntaxError
	// dirs holds the directories that the line has made so far.
	dirs map[string]bool
	// tracked counts the commands that the visitor has asked to track.
	tracked int
	// temporaries counts the calls of mktemp.
	temporaries int
	flow
}

// function is a shell function that the line defines. Its source is the text that its body was parsed from.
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
		out = w.statement(statement, sc)
		if out != nil && out.Known && sc.piped && w.spend(len(out.Text)) {
			printed = append(printed, out.Text)
		} else if out.Downloaded() {
			download = out
		}
		// When a cd fails, the next statement still runs, somewhere else.
		if sc.cdMayFail && !sc.exitsOnError {
			sc.dir = ""
		}
		sc.cdMayFail = false
	}
	switch {
	case download != nil && sc.piped:
		return download
	case len(printed) > 1 && out != nil && out.Known:
		return &Stream{Text: strings.Join(printed, "\n"), Known: true, From: out.From}
	}
	return out
}

// subshell follows statements in a copy of the shell, and returns what they print.
func (w *walker) subshell(statements []*syntax.Stmt, sc scope) (out *Stream) {
	w.inSubshell(func() { out = w.list(statements, &sc) })
	return out
}

// statement follows one statement, and returns what it prints, or nil.
func (w *walker) statement(s *syntax.Stmt, sc *scope) (out *Stream) {
	if s == nil || !w.enter() {
		return nil
	}
	defer w.leave()
	w.forgetStatus()
	switch {
	case s.Background || s.Disown:
		subshell := *sc
		w.aside(func() { out = w.redirected(s, &subshell) })
	case s.Negated:
		w.asCondition(func() { out = w.redirected(s, sc) })
		w.last = outcome{passed: w.last.failed, failed: w.last.passed}
	default:
		out = w.redirected(s, sc)
		if sc.exitsOnError && failsAsAWhole(s.Cmd) {
			w.exitOnFailure()
		}
	}
	return out
}

// failsAsAWhole reports whether set -e looks at the status of a command. In any other kind it looks at the parts.
func failsAsAWhole(node syntax.Command) bool {
	switch n := node.(type) {
	case *syntax.CallExpr, *syntax.Subshell:
		return true
	case *syntax.BinaryCmd:
		return isPipe(n)
	}
	return false
}

// redirected follows a statement's command with its redirections.
func (w *walker) redirected(s *syntax.Stmt, sc *scope) *Stream {
	past := w.last.either()
	outer := sc.input
	for _, r := range s.Redirs {
		if in := w.redirectedInput(r, sc); in != nil {
			sc.input = in
		}
	}
	// The shell opens the output files first, so a cd in the statement does not move them.
	start := *sc
	out := w.compound(s.Cmd, sc)
	sc.input = outer
	for _, r := range s.Redirs {
		w.redirectOutput(r, out, &start, past)
	}
	return out
}

// compound follows a command of any kind, and returns what it prints, or nil.
func (w *walker) compound(node syntax.Command, sc *scope) *Stream {
	switch n := node.(type) {
	case nil:
		// The statement has only redirections.
		return nil
	case *syntax.CallExpr:
		return w.call(n, sc)
	case *syntax.BinaryCmd:
		return w.chain(n, sc)
	case *syntax.Block:
		return w.list(n.Stmts, sc)
	case *syntax.Subshell:
		return w.subshell(n.Stmts, *sc)
	case *syntax.IfClause:
		w.branches(n, sc)
	case *syntax.CaseClause:
		w.cases(n, sc)
	case *syntax.WhileClause:
		w.inLoop(n, sc, func() { w.while(n, sc) })
	case *syntax.ForClause:
		w.inLoop(n, sc, func() { w.loop(n, sc) })
	case *syntax.FuncDecl:
		w.define(n, sc)
	case *syntax.DeclClause:
		for _, assign := range n.Args {
			w.assign(assign, n.Variant.Value == "export", sc)
		}
		w.forgetStatus()
	case *syntax.TimeClause:
		return w.statement(n.Stmt, sc)
	case *syntax.CoprocClause:
		w.aside(func() { w.statement(n.Stmt, sc) })
	default:
		w.substitutions(n, sc)
	}
	return nil
}

// chain follows a run of && and ||, or a pipeline.
func (w *walker) chain(last *syntax.BinaryCmd, sc *scope) *Stream {
	if isPipe(last) {
		return w.pipeline(flatten(last), sc)
	}
	return w.andOr(flatten(last), sc)
}

func isPipe(b *syntax.BinaryCmd) bool { return b.Op == syntax.Pipe || b.Op == syntax.PipeAll }

// flatten returns the links of a chain from first to last. The parser nests each link inside the next one, so following
// a long chain by recursion would pass maxDepth.
func flatten(last *syntax.BinaryCmd) []*syntax.BinaryCmd {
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
	return links
}

// pipeline follows each stage in a subshell that reads what the stage before it prints.
func (w *walker) pipeline(links []*syntax.BinaryCmd, sc *scope) *Stream {
	before := w.last.either()
	allPassed := before
	var out *Stream
	follow := func(s *syntax.Stmt, input *Stream) {
		stage := *sc
		stage.piped = true
		stage.input = input
		w.last = regardless(before)
		w.inSubshell(func() { out = w.statement(s, &stage) })
		allPassed = allPassed.and(w.last.passed)
	}
	follow(links[0].X, sc.input)
	for _, link := range links {
		follow(link.Y, cmp.Or(out, &Stream{}))
	}
	anyRan := Past{possible: allPassed.possible}
	w.last = outcome{passed: w.last.passed.and(anyRan), failed: before.and(anyRan)}
	if sc.pipefail {
		w.last.passed = allPassed
	}
	return out
}

// andOr follows a run of && and ||. What follows && is taken to run, and what follows || is a branch that may run.
func (w *walker) andOr(links []*syntax.BinaryCmd, sc *scope) *Stream {
	absentBefore := sc.absent
	testedBefore := w.tested
	w.tested = true
	out := w.statement(links[0].X, sc)
	for i, link := range links {
		w.tested = testedBefore || i < len(links)-1
		left := w.last
		tested := link.X
		if inner, ok := tested.Cmd.(*syntax.BinaryCmd); ok && inner.Op == link.Op {
			tested = inner.Y
		}
		if file := w.absentIf(tested, link.Op == syntax.AndStmt, sc); file != "" {
			sc.absent = file
		}
		if link.Op == syntax.AndStmt {
			w.last = regardless(left.passed)
			out = w.statement(link.Y, sc)
			w.last.failed = w.last.failed.or(left.failed)
			continue
		}
		otherwise := *sc
		w.last = regardless(left.failed)
		w.statement(link.Y, &otherwise)
		w.last.passed = w.last.passed.or(left.passed)
		sc.absent = absentBefore
		if exits(link.Y) {
			// After "cd dir || exit", the rest runs only if the cd worked.
			sc.cdMayFail = false
		} else {
			w.merge(sc, *sc, otherwise)
		}
	}
	sc.absent = absentBefore
	return out
}

// exits reports whether a statement ends by leaving the script, function or loop.
func exits(s *syntax.Stmt) bool {
	if block, ok := s.Cmd.(*syntax.Block); ok && len(block.Stmts) > 0 {
		s = block.Stmts[len(block.Stmts)-1]
	}
	call, ok := s.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && slices.Contains(leavers, call.Args[0].Lit())
}

// branches follows every branch of an if, since which one runs is not known.
func (w *walker) branches(n *syntax.IfClause, sc *scope) {
	var outcomes []scope
	rest := *sc
	ends := noOutcome
	for ; n != nil && len(n.Cond) > 0; n = n.Else {
		w.asCondition(func() { w.list(n.Cond, &rest) })
		condition := w.last
		then := rest
		if file := w.absentIf(n.Cond[0], true, &rest); file != "" {
			then.absent = file
		} else if file := w.absentIf(n.Cond[0], false, &rest); file != "" {
			rest.absent = file
		}
		w.last = regardless(condition.passed)
		w.list(n.Then, &then)
		ends = ends.or(w.last)
		w.last = regardless(condition.failed)
		outcomes = append(outcomes, then)
	}
	if n != nil {
		w.list(n.Then, &rest)
	}
	w.last = w.last.or(ends)
	w.merge(sc, append(outcomes, rest)...)
}

// cases follows every branch of a case.
func (w *walker) cases(n *syntax.CaseClause, sc *scope) {
	w.fields(n.Word, sc)
	before := regardless(w.last.either())
	ends := before
	outcomes := []scope{*sc}
	for _, item := range n.Items {
		branch := *sc
		w.last = before
		w.list(item.Stmts, &branch)
		ends = ends.or(w.last)
		outcomes = append(outcomes, branch)
	}
	w.last = ends
	w.merge(sc, outcomes...)
}

// while follows the body of a while or until loop once.
func (w *walker) while(n *syntax.WhileClause, sc *scope) {
	w.asCondition(func() { w.list(n.Cond, sc) })
	enters, ends := w.last.passed, w.last.failed
	if n.Until {
		enters, ends = ends, enters
	}
	w.last = regardless(enters)
	w.catching(&w.broke, func() {
		w.list(n.Do, sc)
		w.last = regardless(ends.and(Past{possible: w.last.either().possible}))
	})
}

// round follows the body of a for loop once.
func (w *walker) round(n *syntax.ForClause, sc *scope) {
	w.catching(&w.broke, func() { w.list(n.Do, sc) })
}

// absentIf returns the file that cannot exist if the statement has the given result, as when [ -f FILE ] fails. It
// returns "" for a statement that is no such test.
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
			negated = !negated
			args = args[1:]
		}
		if len(args) == 2 || len(args) == 3 {
			operator = args[0].Lit()
			file = args[1]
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
	return sc.path(w.oneWord(file, sc))
}

// loop follows the body of a for loop once for each value. With too many values it follows the body once, and the
// variable has them all.
func (w *walker) loop(n *syntax.ForClause, sc *scope) {
	iter, ok := n.Loop.(*syntax.WordIter)
	if !ok {
		w.substitutions(n.Loop, sc)
		w.round(n, sc)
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
		w.round(n, sc)
		return
	}
	sc.repeats *= len(values)
	for _, value := range values {
		sc.set(iter.Name.Value, false, value)
		w.round(n, sc)
		// The status is that of the last of the files that a pattern stands for, and says nothing of the others.
		if value.Pattern != "" {
			w.forgetStatus()
		}
	}
	sc.repeats = repeats
}

// define records a function. One without a name, as zsh allows, runs at once.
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
	outerSource := w.source
	outerArguments := sc.arguments
	f.running = true
	w.source = f.source
	sc.arguments = c.Args

	var out *Stream
	w.catching(&w.returned, func() { out = w.statement(f.body, sc) })

	f.running = false
	w.source = outerSource
	sc.arguments = outerArguments
	return out
}

// call follows assignments, a call of a function or a simple command.
func (w *walker) call(n *syntax.CallExpr, sc *scope) *Stream {
	words := w.words(n.Args, sc)
	// Assignments before a command hold only for it, so it gets a copy of the scope. But read and cd must change the real one.
	if len(words) > 0 && len(n.Assigns) > 0 && words[0].Text != "read" && words[0].Text != "cd" {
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
	c := &Command{Dir: sc.dir, Place: sc.place, Input: sc.input, Absent: sc.absent, Past: w.last.either(), walker: w, scope: *sc}
	if len(words) > 0 {
		c.Program = words[0]
		c.Name = programName(c.Program.Text)
		c.Args = words[1:]
		// A program such as $(cat dir/name) is not a path, so the text after its last slash is not its name.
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
	c := w.command(sc.fillPlaceholder(words), sc)
	if out, ok := w.unwrap(c, sc); ok {
		return out
	}
	w.visitor.Command(c)
	w.builtin(c, sc)
	if c.Name == "find" || c.Name == "fd" {
		w.aside(func() { w.foundFiles(c, sc) })
		c.Past = w.last.either()
	}
	w.finish(c)
	return w.output(c)
}
