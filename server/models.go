package server

import (
	"github.com/branchwork/branchwork/env/instance"
	pb "github.com/branchwork/branchwork/proto/branchwork/v1"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/model/modelfile"
)

func loadModel(load *pb.Load) (m *model.Model, warnings []string, err error) {
	switch source := load.Source.(type) {
	case *pb.Load_File:
		return parseModel(source.File)
	case *pb.Load_Generated:
		m, err = generateModel(source.Generated)
		return m, nil, err
	}
	return nil, nil, refuse(pb.ErrorCode_ERROR_CODE_INVALID_REQUEST, "a Load needs a file or a generator")
}

func parseModel(file *pb.File) (m *model.Model, warnings []string, err error) {
	options := []modelfile.Option{
		modelfile.WithWarnings(func(message string) { warnings = append(warnings, wireText(message)) }),
	}
	if file.GetMaximize() {
		options = append(options, modelfile.WithSense(model.Maximize))
	} else if file.Maximize != nil {
		options = append(options, modelfile.WithSense(model.Minimize))
	}
	if m, err = modelfile.Parse(file.Name, file.Content, options...); err != nil {
		return nil, nil, refuse(pb.ErrorCode_ERROR_CODE_INVALID_MODEL, "%v", err)
	}
	return m, warnings, nil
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
