package reward

// Constant is the same value at every step.
func Constant(value float64) Function {
	return func(_, _ Progress) float64 { return value }
}

// Apply passes f's value through op, such as math.Log1p.
func Apply(op func(float64) float64, f Function) Function {
	return func(before, after Progress) float64 { return op(f(before, after)) }
}

// Combine joins the values of f and g with op, such as math.Pow.
func Combine(op func(a, b float64) float64, f, g Function) Function {
	return func(before, after Progress) float64 { return op(f(before, after), g(before, after)) }
}

// Scale is factor times f.
func Scale(factor float64, f Function) Function {
	return Apply(func(value float64) float64 { return factor * value }, f)
}

// Add is f plus g.
func Add(f, g Function) Function {
	return Combine(func(a, b float64) float64 { return a + b }, f, g)
}
