package client

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/branchwork/branchwork/internal/wire"
	"github.com/branchwork/branchwork/observation"
	pb "github.com/branchwork/branchwork/proto/branchwork/v1"
)

// mirror is one observation as the server last sent it.
type mirror struct {
	arrays             []observation.Array
	current, available bool
}

func (m *mirror) apply(changes *pb.Observation) {
	wire.Apply(changes, m.arrays)
	m.current, m.available = true, !changes.Unavailable
}

// describe names an extractor's function, and gives a key that begins with the name and covers the options.
func describe(o observation.Extractor) (Function, string) {
	f := Function{observation.Name(o), wire.Values(wire.OptionsOf(o), false)}
	return f, fmt.Sprint(f.Name, " ", f.Options)
}

func (e *Environment) mirror(key string) *mirror {
	if e.mirrors == nil {
		e.mirrors = map[string]*mirror{}
	}
	if e.mirrors[key] == nil {
		name, _, _ := strings.Cut(key, " ")
		e.mirrors[key] = &mirror{arrays: observation.New(name).Arrays()}
	}
	return e.mirrors[key]
}

// followObservations moves the mirrors on to a new transition. At the end the server forgets what it has sent.
func (e *Environment) followObservations(done bool, declared []*pb.Observation) {
	if done {
		e.mirrors = nil
	}
	for _, m := range e.mirrors {
		m.current = false
	}
	for k, changes := range declared {
		e.mirror(e.declared[k]).apply(changes)
	}
}

// Observe implements env.Interface. The extractor's arrays then alias the environment's, so they are for reading only,
// and the extractor must not go on to serve an environment in this process.
func (e *Environment) Observe(ctx context.Context, o observation.Extractor) error {
	function, key := describe(o)
	if e.episode == 0 {
		return observation.ErrUnavailable
	}
	if observation.New(function.Name) == nil {
		return fmt.Errorf("a server has only the built-in observations, not %T", o)
	}
	// All nodes that are asked for by id share a mirror, so that only their bounds travel and none is kept.
	_, byID := function.Options["node"]
	if byID {
		key = function.Name + " " + nodeChannel
	}
	m := e.mirror(key)
	if !m.current || byID {
		query := &pb.Query{Observations: []*pb.Function{function.encode()}}
		if byID {
			query.Observations[0].Channel = nodeChannel
		}
		response, err := e.call(ctx, &pb.SessionRequest{Operation: &pb.SessionRequest_Query{Query: query}})
		if err != nil {
			return err
		}
		m.apply(response.GetData().Observations[0])
	}
	if !m.available {
		return observation.ErrUnavailable
	}
	for k, array := range o.Arrays() {
		reflect.ValueOf(array.Data).Elem().Set(reflect.ValueOf(m.arrays[k].Data).Elem())
		if byID {
			detach(array)
		}
	}
	return nil
}

const nodeChannel = "by id"

// detach gives a dense array storage of its own, so that it outlasts a query about another node.
func detach(array observation.Array) {
	switch data := array.Data.(type) {
	case *observation.Table:
		*data = slices.Clone(*data)
		for f, column := range *data {
			(*data)[f] = slices.Clone(column)
		}
	case *[]float32:
		*data = slices.Clone(*data)
	case *[]float64:
		*data = slices.Clone(*data)
	case *[]int64:
		*data = slices.Clone(*data)
	}
}
