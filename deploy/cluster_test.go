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
	printed, err := exec.CommandContext(t.Context(), "./local-cluster.sh").CombinedOutput()
	want := other.Addr().String() + ": " + portTaken
	if err == nil || !strings.Contains(string(printed), want) {
		t.Errorf("the script ended with %v and said %q, want %q", err, printed, want)
	}
}

// startCluster runs local-cluster.sh until the test ends.
// Its nine ports cannot be reserved, so if one is taken it tries others.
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
		// Stay below the ephemeral port range.
		t.Setenv("PORT", strconv.Itoa(20000+rand.IntN(10000)))
		printed, started := start(t, exec.Command("./local-cluster.sh", source), "Logs are in")
		for line := range strings.Lines(printed) {
			var name string
			var s server
			if _, err := fmt.Sscanf(line, "%s %s pid %d", &name, &s.url, &s.pid); err == nil {
				servers[name] = s
			}
		}
		if started {
			return servers
		}
		if !strings.Contains(printed, portTaken) {
			break
		}
	}
	t.Fatal("the cluster did not start")
	return nil
}

// startSync runs tine sync until the test ends, and returns the URL of its metrics port.
func startSync(t *testing.T, tine, config string) string {
	cmd := exec.Command(tine, "sync", "--config", config, "--interval", "1h", "--metrics-listen", "127.0.0.1:0",
		"--history-listen", "127.0.0.1:0", "--gossip", "127.0.0.1:0")
	cmd.Env = append(cmd.Environ(), "TINE_MIRROR_DIR="+t.TempDir())
	printed, started := start(t, cmd, "address=")
	if !started {
		t.Fatal("sync did not start")
	}
	return "http://" + regexp.MustCompile(`address=(\S+)`).FindStringSubmatch(printed)[1]
}

// start runs a program, and returns its output up to the first line that contains marker, or until it exits.
// A program that has started runs until the test ends, and must then stop cleanly.
func start(t *testing.T, cmd *exec.Cmd, marker string) (printed string, started bool) {
	pipe, input, err := os.Pipe()
	must(t, err)
	cmd.Stdout = input
	cmd.Stderr = input
	must(t, cmd.Start())
	must(t, input.Close())
	output := io.TeeReader(pipe, t.Output())
	for lines := bufio.NewScanner(output); !started && lines.Scan(); {
		printed += lines.Text() + "\n"
		started = strings.Contains(lines.Text(), marker)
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
	return printed, started
}
