package discovery

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

const (
	requestTimeout = time.Minute
	// maxAnswer is some twenty times a page of GitHub's.
	maxAnswer   = 16 << 20
	maxAttempts = 4
	// retryDelay follows a gateway's error, and limitDelay a rate limit that names no time, as GitHub asks.
	// Each doubles with every attempt.
	retryDelay = 250 * time.Millisecond
	limitDelay = time.Minute
	// maxWait is the longest pause within a listing. With a longer one the listing fails, so that operators see it.
	maxWait = 2 * time.Minute
	// maxPause keeps a wrong header from stopping discovery for good.
	maxPause = 24 * time.Hour
)

// The values of the label outcome.
const (
	outcomeAnswered = "answered"
	outcomeLimited  = "rate_limited"
	outcomeFailed   = "failed"
)

// A rateLimit is the time before which a host is not asked again.
type rateLimit struct {
	mu    sync.Mutex
	until time.Time
}

// pause puts the time off to at least a delay from now, and returns it.
func (l *rateLimit) pause(delay time.Duration) time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	if until := time.Now().Add(min(delay, maxPause)); until.After(l.until) {
		l.until = until
	}
	return l.until
}

func (l *rateLimit) wait(ctx context.Context) error {
	until := l.pause(0)
	if time.Until(until) > maxWait {
		return &limitError{until}
	}
	select {
	case <-time.After(time.Until(until)):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// A transport sends requests to one origin only, retries them, and turns a status from 400 on into a *statusError.
// The three clients differ in all this, and Gitea's does none of it.
type transport struct {
	next     http.RoundTripper
	origin   *url.URL
	token    string
	limit    *rateLimit
	requests *prometheus.CounterVec
}

func originOf(address *url.URL) string {
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]
	return address.Scheme + "://" + strings.TrimSuffix(strings.ToLower(address.Host), defaultPort)
}

// RoundTrip is also called for each redirect.
func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if originOf(request.URL) != originOf(t.origin) {
		return nil, fmt.Errorf("the host redirects to %s, where the token does not go; "+
			"if that is the host, write its URL in the sync file", originOf(request.URL))
	}
	for attempt := range maxAttempts {
		if err := t.limit.wait(request.Context()); err != nil {
			return nil, err
		}
		response, body, err := t.send(request)
		if err != nil {
			t.requests.WithLabelValues(outcomeFailed).Inc()
			return nil, err
		}
		outcome := outcomeOf(response, body)
		t.requests.WithLabelValues(outcome).Inc()
		delay, isStated := statedDelay(response.Header)
		switch {
		case response.StatusCode < http.StatusBadRequest:
			t.limit.pause(delay)
			return response, nil
		case outcome == outcomeLimited && !isStated:
			t.limit.pause(limitDelay << attempt)
		case outcome == outcomeLimited:
			t.limit.pause(max(delay, retryDelay<<attempt))
		case isGatewayError(response.StatusCode) && attempt < maxAttempts-1:
			t.limit.pause(max(delay, retryDelay<<attempt))
		default:
			t.limit.pause(delay)
			return nil, newStatusError(response, body, t.token)
		}
	}
	return nil, &limitError{t.limit.pause(0)}
}

// send reads the whole answer.
func (t *transport) send(request *http.Request) (*http.Response, []byte, error) {
	ctx, cancel := context.WithTimeoutCause(request.Context(), requestTimeout, errNoAnswer)
	defer cancel()
	response, err := t.next.RoundTrip(request.WithContext(ctx))
	if err != nil {
		return nil, nil, cmp.Or(context.Cause(ctx), err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer+1))
	switch {
	case err != nil:
		return nil, nil, fmt.Errorf("the answer broke off: %w", cmp.Or(context.Cause(ctx), err))
	case len(body) > maxAnswer:
		return nil, nil, fmt.Errorf("an answer is over the limit of %d MiB", maxAnswer>>20)
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, body, nil
}

func isGatewayError(status int) bool {
	return status == http.StatusBadGateway || status == http.StatusServiceUnavailable ||
		status == http.StatusGatewayTimeout
}

func outcomeOf(response *http.Response, body []byte) string {
	_, hasDelay := statedDelay(response.Header)
	switch status := response.StatusCode; {
	case status == http.StatusTooManyRequests:
		return outcomeLimited
	// GitHub tells a secondary limit from a lack of rights only by its message.
	case status == http.StatusForbidden && (hasDelay || bytes.Contains(body, []byte("rate limit"))):
		return outcomeLimited
	case status < http.StatusBadRequest || status == http.StatusNotFound:
		return outcomeAnswered
	}
	return outcomeFailed
}

// statedDelay returns how long an answer says to wait: by Retry-After, or until a quota that is used up starts anew.
func statedDelay(header http.Header) (delay time.Duration, isStated bool) {
	// A time is by the host's clock.
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	if seconds, err := strconv.ParseUint(header.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if until, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return until.Sub(now), true
	}
	for _, prefix := range []string{"X-Ratelimit-", "Ratelimit-"} {
		reset, err := strconv.ParseInt(header.Get(prefix+"Reset"), 10, 64)
		switch {
		case err != nil || header.Get(prefix+"Remaining") != "0":
		// GitHub and GitLab give a time. A proxy that follows the IETF's draft gives seconds.
		case reset <= int64(maxPause/time.Second):
			return time.Duration(reset) * time.Second, true
		default:
			return time.Unix(reset, 0).Sub(now), true
		}
	}
	return 0, false
}
