# `make proto` installs the plugins and runs this.
version: v2
plugins:
  - local: protoc-gen-go
    out: proto
    opt: paths=source_relative
  - local: protoc-gen-go-grpc
    out: proto
    opt: paths=source_relative
  - protoc_builtin: python
    protoc_path: [python, -m, grpc_tools.protoc]
    out: clients/python/src
  - protoc_builtin: pyi
    protoc_path: [python, -m, grpc_tools.protoc]
    out: clients/python/src
