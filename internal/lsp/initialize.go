package lsp

import (
	"cmp"
	"encoding/json"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// An editor is what the client has said of itself.
type editor struct {
	encoding protocol.PositionEncodingKind
	// folders are the workspace's, as the editor spells them.
	folders                     []string
	readsMarkdown, nestsSymbols bool
}

// initializeParams has only what Tine reads. The library's type would refuse an editor for any of its other fields.
type initializeParams struct {
	WorkspaceFolders []protocol.WorkspaceFolder
	// Older editors send only one of these.
	RootURI      uri.URI
	RootPath     string
	Capabilities struct {
		General struct {
			PositionEncodings []protocol.PositionEncodingKind
		}
		TextDocument struct {
			Hover          struct{ ContentFormat []protocol.MarkupKind }
			DocumentSymbol struct{ HierarchicalDocumentSymbolSupport bool }
		}
	}
}

func (s *server) initialize(raw []byte) (jsonrpc2.RawMessage, error) {
	if s.editor != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is initialized already")
	}
	var params initializeParams
	// A value of another type is left at zero, since Lua writes an empty table as an array.
	_ = json.Unmarshal(raw, &params)
	s.editor = newEditor(&params)
	yes := protocol.Boolean(true)
	return protocol.Marshal(&protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "tine", Version: protocol.NewOptional(s.config.Version)},
		Capabilities: protocol.ServerCapabilities{
			PositionEncoding: s.editor.encoding,
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental),
			},
			DefinitionProvider: yes, DeclarationProvider: yes, ReferencesProvider: yes, HoverProvider: yes,
			ImplementationProvider: yes, CallHierarchyProvider: yes, TypeHierarchyProvider: yes,
			DocumentSymbolProvider: yes, WorkspaceSymbolProvider: yes,
			Workspace: &protocol.WorkspaceOptions{
				WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
					Supported: new(true), ChangeNotifications: yes,
				},
			},
		},
	})
}

func newEditor(params *initializeParams) *editor {
	documents := params.Capabilities.TextDocument
	e := &editor{
		encoding: protocol.PositionEncodingKindUTF16, folders: pathsOfFolders(params.WorkspaceFolders),
		readsMarkdown: slices.Contains(documents.Hover.ContentFormat, protocol.MarkupKindMarkdown),
		nestsSymbols:  documents.DocumentSymbol.HierarchicalDocumentSymbolSupport,
	}
	if slices.Contains(params.Capabilities.General.PositionEncodings, protocol.PositionEncodingKindUTF8) {
		e.encoding = protocol.PositionEncodingKindUTF8
	}
	if root := cmp.Or(pathOf(params.RootURI), params.RootPath); len(e.folders) == 0 && root != "" {
		e.folders = []string{root}
	}
	return e
}

func (e *editor) changeFolders(raw []byte) error {
	params, err := decode[protocol.DidChangeWorkspaceFoldersParams](raw)
	if err != nil {
		return err
	}
	removed := pathsOfFolders(params.Event.Removed)
	// Running requests share the old list.
	e.folders = slices.DeleteFunc(slices.Clone(e.folders), func(dir string) bool { return slices.Contains(removed, dir) })
	e.folders = append(e.folders, pathsOfFolders(params.Event.Added)...)
	return nil
}

func pathsOfFolders(folders []protocol.WorkspaceFolder) (paths []string) {
	for _, folder := range folders {
		if path := pathOf(folder.URI); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}
