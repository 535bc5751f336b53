package store

import (
	"cmp"
	"context"
	"crypto/md5"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"

	"github.com/tine-search/tine/internal/textfile"
)

const (
	// probeName is the object with which a writer tests put-if-absent.
	probeName = "probe"
	// maxAttempts is how often minio sends a request in a row. Its own ten would hide an outage for many seconds.
	maxAttempts = 4
)

// bucket is a store under a prefix of an S3 bucket.
type bucket struct {
	client       *minio.Core
	credentials  *credentialChain
	backoff      backoff
	name, prefix string

	mu       sync.Mutex
	writable bool
}

// openBucket opens s3://bucket/prefix. Its other settings come from the standard AWS environment variables.
func openBucket(location string) (Store, error) {
	scheme, rest, _ := strings.Cut(location, "://")
	name, prefix, _ := strings.Cut(rest, "/")
	// The location is not repeated, as it may be a URL with a password in it.
	if !strings.EqualFold(scheme, "s3") {
		return nil, fmt.Errorf("a store is a directory or s3://bucket/prefix, not %s://; "+
			"another server than Amazon's is named by AWS_ENDPOINT_URL", scheme)
	}
	if err := s3utils.CheckValidBucketNameStrict(name); err != nil {
		return nil, fmt.Errorf("a store in S3 is s3://bucket/prefix, with the server in AWS_ENDPOINT_URL: %w", err)
	}
	address := cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"), "https://s3.amazonaws.com")
	endpoint, err := url.Parse(address)
	if err != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" || strings.Trim(endpoint.Path, "/") != "" {
		return nil, errors.New("AWS_ENDPOINT_URL must be http://HOST:PORT or https://HOST:PORT")
	}
	transport, err := newTransport()
	if err != nil {
		return nil, fmt.Errorf("AWS_CA_BUNDLE: %w", err)
	}
	chain := &credentialChain{}
	client, err := minio.NewCore(endpoint.Host, &minio.Options{
		Creds:      credentials.New(chain),
		Transport:  transport,
		Secure:     endpoint.Scheme == "https",
		Region:     cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")),
		MaxRetries: maxAttempts,
	})
	if err != nil {
		return nil, fmt.Errorf("AWS_ENDPOINT_URL: %w", err)
	}
	return &bucket{
		client: client, credentials: chain, backoff: defaultBackoff,
		name: name, prefix: strings.Trim(path.Clean("/"+prefix), "/"),
	}, nil
}

// newTransport trusts the authorities in AWS_CA_BUNDLE as well as the system's.
func newTransport() (*http.Transport, error) {
	transport, err := minio.DefaultTransport(true)
	bundle := os.Getenv("AWS_CA_BUNDLE")
	if err != nil || bundle == "" {
		return transport, err
	}
	certificates, err := textfile.Read(bundle)
	if err != nil {
		return nil, err
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, err
	}
	if !roots.AppendCertsFromPEM(certificates) {
		return nil, fmt.Errorf("%s holds no PEM certificate", bundle)
	}
	transport.TLSClientConfig.RootCAs = roots
	return transport, nil
}

func (b *bucket) String() string { return "s3://" + path.Join(b.name, b.prefix) }

func (b *bucket) key(name string) (string, error) {
	if !fs.ValidPath(name) {
		return "", fmt.Errorf("object name %q: %w", name, fs.ErrInvalid)
	}
	return path.Join(b.prefix, name), nil
}

func (b *bucket) Create(ctx context.Context, name string, content io.ReadSeeker, size int64) error {
	if err := b.checkWritable(ctx); err != nil {
		return err
	}
	return b.putIfAbsent(ctx, name, content, size)
}

func (b *bucket) putIfAbsent(ctx context.Context, name string, content io.ReadSeeker, size int64) error {
	var options minio.PutObjectOptions
	options.SetMatchETagExcept("*")
	return b.put(ctx, name, content, size, options)
}

// put sends one plain request with both checksums. A bucket with Object Lock demands the MD5, and the SHA-256 takes
// the place of a chunked signature, which not every server reads.
func (b *bucket) put(
	ctx context.Context, name string, content io.ReadSeeker, size int64, options minio.PutObjectOptions,
) error {
	key, err := b.key(name)
	if err != nil {
		return err
	}
	md5Hash := md5.New()
	sha256Hash := sha256.New()
	if _, err := content.Seek(0, io.SeekStart); err != nil {
		return err
	}
	if _, err := io.CopyN(io.MultiWriter(md5Hash, sha256Hash), content, size); err != nil {
		return err
	}
	md5Sum := base64.StdEncoding.EncodeToString(md5Hash.Sum(nil))
	sha256Sum := hex.EncodeToString(sha256Hash.Sum(nil))
	options.DisableContentSha256 = true
	return b.do(ctx, name, func() error {
		// minio rewinds the content before each attempt.
		_, err := b.client.PutObject(ctx, b.name, key, content, size, md5Sum, sha256Sum, options)
		return err
	})
}

// do makes a request about an object.
func (b *bucket) do(ctx context.Context, name string, request func() error) error {
	return b.wrapError(name, b.backoff.retry(ctx, request))
}

// checkWritable refuses a server that lets two writers take one name, since one's commit would then erase the other's.
func (b *bucket) checkWritable(ctx context.Context) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.writable {
		return nil
	}
	const probe = "Tine tests put-if-absent on this object.\n"
	for range 2 {
		err := b.putIfAbsent(ctx, probeName, strings.NewReader(probe), int64(len(probe)))
		if errors.Is(err, fs.ErrExist) {
			b.writable = true
			return nil
		}
		if err != nil {
			return err
		}
	}
	return fmt.Errorf("%s ignores put-if-absent (If-None-Match: *), so commits could be lost; "+
		"it can be read, but not written", b)
}

func (b *bucket) Replace(ctx context.Context, name string, content io.ReadSeeker, size int64) error {
	if err := b.checkWritable(ctx); err != nil {
		return err
	}
	return b.put(ctx, name, content, size, minio.PutObjectOptions{})
}

func (b *bucket) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	key, err := b.key(name)
	if err != nil {
		return nil, err
	}
	// Core's GetObject asks at once; the client's would report a missing object only on the first read.
	var body io.ReadCloser
	err = b.do(ctx, name, func() (err error) {
		body, _, _, err = b.client.GetObject(ctx, b.name, key, minio.GetObjectOptions{})
		return err
	})
	return body, err
}

func (b *bucket) List(ctx context.Context, folder, after string) ([]Info, error) {
	key, err := b.key(folder)
	if err != nil {
		return nil, err
	}
	options := minio.ListObjectsOptions{Prefix: key + "/", Recursive: true}
	if after != "" {
		options.StartAfter = path.Join(b.prefix, after)
	}
	var infos []Info
	err = b.do(ctx, folder, func() error {
		infos = nil
		for object := range b.client.ListObjectsIter(ctx, b.name, options) {
			if object.Err != nil {
				return object.Err
			}
			if !strings.HasSuffix(object.Key, "/") {
				name := folder + strings.TrimPrefix(object.Key, key)
				infos = append(infos, Info{Name: name, Size: object.Size, Modified: object.LastModified})
			}
		}
		// A listing that is cancelled just ends, and a short one would look complete.
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(infos, func(a, b Info) int { return strings.Compare(a.Name, b.Name) })
	return infos, nil
}

func (b *bucket) Delete(ctx context.Context, name string) error {
	key, err := b.key(name)
	if err != nil {
		return err
	}
	if err := b.checkWritable(ctx); err != nil {
		return err
	}
	return b.do(ctx, name, func() error { return b.client.RemoveObject(ctx, b.name, key, minio.RemoveObjectOptions{}) })
}
