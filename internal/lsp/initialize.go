package lsp

import (
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// An editor is what the client has said of itself.
type editor struct {
	encoding protocol.PositionEncodingKind
	// folders are the workspace's, as the editor spells them.
	folders                     []string
	readsMarkdown, nestsSymbols bool
}

func (s *server) initialize(raw []byte) (jsonrpc2.RawMessage, error) {
	if s.editor != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is initialized already")
	}
	params, err := decode[protocol.InitializeParams](raw)
	if err != nil {
		return nil, err
	}
	s.editor = newEditor(params)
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

func newEditor(params *protocol.InitializeParams) *editor {
	e := &editor{encoding: protocol.PositionEncodingKindUTF16}
	general := params.Capabilities.General
	if general != nil && slices.Contains(general.PositionEncodings, protocol.PositionEncodingKindUTF8) {
		e.encoding = protocol.PositionEncodingKindUTF8
	}
	if documents := params.Capabilities.TextDocument; documents != nil {
		hover, symbols := documents.Hover, documents.DocumentSymbol
		e.readsMarkdown = hover != nil && slices.Contains(hover.ContentFormat, protocol.MarkupKindMarkdown)
		e.nestsSymbols = symbols != nil && symbols.HierarchicalDocumentSymbolSupport != nil &&
			*symbols.HierarchicalDocumentSymbolSupport
	}
	folders, _ := params.WorkspaceFolders.Get()
	if root := params.RootURI; len(folders) == 0 && root != nil { //nolint:staticcheck // Older editors send only this.
		folders = []protocol.WorkspaceFolder{{URI: *root}}
	}
	e.folders = pathsOfFolders(folders)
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
