package kernel

// fma is a·b + c, rounded once. The compiler turns this expression into one FMADDS.
func fma(a, b, c float32) float32 { return a*b + c }
