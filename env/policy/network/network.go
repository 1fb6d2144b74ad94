// Package network runs the graph network of Gasse et al. (2019), which rates branching candidates from a NodeBipartite
// observation. The Python package trains it and writes its policy file; docs/learning.md describes both.
//
// Rows and variables are standardised and embedded by two dense layers. A half-convolution then updates the rows from
// the variables, and another the variables from the rows. For a receiver with state h, senders with states hₖ and
// standardised edge values eₖ:
//
//	m  = post·Σₖ Message(ReLU(pre·(Receiver(h) + Sender(hₖ) + Edge(eₖ))))
//	h′ = ReLU(Second(ReLU(First(m, h))))
//
// A head of two layers gives each variable's score. Message is affine, so it commutes with the sum and merges into
// First, which then also takes the receiver's degree. That leaves no matrix product per edge.
//
// Scores have the same bits on every processor.
package network

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/branchwork/branchwork/env/policy/network/internal/kernel"
	"github.com/branchwork/branchwork/solver/param"
)

// ErrInvalid refuses a file that is not a policy, or is damaged.
var ErrInvalid = errors.New("invalid policy file")

// MaxFileSize is the most bytes that a policy file may have: many times what its tensors take.
const MaxFileSize = 4 << 20

// The sizes that version 1 of the format fixes.
const (
	width            = kernel.Width
	variableFeatures = 19
	rowFeatures      = 5
)

// Network holds the weights. It never changes, so goroutines may share it.
type Network struct {
	variables, rows     embedding
	toRows, toVariables convolution
	head                kernel.Layer
	score               []float64
	file                param.Content
}

type embedding struct {
	shift, scale  []float32
	first, second kernel.Layer
}

// convolution is a half-convolution with its normalisations folded into the weights.
type convolution struct {
	receiver, sender kernel.Layer
	slope            kernel.Vector // per unit of the raw edge value
	first            kernel.Layer  // takes the state, the sum of the ReLUs, and the degree
	second           kernel.Layer
}

// Read loads a policy file.
func Read(path string) (*Network, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	content, err := io.ReadAll(io.LimitReader(f, MaxFileSize+1))
	if err != nil {
		return nil, err
	}
	n, err := Parse(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return n, nil
}

// Parse loads the content of a policy file.
func Parse(content []byte) (*Network, error) {
	if len(content) > MaxFileSize {
		return nil, fmt.Errorf("%w: it is larger than %d bytes", ErrInvalid, MaxFileSize)
	}
	f, err := openFile(content)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	shift, scale := f.tensor("edges.shift", 1)[0], f.tensor("edges.scale", 1)[0]
	n := &Network{
		variables:   f.embedding("variables", variableFeatures),
		rows:        f.embedding("rows", rowFeatures),
		toRows:      f.convolution("to_rows", shift, scale),
		toVariables: f.convolution("to_variables", shift, scale),
		head:        f.affine("head", width).layer(relu),
		score:       f.tensor("score.weight", 1, width),
		file:        param.Content(content),
	}
	if err := f.finish(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	return n, nil
}

func (f *file) embedding(name string, features int) embedding {
	return embedding{
		shift:  narrowed(f.tensor(name+".standardize.shift", features), 1),
		scale:  narrowed(f.tensor(name+".standardize.scale", features), 1),
		first:  f.affine(name+".first", features).layer(relu),
		second: f.affine(name+".second", width).layer(relu),
	}
}

// convolution folds in float64. Each product that is added has an explicit conversion, which forbids fusing the two.
func (f *file) convolution(name string, edgeShift, edgeScale float64) convolution {
	pre, post := f.tensor(name+".pre.scale", 1)[0], f.tensor(name+".post.scale", 1)[0]
	receiver, sender := f.affine(name+".receiver", width), f.linear(name+".sender", width)
	edge := f.tensor(name+".edge.weight", width, 1)
	for k, w := range edge {
		receiver[0][k] -= float64(edgeShift * edgeScale * w)
	}

	message, first := f.affine(name+".message", width), f.affine(name+".first", 2*width)
	fromMessage, fromState := first[1:1+width], first[1+width:]
	merged := append(affine{first[0]}, fromState...)
	for _, row := range append(message[1:], message[0]) { // the message's bias counts once for each edge
		var product [width]float64
		for k, x := range row {
			for out, w := range fromMessage[k] {
				product[out] += float64(post * x * w)
			}
		}
		merged = append(merged, product)
	}
	return convolution{
		receiver: receiver.scaledLayer(pre, linear),
		sender:   sender.scaledLayer(pre, linear),
		slope:    kernel.Vector(narrowed(edge, pre*edgeScale)),
		first:    merged.layer(relu),
		second:   f.affine(name+".second", width).layer(relu),
	}
}

// affine is a bias, followed by a row of weights for each input.
type affine [][width]float64

// linear reads a layer without a bias. The file has torch's layout, outputs by inputs.
func (f *file) linear(name string, inputs int) affine {
	a := make(affine, 1+inputs)
	for k, w := range f.tensor(name+".weight", width, inputs) {
		a[1+k%inputs][k/inputs] = w
	}
	return a
}

func (f *file) affine(name string, inputs int) affine {
	a := f.linear(name, inputs)
	copy(a[0][:], f.tensor(name+".bias", width))
	return a
}

// The floors of a layer with and without a ReLU.
const (
	relu   = 0
	linear = -math.MaxFloat32
)

func (a affine) layer(floor float32) kernel.Layer { return a.scaledLayer(1, floor) }

func (a affine) scaledLayer(factor float64, floor float32) kernel.Layer {
	weights := make([]kernel.Vector, len(a))
	for k := range a {
		weights[k] = kernel.Vector(narrowed(a[k][:], factor))
	}
	return kernel.Layer{Weights: weights, Floor: floor}
}

func narrowed(values []float64, factor float64) []float32 {
	narrow := make([]float32, len(values))
	for k, v := range values {
		narrow[k] = float32(v * factor)
	}
	return narrow
}
