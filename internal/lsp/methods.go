package lsp

import (
	"context"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// A method answers a request, given its parameters as JSON.
type method func(r *request, ctx context.Context, params []byte) (jsonrpc2.RawMessage, error)

var methods = map[string]method{
	protocol.MethodTextDocumentDefinition:           methodOf((*request).definition),
	protocol.MethodTextDocumentDeclaration:          methodOf((*request).declaration),
	protocol.MethodTextDocumentReferences:           methodOf((*request).references),
	protocol.MethodTextDocumentHover:                methodOf((*request).hover),
	protocol.MethodTextDocumentImplementation:       methodOf((*request).implementations),
	protocol.MethodTextDocumentPrepareCallHierarchy: methodOf((*request).prepareCalls),
	protocol.MethodCallHierarchyIncomingCalls:       methodOf((*request).incomingCalls),
	protocol.MethodCallHierarchyOutgoingCalls:       methodOf((*request).outgoingCalls),
	protocol.MethodTextDocumentPrepareTypeHierarchy: methodOf((*request).prepareTypes),
	protocol.MethodTypeHierarchySupertypes:          methodOf((*request).supertypes),
	protocol.MethodTypeHierarchySubtypes:            methodOf((*request).subtypes),
	protocol.MethodTextDocumentDocumentSymbol:       methodOf((*request).documentSymbols),
	protocol.MethodWorkspaceSymbol:                  methodOf((*request).workspaceSymbols),
}

func methodOf[Params, Result any](answer func(*request, context.Context, *Params) (Result, error)) method {
	return func(r *request, ctx context.Context, raw []byte) (jsonrpc2.RawMessage, error) {
		params, err := decode[Params](raw)
		if err != nil {
			return nil, err
		}
		result, err := answer(r, ctx, params)
		if err != nil {
			return nil, err
		}
		return protocol.Marshal(result)
	}
}

func decode[Params any](raw []byte) (*Params, error) {
	params := new(Params)
	if err := protocol.Unmarshal(raw, params); err != nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "the parameters are not understood: %v", err)
	}
	return params, nil
}
