package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"github.com/tine-search/tine/bench/internal/harness"
)

// A long run has two network namespaces of its own, with no way out. One link between them carries the cluster's
// traffic and can be cut; a second lets the program go on asking the far router.
const (
	nearHost, farHost             = "10.77.0.1", "10.77.0.2"
	nearClientHost, farClientHost = "10.77.1.1", "10.77.1.2"
)

func ip(ctx context.Context, lines ...string) error {
	for _, line := range lines {
		if _, err := harness.Measure(exec.CommandContext(ctx, "ip", strings.Fields(line)...)); err != nil {
			return err
		}
	}
	return nil
}

// runInNamespaces makes the namespaces and runs this program again in the near one.
func runInNamespaces(ctx context.Context, tine string, out io.Writer) (err error) {
	near := fmt.Sprintf("tine-faults-%d-near", os.Getpid())
	far := fmt.Sprintf("tine-faults-%d-far", os.Getpid())
	for _, name := range []string{near, far} {
		if err := ip(ctx, "netns add "+name); err != nil {
			return fmt.Errorf("a long run needs root and iproute2: %w", err)
		}
		defer func() { err = errors.Join(err, ip(context.WithoutCancel(ctx), "netns delete "+name)) }()
	}
	setup := []string{"-n " + near + " link set lo up", "-n " + far + " link set lo up"}
	links := map[string][2]string{"cluster": {nearHost, farHost}, "clients": {nearClientHost, farClientHost}}
	for link, hosts := range links {
		setup = append(setup, fmt.Sprintf("-n %s link add %s type veth peer name %[2]s netns %s", near, link, far))
		for i, name := range []string{near, far} {
			setup = append(setup,
				fmt.Sprintf("-n %s address add %s/24 dev %s", name, hosts[i], link),
				fmt.Sprintf("-n %s link set %s up", name, link))
		}
	}
	self, err := os.Executable()
	if err := errors.Join(err, ip(ctx, setup...)); err != nil {
		return err
	}
	flags := os.Args[1 : len(os.Args)-flag.NArg()]
	cmd := exec.CommandContext(ctx, self, slices.Concat(flags, []string{"-far", far, "-tine", tine}, flag.Args())...)
	cmd.Stdout = out
	cmd.Stderr = os.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	if err := enterNamespace(cmd, near); err != nil {
		return err
	}
	return cmd.Run()
}

// enterNamespace makes a command run in a network namespace. Its mounts are then its own too.
func enterNamespace(cmd *exec.Cmd, name string) (err error) {
	cmd.Args = append([]string{"ip", "netns", "exec", name}, cmd.Args...)
	cmd.Path, err = exec.LookPath("ip")
	return err
}

// dropPackets sends each side's packets to a hardware address that nobody has. They vanish without an error,
// as in a real partition, where taking the link down would tell the sender.
func dropPackets(ctx context.Context, far string, drop bool) error {
	action := "neighbour delete %s dev cluster"
	if drop {
		action = "neighbour replace %s dev cluster lladdr 02:00:00:00:00:99 nud permanent"
	}
	return ip(ctx, fmt.Sprintf(action, farHost), "-n "+far+" "+fmt.Sprintf(action, nearHost))
}
