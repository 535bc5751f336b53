// Package s3test runs a real S3 server, SeaweedFS, on loopback for tests and benchmarks.
package s3test

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// Bucket exists, empty, on a new server.
const Bucket = "tine"

const (
	accessKey = "tine-test"
	region    = "us-east-1"
)

// A Server is a running SeaweedFS.
type Server struct {
	// Environment holds the variables that lead store.Open to the server, and to nothing else.
	Environment map[string]string
	Process     *os.Process
	exited      chan struct{}
}

// Start runs the weed program from PATH with its files in dir, and waits until the bucket can be written.
func Start(ctx context.Context, dir string) (*Server, error) {
	secretKey := rand.Text()
	identities := filepath.Join(dir, "s3.json")
	const config = `{"identities": [{"name": "tine", "actions": ["Admin", "Read", "List", "Write"],
		"credentials": [{"accessKey": %q, "secretKey": %q}]}]}`
	err := os.WriteFile(identities, fmt.Appendf(nil, config, accessKey, secretKey), 0o600)
	if err != nil {
		return nil, err
	}
	args := []string{
		"server", "-s3", "-s3.config=" + identities, "-dir=" + dir, "-ip=127.0.0.1", "-ip.bind=127.0.0.1",
		"-master.peers=none", "-master.telemetry=false", "-master.volumeSizeLimitMB=256",
		"-volume.max=32", "-volume.minFreeSpace=0", "-s3.port.iceberg=0",
		"-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock",
	}
	flags := []string{
		"s3.port", "s3.port.grpc", "master.port", "master.port.grpc",
		"volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc",
	}
	ports, err := freePorts(len(flags))
	if err != nil {
		return nil, err
	}
	for i, flag := range flags {
		args = append(args, "-"+flag+"="+ports[i])
	}
	log, err := os.Create(filepath.Join(dir, "weed.log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.Command("weed", args...)
	cmd.Dir = dir
	cmd.Stdout = log
	cmd.Stderr = log
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("starting SeaweedFS (conda-forge's seaweedfs): %w", err)
	}
	address := net.JoinHostPort("127.0.0.1", ports[0])
	s := &Server{Process: cmd.Process, exited: make(chan struct{}), Environment: map[string]string{
		"AWS_ENDPOINT_URL_S3": "http://" + address, "AWS_REGION": region,
		"AWS_ACCESS_KEY_ID": accessKey, "AWS_SECRET_ACCESS_KEY": secretKey,
		"AWS_SESSION_TOKEN": "", "TINE_S3_INSTANCE_ROLE": "", "AWS_EC2_METADATA_DISABLED": "true", "AWS_CA_BUNDLE": "",
	}}
	go func() {
		_ = cmd.Wait()
		close(s.exited)
	}()
	if err := s.makeBucket(ctx, address, secretKey); err != nil {
		s.Close()
		output, _ := os.ReadFile(log.Name())
		return nil, fmt.Errorf("SeaweedFS did not come up: %w\n%s", err, output[max(0, len(output)-2000):])
	}
	return s, nil
}

func (s *Server) makeBucket(ctx context.Context, address, secretKey string) error {
	client, err := minio.New(address, &minio.Options{
		Creds: credentials.NewStaticV4(accessKey, secretKey, ""), Region: region, MaxRetries: 1,
	})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	for {
		// The bucket can be made before there is a volume to write to.
		_ = client.MakeBucket(ctx, Bucket, minio.MakeBucketOptions{})
		if _, err = client.PutObject(ctx, Bucket, "first", strings.NewReader("x"), 1, minio.PutObjectOptions{}); err == nil {
			return client.RemoveObject(ctx, Bucket, "first", minio.RemoveObjectOptions{})
		}
		select {
		case <-s.exited:
			return err
		case <-ctx.Done():
			return err
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// Close ends the server.
func (s *Server) Close() {
	_ = s.Process.Kill()
	<-s.exited
}

func freePorts(count int) ([]string, error) {
	ports := make([]string, count)
	for i := range ports {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		ports[i] = strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	}
	return ports, nil
}
