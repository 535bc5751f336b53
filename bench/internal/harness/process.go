// Package harness starts tine and Zoekt on loopback and sends them requests, for the benchmark programs.
package harness

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"
)

const (
	// waitTimeout bounds every wait for a server. A shard may first have to copy gigabytes.
	waitTimeout = 5 * time.Minute
	// stopGrace is how long a server may take to exit before it is killed.
	stopGrace    = 10 * time.Second
	pollInterval = 10 * time.Millisecond
)

// Usage is the resources that a finished program used, including the children that it waited for.
type Usage struct {
	CPU        time.Duration `json:"cpu_ns"`
	Wall       time.Duration `json:"wall_ns"`
	PeakMemory int64         `json:"peak_memory"`
}

// Measure runs a command to its end. Unless the command has its own Stderr, an error quotes what it wrote there.
func Measure(cmd *exec.Cmd) (Usage, error) {
	var stderr strings.Builder
	if cmd.Stderr == nil {
		cmd.Stderr = &stderr
	}
	start := time.Now()
	err := cmd.Run()
	usage := Usage{Wall: time.Since(start)}
	if state := cmd.ProcessState; state != nil {
		usage.CPU = state.UserTime() + state.SystemTime()
		if resources, ok := state.SysUsage().(*syscall.Rusage); ok {
			usage.PeakMemory = resources.Maxrss
			if runtime.GOOS == "linux" { // Linux reports KiB, and macOS bytes.
				usage.PeakMemory *= 1024
			}
		}
	}
	if err != nil {
		return usage, fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return usage, nil
}

// A Process is a running server.
type Process struct {
	// URL is where it answers HTTP.
	URL string
	// Log is the file that takes its output.
	Log    string
	cmd    *exec.Cmd
	exited chan struct{}
}

// Start runs a server that will listen on address, and appends its output to the file log.
func Start(cmd *exec.Cmd, address, log string) (*Process, error) {
	output, err := os.OpenFile(log, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o644)
	if err != nil {
		return nil, err
	}
	defer output.Close()
	cmd.Stdout = output
	cmd.Stderr = output
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &Process{URL: "http://" + address, Log: log, cmd: cmd, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // A server ends by a signal; Await reports one that ends early.
		close(p.exited)
	}()
	return p, nil
}

// Pid is the process's id.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Signal sends a signal, and does not wait.
func (p *Process) Signal(signal os.Signal) error { return p.cmd.Process.Signal(signal) }

// Kill ends the process at once. It does nothing to one that has ended.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill()
	<-p.exited
}

// Stop sends SIGTERM, and waits for the process to exit.
func (p *Process) Stop() {
	_ = p.Signal(syscall.SIGTERM)
	select {
	case <-p.exited:
	case <-time.After(stopGrace):
		p.Kill()
	}
}

// Await polls until check passes. It fails when the process ends, or after five minutes.
func (p *Process) Await(ctx context.Context, check func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, waitTimeout)
	defer cancel()
	for {
		err := check(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-p.exited:
			log, readErr := os.ReadFile(p.Log)
			return errors.Join(fmt.Errorf("%s ended:\n%s", p.cmd, log[max(0, len(log)-2000):]), readErr)
		case <-ctx.Done():
			return fmt.Errorf("waiting for %s: %w: %w", p.cmd, ctx.Err(), err)
		case <-time.After(pollInterval):
		}
	}
}

// AwaitReady waits until /readyz answers 200.
func (p *Process) AwaitReady(ctx context.Context) error {
	return p.Await(ctx, func(ctx context.Context) error {
		body, err := Open(ctx, http.MethodGet, p.URL+"/readyz", nil)
		if err != nil {
			return err
		}
		return body.Close()
	})
}

// FreeAddresses returns n different loopback addresses that nothing listens on.
func FreeAddresses(n int) ([]string, error) {
	addresses := make([]string, n)
	for i := range addresses {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close() // Held to the end, so that no port is given twice.
		addresses[i] = listener.Addr().String()
	}
	return addresses, nil
}
