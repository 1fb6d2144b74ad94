package server

import (
	"github.com/rs/zerolog"

	"github.com/branchwork/branchwork/env/instance"
	"github.com/branchwork/branchwork/env/savefile"
	"github.com/branchwork/branchwork/internal/wire"
	pb "github.com/branchwork/branchwork/proto/branchwork/v1"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/model/modelfile"
)

func loadEpisode(load *pb.Load, log zerolog.Logger) (e *episode, warnings []string, err error) {
	e = newEpisode(nil, log)
	switch source := load.Source.(type) {
	case *pb.Load_File:
		e.model, warnings, err = parseModel(source.File)
	case *pb.Load_Problem:
		e.model, err = wire.DecodeModel(source.Problem)
	case *pb.Load_Saved:
		if e.saved, err = savefile.Decode(source.Saved); err == nil {
			e.model, e.config.Params = e.saved.Origin.Model, e.saved.Origin.Params
		}
	case *pb.Load_Generated:
		e.model, err = generateModel(source.Generated)
		return e, nil, err
	default:
		return nil, nil, refuse(pb.ErrorCode_ERROR_CODE_INVALID_REQUEST, "a Load needs a source")
	}
	if err != nil {
		return nil, nil, refuse(pb.ErrorCode_ERROR_CODE_INVALID_MODEL, "%v", err)
	}
	return e, warnings, nil
}

func parseModel(file *pb.File) (m *model.Model, warnings []string, err error) {
	options := []modelfile.Option{
		modelfile.WithWarnings(func(message string) { warnings = append(warnings, wire.Text(message)) }),
	}
	if file.GetMaximize() {
		options = append(options, modelfile.WithSense(model.Maximize))
	} else if file.Maximize != nil {
		options = append(options, modelfile.WithSense(model.Minimize))
	}
	m, err = modelfile.Parse(file.Name, file.Content, options...)
	return m, warnings, err
}

func generateModel(request *pb.Generated) (*model.Model, error) {
	family, err := instance.New(request.Family)
	if err != nil {
		return nil, err
	}
	if err := assign(&family.Params, request.Options); err != nil {
		return nil, err
	}
	return family.Instance(request.Seed, request.Index)
}

func exportModel(m *model.Model, name string) (*pb.SessionResponse, error) {
	content, err := modelfile.Encode(name, m)
	if err != nil {
		return nil, refuse(pb.ErrorCode_ERROR_CODE_INVALID_MODEL, "%v", err)
	}
	return &pb.SessionResponse{Result: &pb.SessionResponse_File{File: &pb.File{Name: name, Content: content}}}, nil
}
