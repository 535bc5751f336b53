//go:build integration

package deploy

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// portTaken is in what the script, tine and Prometheus say when they cannot have a port.
const portTaken = "address already in use"

// A server is one that local-cluster.sh has announced.
type server struct {
	url string
	pid int
}

func TestLocalClusterRefusesAnotherServersPort(t *testing.T) {
	other, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	defer other.Close()
	_, port, err := net.SplitHostPort(other.Addr().String())
	must(t, err)
	t.Setenv("PORT", port)
	t.Setenv("TINE", "false")
	said, err := exec.CommandContext(t.Context(), "./local-cluster.sh").CombinedOutput()
	if want := other.Addr().String() + ": " + portTaken; err == nil || !strings.Contains(string(said), want) {
		t.Errorf("the script ended with %v and said %q, want %q", err, said, want)
	}
}

// startCluster runs local-cluster.sh until the test ends. Nothing can reserve its nine ports, so if one is taken it tries others.
func startCluster(t *testing.T, source string) map[string]server {
	servers := map[string]server{}
	t.Cleanup(func() {
		for name, s := range servers {
			if syscall.Kill(s.pid, 0) == nil {
				t.Errorf("%s outlived the script", name)
			}
		}
	})
	for range 10 {
		// These are below the ports that the system gives out by itself.
		t.Setenv("PORT", strconv.Itoa(20000+rand.IntN(10000)))
		said, started := start(t, exec.Command("./local-cluster.sh", source), "Logs are in")
		for line := range strings.Lines(said) {
			var name string
			var s server
			if _, err := fmt.Sscanf(line, "%s %s pid %d", &name, &s.url, &s.pid); err == nil {
				servers[name] = s
			}
		}
		if started {
			return servers
		}
		if !strings.Contains(said, portTaken) {
			break
		}
	}
	t.Fatal("the cluster did not start")
	return nil
}

// startSync runs tine sync until the test ends, and returns the URL of its metrics port.
func startSync(t *testing.T, tine, config string) string {
	said, started := start(t, exec.Command(tine, "sync", "--config", config, "--interval", "1h", "--metrics-listen", "127.0.0.1:0"), "address=")
	if !started {
		t.Fatal("sync did not start")
	}
	return "http://" + regexp.MustCompile(`address=(\S+)`).FindStringSubmatch(said)[1]
}

// start returns what a program prints up to the line with a sign that it has started, or until it ends without one.
// One that has started runs until the test ends, and must then stop cleanly.
func start(t *testing.T, cmd *exec.Cmd, sign string) (said string, started bool) {
	pipe, input, err := os.Pipe()
	must(t, err)
	cmd.Stdout = input
	cmd.Stderr = input
	must(t, cmd.Start())
	must(t, input.Close())
	output := io.TeeReader(pipe, t.Output())
	for lines := bufio.NewScanner(output); !started && lines.Scan(); {
		said += lines.Text() + "\n"
		started = strings.Contains(lines.Text(), sign)
	}
	t.Cleanup(func() {
		defer pipe.Close()
		if !started {
			t.Logf("%s ended early: %v", cmd, cmd.Wait())
			return
		}
		must(t, cmd.Process.Signal(syscall.SIGTERM))
		_, err := io.Copy(io.Discard, output)
		must(t, err)
		must(t, cmd.Wait())
	})
	return said, started
}
