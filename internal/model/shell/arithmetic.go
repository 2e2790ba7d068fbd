package shell

import (
	"cmp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/forestall/forestall/internal/effect"
)

// A number is an integer, if it can be foreseen.
type number struct {
	n     int
	known bool
	from  effect.Value // if it is not known, what it was made of: that may be a gap
}

func exactly(n int) number { return number{n: n, known: true} }

func truthOf(b bool) number {
	if b {
		return exactly(1)
	}
	return exactly(0)
}

func numberIn(text string) number {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 0, 0)
	return number{n: int(n), known: err == nil}
}

func (x number) truth() effect.Tri {
	if !x.known {
		return effect.Maybe
	}
	return effect.Sure(x.n != 0)
}

func (x number) value() effect.Value {
	if !x.known {
		return effect.Unknown().WithGapsOf(x.from)
	}
	return effect.Text(strconv.Itoa(x.n))
}

func (r *runner) arithmetic(expr syntax.ArithmExpr) number {
	if expr == nil || !r.host.Enter() {
		return exactly(0)
	}
	defer r.host.Leave()
	switch expr := expr.(type) {
	case *syntax.Word:
		v := r.text(expr)
		if inner := quotedArithmetic(v); inner != nil {
			return r.arithmetic(inner)
		}
		return r.numberFor(v)
	case *syntax.ParenArithm:
		return r.arithmetic(expr.X)
	case *syntax.UnaryArithm:
		return r.unary(expr)
	case *syntax.BinaryArithm:
		return r.binary(expr)
	}
	return number{}
}

// operand leaves a word that holds an expression unknown.
// The shell splices it in, so its operators mix with those around it.
func (r *runner) operand(expr syntax.ArithmExpr) number {
	if word, ok := expr.(*syntax.Word); ok {
		return r.numberFor(r.text(word))
	}
	return r.arithmetic(expr)
}

// numberFor reads a number, or the name of a variable that has one.
func (r *runner) numberFor(v effect.Value) number {
	if syntax.ValidName(v.Text) {
		v = r.get(v.Text)
	}
	x := numberIn(cmp.Or(v.Text, "0"))
	x.from = v
	return x
}

// quotedArithmetic reads an expression that was one word to the parser, as in let "n = n + 1". It is nil for others.
func quotedArithmetic(v effect.Value) syntax.ArithmExpr {
	const longest = 200
	hasOperator, expands := strings.ContainsAny(v.Text, "=+-*/%<>"), strings.ContainsAny(v.Text, "$`")
	if !hasOperator || expands || len(v.Text) > longest || v.HasGap() {
		return nil
	}
	expr, err := syntax.NewParser().Arithmetic(strings.NewReader(v.Text))
	if _, isWord := expr.(*syntax.Word); isWord || err != nil {
		return nil
	}
	return expr
}

func (r *runner) unary(expr *syntax.UnaryArithm) number {
	x := r.operand(expr.X)
	switch op := expr.Op.String(); op {
	case "++", "--":
		next := r.assignNumber(expr.X, calculate(op[:1], x, exactly(1)))
		if !expr.Post {
			return next
		}
	case "!":
		return calculate("==", x, exactly(0))
	case "~":
		return calculate("^", x, exactly(-1))
	case "-":
		return calculate("-", exactly(0), x)
	}
	return x
}

func (r *runner) binary(expr *syntax.BinaryArithm) number {
	x := r.operand(expr.X)
	if choice, ok := expr.Y.(*syntax.BinaryArithm); ok && expr.Op == syntax.TernQuest && x.known {
		if x.n != 0 {
			return r.operand(choice.X)
		}
		return r.operand(choice.Y)
	}
	y := r.operand(expr.Y)
	switch op := expr.Op.String(); op {
	case ",":
		return y
	case "=":
		return r.assignNumber(expr.X, y)
	case "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=":
		return r.assignNumber(expr.X, calculate(op[:len(op)-1], x, y))
	default:
		return calculate(op, x, y)
	}
}

func (r *runner) assignNumber(target syntax.ArithmExpr, x number) number {
	if word, ok := target.(*syntax.Word); ok && syntax.ValidName(word.Lit()) {
		r.set(word.Lit(), x.value())
	}
	return x
}

// calculate applies an operator, as $((...)) or test spells it.
func calculate(op string, x, y number) number {
	if !x.known || !y.known {
		return number{from: effect.Unknown().WithGapsOf(x.from, y.from)}
	}
	switch a, b := x.n, y.n; op {
	case "+":
		return exactly(a + b)
	case "-":
		return exactly(a - b)
	case "*":
		return exactly(a * b)
	case "/", "%":
		return divide(op, a, b)
	case "&":
		return exactly(a & b)
	case "|":
		return exactly(a | b)
	case "^":
		return exactly(a ^ b)
	case "&&":
		return truthOf(a != 0 && b != 0)
	case "||":
		return truthOf(a != 0 || b != 0)
	case "==", "-eq":
		return truthOf(a == b)
	case "!=", "-ne":
		return truthOf(a != b)
	case "<", "-lt":
		return truthOf(a < b)
	case "<=", "-le":
		return truthOf(a <= b)
	case ">", "-gt":
		return truthOf(a > b)
	case ">=", "-ge":
		return truthOf(a >= b)
	}
	return number{}
}

func divide(op string, a, b int) number {
	switch {
	case b == 0:
		return number{}
	case op == "/":
		return exactly(a / b)
	}
	return exactly(a % b)
}
