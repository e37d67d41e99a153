package inline

import "slices"

// growers are the methods that add to a list.
var growers = []string{"append", "extend", "insert", "add", "update", "push", "unshift", "splice", "concat"}

// variable returns every value that the program gives a name, wherever it does so. Scopes and order are not followed.
func (p *Program) variable(name string) []string {
	var values []string
	for _, i := range p.uses[name] {
		p.steps++
		if p.steps > maxSteps {
			return unknowable()
		}
		values = append(values, p.bound(p.tokens[max(i-maxReach, 0):i], p.tokens[i+1:min(i+maxReach, len(p.tokens))])...)
	}
	if len(values) == 0 {
		return unknowable()
	}
	return values
}

// bound returns the values that one mention of a name gives it, from the tokens on either side. One that only reads gives none.
func (p *Program) bound(before, after tokens) []string {
	previous := before.get(len(before) - 1)
	if previous.is("const", "let", "var", "my") {
		before = before[:len(before)-1]
		previous = before.get(len(before) - 1)
	}
	inLoopHead := previous.is("for", "foreach") || previous.is("(") && before.get(len(before)-2).is("for")
	switch {
	case inLoopHead && after.get(0).is("in", "of"):
		return p.value(after[1:].until(":", "\n", ";", "do"))
	case inLoopHead && after.get(0).is("("): // Perl
		return p.value(after.until("{"))
	case previous.is("as"): // Python's with, or PHP's foreach
		return p.value(before[:len(before)-1].lastOperand())
	case previous.is("|") && after.get(0).is("|"): // a Ruby block
		return p.passedBy(before[:max(len(before)-2, 0)])
	case isParameter(before, after):
		return p.parameter(before)
	case isChanged(after), previous.is("import"):
		return unknowable()
	}
	return p.assigned(before, after)
}

// assigned returns the values of an assignment to the name, alone or among others.
func (p *Program) assigned(before, after tokens) []string {
	previous := before.get(len(before) - 1)
	others := 0
	for after.get(others).is(",", "*") || after.get(others).isName() && after.get(others-1).is(",", "*") {
		others++
	}
	inBrackets := after.get(others).nesting() < 0
	if inBrackets {
		others++
	}
	inTuple := previous.is(",") || slices.ContainsFunc(after[:others], func(t token) bool { return t.is(",", "}") })
	if inTuple && after.get(others).is("in", "of") {
		return unknowable()
	}
	if after.get(0).is(":") && after.get(1).isName() && after.get(2).is("=") { // The name is given a type.
		others = 2
	}
	if !after.get(others).is("=") || after.get(others+1).is("=", "~", ">") {
		return nil
	}
	if !inBrackets && amongArguments(before) {
		return nil // In f(name, key=1) and f(name=1), the sign belongs to an argument.
	}
	right := after[others+1:]
	expression := right.until("\n", ";", ",")
	if len(expression) == 1 && expression[0].is("None", "null", "nil", "undefined") {
		return nil
	}
	continues := right.get(len(expression)).is("\n") && right.get(len(expression)+1).is(".", "+", "?")
	isOneOfMany := right.get(len(expression)).is(",") && !right.get(len(expression)+2).is("=")
	values := p.value(expression)
	if continues || isOneOfMany || inTuple && others > 0 && !allOwn(values) {
		return unknowable()
	}
	return values
}

// amongArguments reports whether the tokens end inside the parentheses of a call.
func amongArguments(before tokens) bool {
	open := before.openBracket()
	function := before.get(open - 1)
	return before.get(open).is("(") && function.isName() && !function.is("if", "elsif", "while", "until", "for")
}

// isChanged reports whether the tokens after a name change its value in place, as "+=" and ".append(" do.
func isChanged(after tokens) bool {
	first, second := after.get(0), after.get(1)
	if first.is("[") {
		return after.get(len(after[1:].until()) + 2).is("=")
	}
	withOperator := first.is("+", "/", ".", ":", "|", "?", "&") && (second.is("=") || second.is(first.text) && after.get(2).is("="))
	substitutes := first.is("=") && second.is("~")
	return withOperator || substitutes || first.is("<") && second.is("<") || first.is(".") && second.is(growers...)
}

// isParameter reports whether a name stands among the parameters of a function.
func isParameter(before, after tokens) bool {
	startsArrow := func(ts tokens) bool { return ts.get(0).is("=") && ts.get(1).is(">") }
	previous := before.get(len(before) - 1)
	if startsArrow(after) || previous.is("lambda", "|") || after.get(0).is("|") && previous.is(",") {
		return true
	}
	open := before.openBracket()
	if !before.get(open).is("(") || !previous.is("(", ",", "*", "\n") {
		return false
	}
	declared := before.get(open-1).is("function") || before.get(open-2).is("def", "function", "sub")
	return declared || startsArrow(after[min(len(after.until())+1, len(after)):])
}

// parameter returns the values of a function's parameter. They are known for the first one of a callback, as in list.forEach.
func (p *Program) parameter(before tokens) []string {
	for before.get(len(before)-1).is("(", "function", "async") {
		before = before[:len(before)-1]
	}
	return p.passedBy(before)
}

// passedBy returns what the call that the tokens end in passes to its block.
func (p *Program) passedBy(call tokens) []string {
	if n := len(call); n > 2 && call[n-2].is(".") && call[n-1].is("forEach", "each", "map") {
		return p.value(call[:n-2].lastOperand())
	}
	if values := p.value(call.lastOperand()); allOwn(values) {
		return values
	}
	return unknowable()
}
