package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"
)

const (
	// probeName is the object with which a writer tests put-if-absent.
	probeName = "probe"
	// maxAttempts is how often a request is sent. minio's ten would hide an outage for many seconds.
	maxAttempts = 4
)

// bucket is a store under a prefix of an S3 bucket.
type bucket struct {
	client       *minio.Client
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
	providers := []credentials.Provider{&credentials.EnvAWS{}, &credentials.FileAWSCredentials{}}
	if os.Getenv("TINE_S3_INSTANCE_ROLE") == "true" {
		providers = append(providers, &credentials.IAM{})
	}
	client, err := minio.New(endpoint.Host, &minio.Options{
		Creds:      credentials.NewChainCredentials(providers),
		Secure:     endpoint.Scheme == "https",
		Region:     cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")),
		MaxRetries: maxAttempts,
	})
	if err != nil {
		return nil, fmt.Errorf("AWS_ENDPOINT_URL: %w", err)
	}
	return &bucket{client: client, name: name, prefix: strings.Trim(path.Clean("/"+prefix), "/")}, nil
}

func (b *bucket) String() string { return "s3://" + path.Join(b.name, b.prefix) }

func (b *bucket) key(name string) (string, error) {
	if !fs.ValidPath(name) {
		return "", fmt.Errorf("object name %q: %w", name, fs.ErrInvalid)
	}
	return path.Join(b.prefix, name), nil
}

// wrapError adds the object's name to an error, and maps S3's codes to those of package fs.
// A missing bucket is not a missing object.
func (b *bucket) wrapError(name string, err error) error {
	if err == nil {
		return nil
	}
	switch minio.ToErrorResponse(err).Code {
	case minio.NoSuchKey:
		err = fs.ErrNotExist
	case minio.PreconditionFailed:
		err = fs.ErrExist
	case minio.AccessDenied, minio.InvalidAccessKeyID, minio.SignatureDoesNotMatch:
		err = fmt.Errorf("%w (see AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY)", err)
	}
	return fmt.Errorf("%s/%s: %w", b, name, err)
}

func (b *bucket) Create(ctx context.Context, name string, content io.ReadSeeker, size int64) error {
	if err := b.checkWritable(ctx); err != nil {
		return err
	}
	return b.putIfAbsent(ctx, name, content, size)
}

func (b *bucket) putIfAbsent(ctx context.Context, name string, content io.ReadSeeker, size int64) error {
	key, err := b.key(name)
	if err != nil {
		return err
	}
	options := minio.PutObjectOptions{DisableMultipart: true}
	options.SetMatchETagExcept("*")
	for range maxAttempts {
		if _, err = content.Seek(0, io.SeekStart); err != nil {
			return err
		}
		_, err = b.client.PutObject(ctx, b.name, key, content, size, options)
		// S3 gives this code while a racing put is undecided.
		if minio.ToErrorResponse(err).Code != "ConditionalRequestConflict" {
			break
		}
	}
	return b.wrapError(name, err)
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
	key, err := b.key(name)
	if err != nil {
		return err
	}
	if err := b.checkWritable(ctx); err != nil {
		return err
	}
	_, err = b.client.PutObject(ctx, b.name, key, content, size, minio.PutObjectOptions{DisableMultipart: true})
	return b.wrapError(name, err)
}

func (b *bucket) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	key, err := b.key(name)
	if err != nil {
		return nil, err
	}
	// Core's GetObject asks at once; the client's would report a missing object only on the first read.
	body, _, _, err := minio.Core{Client: b.client}.GetObject(ctx, b.name, key, minio.GetObjectOptions{})
	return body, b.wrapError(name, err)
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
	for object := range b.client.ListObjectsIter(ctx, b.name, options) {
		if object.Err != nil {
			return nil, b.wrapError(folder, object.Err)
		}
		if !strings.HasSuffix(object.Key, "/") {
			name := folder + strings.TrimPrefix(object.Key, key)
			infos = append(infos, Info{Name: name, Size: object.Size, Modified: object.LastModified})
		}
	}
	// A listing that is cancelled just ends, and a short one would look complete.
	if err := ctx.Err(); err != nil {
		return nil, b.wrapError(folder, err)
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
	return b.wrapError(name, b.client.RemoveObject(ctx, b.name, key, minio.RemoveObjectOptions{}))
}
