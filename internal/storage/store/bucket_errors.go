package store

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
)

// A backoff says how long to wait for a server that is busy. The pause doubles from first up to longest.
type backoff struct{ first, longest, total time.Duration }

// defaultBackoff outlasts the SlowDown that S3 answers while it scales up for a burst of requests.
var defaultBackoff = backoff{first: 100 * time.Millisecond, longest: 8 * time.Second, total: time.Minute}

// isBusy reports whether the server answered, and may do better later. One that does not answer fails sooner.
func isBusy(err error) bool {
	response := minio.ToErrorResponse(err)
	switch response.StatusCode {
	case http.StatusTooManyRequests, http.StatusInternalServerError, http.StatusBadGateway,
		http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	case http.StatusConflict:
		// For an object, this means that a racing put is undecided.
		return true
	}
	return strings.HasPrefix(response.Code, "SlowDown") || strings.HasPrefix(response.Code, "Throttling")
}

// retry repeats a request while the server is busy. minio's own retries are at most a second apart.
func (b backoff) retry(ctx context.Context, request func() error) error {
	started := time.Now()
	var busy error
	for pause := b.first; ; pause = min(2*pause, b.longest) {
		err := request()
		switch {
		case isBusy(err):
			busy = err
		case busy == nil || err == nil || ctx.Err() == nil:
			return err
		}
		if time.Since(started) >= b.total {
			return fmt.Errorf("giving up after %s: %w", b.total, busy)
		}
		select {
		case <-time.After(pause/2 + rand.N(pause/2)):
		case <-ctx.Done():
			return fmt.Errorf("%w while the server was busy: %w", ctx.Err(), busy)
		}
	}
}

// wrapError adds the object's name and a remedy to an error, and maps S3's codes to those of package fs.
// A missing bucket is not a missing object.
func (b *bucket) wrapError(name string, err error) error {
	if err == nil {
		return nil
	}
	response, _ := errors.AsType[minio.ErrorResponse](err)
	switch response.Code {
	case minio.NoSuchKey:
		return fmt.Errorf("%s/%s: %w", b, name, fs.ErrNotExist)
	case minio.PreconditionFailed:
		return fmt.Errorf("%s/%s: %w", b, name, fs.ErrExist)
	case "":
	default:
		err = fmt.Errorf("%w [%s]", err, response.Code)
	}
	if remedy := b.remedy(err, response); remedy != "" {
		return fmt.Errorf("%s/%s: %w (%s)", b, name, err, remedy)
	}
	return fmt.Errorf("%s/%s: %w", b, name, err)
}

func (b *bucket) remedy(err error, response minio.ErrorResponse) string {
	source, _ := b.credentials.source.Load().(string)
	switch response.Code {
	case minio.AccessDenied:
		if source == "" {
			return "no credentials were found: " +
				"set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, AWS_PROFILE or TINE_S3_INSTANCE_ROLE=true"
		}
		return "the credentials are from " + source + "; " +
			"they need s3:ListBucket and s3:GetObject, and to write s3:PutObject and s3:DeleteObject"
	case minio.InvalidAccessKeyID, minio.SignatureDoesNotMatch, "ExpiredToken", "InvalidToken":
		return "check or renew the credentials, which are from " + source
	case minio.NoSuchBucket:
		return "check the bucket's name and AWS_ENDPOINT_URL; Tine does not create a bucket"
	case minio.AuthorizationHeaderMalformed, minio.InvalidRegion, "PermanentRedirect":
		return "set AWS_REGION to the bucket's region, or unset it"
	case "RequestTimeTooSkewed":
		return "set this machine's clock"
	case minio.NotImplemented:
		return "the server must support put-if-absent, If-None-Match: *"
	}
	_, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, isUnreachable := errors.AsType[*net.OpError](err)
	switch {
	case isBusy(response):
		return "the server is overloaded or failing: try again later, or write with fewer --jobs"
	case isUntrusted:
		return "if the server's certificate is from your own authority, name that one's PEM file in AWS_CA_BUNDLE"
	case isUnreachable, errors.Is(err, http.ErrSchemeMismatch):
		return "check AWS_ENDPOINT_URL and the network"
	}
	return ""
}
