//go:build integration

package web_test

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"golang.org/x/net/websocket"
)

// A firefox is a WebDriver BiDi session with headless Firefox: https://www.w3.org/TR/webdriver-bidi/.
type firefox struct {
	mu         sync.Mutex
	connection *websocket.Conn
	lastID     int
}

var sharedFirefox = sync.OnceValues(startFirefox)

// firefoxPreferences keep Firefox from reaching any other host: its proxy is a closed port, which loopback bypasses.
const firefoxPreferences = `
user_pref("network.proxy.type", 1);
user_pref("network.proxy.http", "127.0.0.1");
user_pref("network.proxy.http_port", 1);
user_pref("network.proxy.ssl", "127.0.0.1");
user_pref("network.proxy.ssl_port", 1);
user_pref("network.proxy.failover_direct", false);
user_pref("network.proxy.allow_bypass", false);
user_pref("network.dns.disablePrefetch", true);
user_pref("dom.ipc.processPrelaunch.enabled", false);
`

func startFirefox() (*firefox, error) {
	profile, err := os.MkdirTemp("", "firefox")
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxPreferences), 0o600); err != nil {
		return nil, err
	}
	const origin = "http://127.0.0.1"
	program := exec.Command("firefox-esr", "--headless", "--no-remote", "--profile", profile,
		"--remote-debugging-port", "0", "--remote-allow-origins", origin)
	program.Env = append(os.Environ(), "HOME="+profile)
	log, err := program.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := program.Start(); err != nil {
		return nil, err
	}
	exitHooks = append(exitHooks, func() {
		_ = program.Process.Kill()
		_ = program.Wait()
		_ = os.RemoveAll(profile)
	})
	watchdog := time.AfterFunc(2*browserTimeout, func() { _ = program.Process.Kill() })
	defer watchdog.Stop()
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if _, url, found := strings.Cut(lines.Text(), "WebDriver BiDi listening on "); found {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			f := new(firefox)
			if f.connection, err = websocket.Dial(url+"/session", "", origin); err != nil {
				return nil, err
			}
			_, err = f.call("session.new", `{"capabilities": {"alwaysMatch": {"acceptInsecureCerts": true}}}`)
			return f, err
		}
	}
	return nil, errors.New("firefox-esr ended before it listened")
}

// A bidiResult has the fields that the tests read, of all commands' results.
type bidiResult struct {
	Context, UserContext string
	Result               struct{ Value string }
	ExceptionDetails     *struct{ Text string }
}

// call sends a command, with parameters in JSON, and waits for its result.
func (f *firefox) call(method, params string) (bidiResult, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.lastID++
	command := fmt.Sprintf(`{"id": %d, "method": %q, "params": %s}`, f.lastID, method, params)
	err := errors.Join(
		f.connection.SetDeadline(time.Now().Add(2*browserTimeout)), websocket.Message.Send(f.connection, command))
	var reply struct {
		ID             int
		Error, Message string
		Result         bidiResult
	}
	for err == nil && reply.ID != f.lastID {
		err = websocket.JSON.Receive(f.connection, &reply)
	}
	if reply.Error != "" {
		err = fmt.Errorf("%s: %s: %s", method, reply.Error, reply.Message)
	}
	return reply.Result, err
}

func jsonString(text string) []byte {
	encoded, _ := json.Marshal(text)
	return encoded
}

// A firefoxTab is the driver of Firefox.
type firefoxTab struct {
	*firefox
	userContext, context string
}

// openFirefoxTab opens a tab with cookies and caches of its own.
func openFirefoxTab(t *testing.T) driver {
	f, err := sharedFirefox()
	check(t, err)
	created, err := f.call("browser.createUserContext", "{}")
	check(t, err)
	t.Cleanup(func() {
		_, err := f.call("browser.removeUserContext", fmt.Sprintf(`{"userContext": %q}`, created.UserContext))
		check(t, err)
	})
	return firefoxTab{firefox: f, userContext: created.UserContext}.newTab(t)
}

func (f firefoxTab) newTab(t *testing.T) driver {
	created, err := f.call("browsingContext.create", fmt.Sprintf(`{"type": "tab", "userContext": %q}`, f.userContext))
	check(t, err)
	f.context = created.Context
	_, err = f.call("browsingContext.setViewport",
		fmt.Sprintf(`{"context": %q, "viewport": {"width": 1400, "height": 900}}`, f.context))
	check(t, err)
	return f
}

func (f firefoxTab) navigate(url string) error {
	_, err := f.call("browsingContext.navigate",
		fmt.Sprintf(`{"context": %q, "url": %s, "wait": "complete"}`, f.context, jsonString(url)))
	return err
}

func (f firefoxTab) evaluate(script string) (string, error) {
	evaluated, err := f.call("script.evaluate",
		fmt.Sprintf(`{"target": {"context": %q}, "expression": %s, "awaitPromise": true}`, f.context, jsonString(script)))
	if evaluated.ExceptionDetails != nil {
		err = errors.New(evaluated.ExceptionDetails.Text)
	}
	return evaluated.Result.Value, err
}

func (f firefoxTab) perform(device string, actions ...string) error {
	_, err := f.call("input.performActions", fmt.Sprintf(
		`{"context": %q, "actions": [{"type": %q, "id": %[2]q, "actions": [%s]}]}`,
		f.context, device, strings.Join(actions, ",")))
	return err
}

func (f firefoxTab) clickAt(x, y int) error {
	return f.perform("pointer", fmt.Sprintf(`{"type": "pointerMove", "x": %d, "y": %d}`, x, y),
		`{"type": "pointerDown", "button": 0}`, `{"type": "pointerUp", "button": 0}`)
}

// webDriverKeys are the code points that WebDriver gives to the keys that type no character.
var webDriverKeys = map[string]string{
	kb.Backspace: "\ue003", kb.Tab: "\ue004", kb.Enter: "\ue007", kb.Escape: "\ue00c", kb.PageUp: "\ue00e",
	kb.PageDown: "\ue00f", kb.End: "\ue010", kb.Home: "\ue011", kb.ArrowLeft: "\ue012", kb.ArrowUp: "\ue013",
	kb.ArrowRight: "\ue014", kb.ArrowDown: "\ue015", kb.Delete: "\ue017",
}

func (f firefoxTab) sendKeys(keys string) error {
	var actions []string
	for _, key := range keys {
		value := jsonString(cmp.Or(webDriverKeys[string(key)], string(key)))
		actions = append(actions, fmt.Sprintf(`{"type": "keyDown", "value": %s}, {"type": "keyUp", "value": %[1]s}`, value))
	}
	return f.perform("key", actions...)
}
