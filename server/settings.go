package server

import (
	"maps"
	"slices"

	pb "github.com/branchwork/branchwork/proto/branchwork/v1"
	"github.com/branchwork/branchwork/solver/param"
)

// assign sets the table's fields in the order of their names, so that the same mistakes give the same error.
func assign(table *param.Table, settings *pb.Settings) error {
	for _, name := range slices.Sorted(maps.Keys(settings.GetValues())) {
		if err := table.Set(name, plainValue(settings.Values[name])); err != nil {
			return err
		}
	}
	return nil
}

// setOptions gives a function's options the requested values, and the others their defaults.
func setOptions(target interface{ Declare(*param.Table) }, function *pb.Function) (*param.Table, error) {
	table := new(param.Table)
	target.Declare(table)
	table.Reset()
	return table, assign(table, function.Options)
}

func plainValue(value *pb.Value) any {
	switch kind := value.GetKind().(type) {
	case *pb.Value_Flag:
		return kind.Flag
	case *pb.Value_Integer:
		return kind.Integer
	case *pb.Value_Real:
		return kind.Real
	}
	return value.GetText()
}

func wireSettings(table *param.Table) *pb.Settings {
	values := make(map[string]*pb.Value, len(table.Params))
	for _, p := range table.Params {
		wire := new(pb.Value)
		switch value := p.Value().(type) {
		case bool:
			wire.Kind = &pb.Value_Flag{Flag: value}
		case int64:
			wire.Kind = &pb.Value_Integer{Integer: value}
		case float64:
			wire.Kind = &pb.Value_Real{Real: value}
		case string:
			wire.Kind = &pb.Value_Text{Text: value}
		}
		values[p.Name] = wire
	}
	return &pb.Settings{Values: values}
}
