package lsp

import (
	"context"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api/client"
	"github.com/tine-search/tine/router"
)

// listenWithToken starts a second router, which has one token for some repos. It returns a client's settings.
func (s *tine) listenWithToken(t *testing.T, visible ...string) client.Config {
	front := router.Front{Listen: "127.0.0.1:0", Tokens: filepath.Join(t.TempDir(), "tokens.yaml")}
	secret, _, err := router.IssueToken(front.Tokens, "editor", visible, 0)
	must(t, err)
	listener, err := router.Listen(front, slog.New(slog.DiscardHandler))
	must(t, err)
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- listener.Serve(ctx, router.Config{Store: s.store.Store, Peers: s.peers}) }()
	t.Cleanup(func() {
		stop()
		must(t, <-ended)
	})
	return client.Config{Server: listener.URL(), Token: secret}
}

func dial(t *testing.T, config client.Config) *client.Client {
	connected, err := client.New(config)
	must(t, err)
	t.Cleanup(connected.Close)
	return connected
}

func (e *session) through(connected *client.Client) *session {
	e.config.Connect = func() (*client.Client, error) { return connected, nil }
	return e
}

func TestEveryMethodOnEveryBackend(t *testing.T) {
	server := startTine(t, repos{
		"main":   shapes(t),
		"fork":   edited(t, shapes(t), shapeFile, "first.area() +", "first.area() -"),
		"secret": edited(t, shapes(t), shapeFile, "first.area() +", "first.area() *"),
	})
	for _, test := range []struct {
		name   string
		client *client.Client
		forks  string
	}{
		{"store", client.InProcess(server), "`fork`, `secret`"},
		{"server", dial(t, client.Config{Server: server.url}), "`fork`, `secret`"},
		{"token", dial(t, server.listenWithToken(t, "main", "fork")), "`fork`"},
	} {
		t.Run(test.name, func(t *testing.T) {
			e := server.session(t, checkOut(t, t.TempDir(), shapes(t))).through(test.client).start()
			e.replace(mainFile, "  return Red;", "  return total(shape, shape);")
			const typed = "lib/main.cpp: return [total](shape, shape);"
			const square = "include/geo/shape.h: class [Square] : public Shape {"
			at := e.at(mainFile, "return ^total")
			e.expect("definition", at, totalBody)
			e.expect("declaration", at, totalHead)
			e.expect("references", at, totalBody, totalHead, totalInMain, totalInCopy, typed)
			e.expect("implementation", e.at(header, "int ^area"), "include/geo/shape.h: int [area]() const override;")
			e.expectCalls("incoming", e.root("Call", mainFile, "return ^total"),
				"run at "+totalInMain, "generated at "+totalInCopy, "other at "+typed)
			e.expectCalls("outgoing", e.root("Call", mainFile, "^other"),
				"geo::total at "+typed, `geo::Shape::scale at lib/main.cpp: shape.[scale]("50%");`)
			e.expectTypes("subtypes", e.root("Type", header, "class ^Shape"), square)
			e.expectTypes("supertypes", e.root("Type", header, "^Tile"), square)
			e.expectSymbols("tot", totalBody)
			if got := outlineOf(t, ask[[]outlineNode](e, "textDocument/documentSymbol", at)); got != "helper run other" {
				t.Errorf("the outline is %s", got)
			}
			if got := e.hover(mainFile, "return ^total"); !strings.HasSuffix(got, "of `main`\n\nDiffers in "+test.forks+".") {
				t.Errorf("the hover is %q", got)
			}
		})
	}
}

func TestTokenThatIsMissingOrSeesTooLittle(t *testing.T) {
	server := startTine(t, repos{"main": shapes(t), "public": {"a.c": "int a;\n"}})
	config := server.listenWithToken(t, "public")
	dir := checkOut(t, t.TempDir(), shapes(t))
	for token, want := range map[string]string{
		"": "set TINE_TOKEN", "wrong": "set TINE_TOKEN", config.Token: "match a repo among public:",
	} {
		e := server.session(t, dir).through(dial(t, client.Config{Server: config.Server, Token: token})).start()
		e.expectError("textDocument/definition", e.at(mainFile, "+= ^total"), requestFailed, want)
	}
}
