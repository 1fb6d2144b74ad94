package observation

import "math"

// narrow is the nearest finite float32, and 0 for NaN.
func narrow(v float64) float32 {
	switch {
	case math.Abs(v) <= math.MaxFloat32:
		return float32(v)
	case math.IsNaN(v):
		return 0
	}
	return float32(math.Copysign(math.MaxFloat32, v))
}

func appendFeatures(features []float32, values ...float64) []float32 {
	for _, v := range values {
		features = append(features, narrow(v))
	}
	return features
}

// setItem writes an item's features, from the first on.
func (t Table) setItem(item int, features []float32) {
	for f, v := range features {
		t[f][item] = v
	}
}

// ratio is a/b, or 0 if b is.
func ratio(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}

func flag(holds bool) float64 { return float64(indicator(holds)) }

// moments describes a set of numbers. Everything is 0 for the empty set, which is the zero value.
type moments struct {
	count, least, most float64
	// The sums are of distances from the first number, so that the deviation does not cancel away.
	first, sum, squares float64
}

func (m *moments) add(x float64) {
	switch {
	case m.count == 0:
		m.first, m.least, m.most = x, x, x
	case x < m.least:
		m.least = x
	case x > m.most:
		m.most = x
	}
	x -= m.first
	m.count, m.sum, m.squares = m.count+1, m.sum+x, m.squares+x*x
}

func (m *moments) total() float64 { return m.first*m.count + m.sum }

func (m *moments) mean() float64 { return m.first + ratio(m.sum, m.count) }

// deviation is that of the population.
func (m *moments) deviation() float64 {
	return math.Sqrt(max(ratio(m.squares-m.sum*ratio(m.sum, m.count), m.count), 0))
}

// appendTo appends the mean, the deviation, the minimum and the maximum.
func (m *moments) appendTo(features []float32) []float32 {
	return appendFeatures(features, m.mean(), m.deviation(), m.least, m.most)
}

// quantile interpolates linearly between the ascending values, and is 0 without any.
func quantile(sorted []float64, share float64) float64 {
	if len(sorted) == 0 {
		return 0
	}
	whole, part := math.Modf(share * float64(len(sorted)-1))
	below, above := sorted[int(whole)], sorted[min(int(whole)+1, len(sorted)-1)]
	return below + part*(above-below)
}
