package clique

// Implication is a bound on a non-binary column that holds wherever a literal is true.
type Implication struct {
	If  Literal
	Col int32
	// Upper says whether Bound is an upper bound or a lower one.
	Upper bool
	Bound float64
}
