package presolve

// Redefined lists the original columns that parallel ones were merged into. Postsolve leaves the value of every other
// column of the reduced model as it is.
func (r *Result) Redefined() []int32 {
	var cols []int32
	for _, s := range r.history.undo {
		if split, merged := s.(splitColumn); merged {
			cols = append(cols, int32(split.kept))
		}
	}
	return cols
}
