package discovery

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"

	"github.com/tine-search/tine/internal/codehost"
	"github.com/tine-search/tine/internal/indexer/discovery/hosttest"
)

// inMemory reaches a host without a socket, which would keep synctest's clock from moving.
type inMemory struct{ host *hosttest.Host }

func (m inMemory) RoundTrip(request *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	m.host.ServeHTTP(recorder, request.Clone(request.Context()))
	response := recorder.Result()
	response.Request = request
	return response, request.Context().Err()
}

// eachKindOnAFakeClock gives a test a host with two pages.
func eachKindOnAFakeClock(t *testing.T, test func(*testing.T, *hosttest.Host, *Client)) {
	for _, kind := range codehost.Kinds {
		synctest.Test(t, func(t *testing.T) {
			h := hosttest.New(kind, "https://host.invalid")
			h.Put(hosted{Path: "acme/a"}, hosted{Path: "acme/b"})
			h.SetMaxPage(1)
			client := NewClient(nil)
			client.transport = inMemory{h}
			test(t, h, client)
		})
	}
}

func firstTimes(count int, fault hosttest.Fault) hosttest.Fault {
	return func(w http.ResponseWriter, r *http.Request) bool {
		count--
		return count >= 0 && fault(w, r)
	}
}

func TestAListingWaitsAsLongAsTheHostSays(t *testing.T) {
	// The host's clock is years from ours.
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	date := now.Format(http.TimeFormat)
	later := now.Add(40 * time.Second)
	reset := fmt.Sprint(later.Unix())
	const secondary = `{"message": "You have exceeded a secondary rate limit."}`
	for name, c := range map[string]struct {
		fault hosttest.Fault
		times int
		wait  time.Duration
	}{
		"seconds":   {answerWith(429, "", "Retry-After", "40"), 1, 40 * time.Second},
		"a date":    {answerWith(429, "", "Date", date, "Retry-After", later.Format(http.TimeFormat)), 1, 40 * time.Second},
		"forbidden": {answerWith(403, "", "Retry-After", "40"), 2, 80 * time.Second},
		"GitHub's quota": {
			answerWith(403, "", "Date", date, "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", reset), 1, 40 * time.Second,
		},
		"GitLab's quota": {
			answerWith(429, "", "Date", date, "RateLimit-Remaining", "0", "RateLimit-Reset", reset), 1, 40 * time.Second,
		},
		"a proxy's quota": {answerWith(429, "", "RateLimit-Remaining", "0", "RateLimit-Reset", "40"), 1, 40 * time.Second},
		"no time stated":  {answerWith(403, secondary), 2, 3 * time.Minute},
		"maintenance":     {answerWith(503, "", "Retry-After", "40"), 1, 40 * time.Second},
		"a gateway":       {answerWith(502, ""), 3, 7 * retryDelay},
		"the last of the quota": {func(w http.ResponseWriter, _ *http.Request) bool {
			w.Header().Set("Date", date)
			w.Header().Set("X-RateLimit-Remaining", "0")
			w.Header().Set("X-RateLimit-Reset", reset)
			return false
		}, 1, 40 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			eachKindOnAFakeClock(t, func(t *testing.T, h *hosttest.Host, client *Client) {
				h.SetFault(firstTimes(c.times, c.fault))
				start := time.Now()
				expect(t, listWith(t, client, orgOf(t, h)), "acme/a acme/b", "")
				if waited := time.Since(start); waited != c.wait {
					t.Errorf("%s: waited %s, want %s", h.Kind, waited, c.wait)
				}
			})
		})
	}
}

func TestALongLimitFailsListingsUntilItEnds(t *testing.T) {
	eachKindOnAFakeClock(t, func(t *testing.T, h *hosttest.Host, client *Client) {
		h.SetFault(firstTimes(1, answerWith(429, "", "Retry-After", "3600")))
		for _, source := range []Source{orgOf(t, h), forksOf(t, h)} {
			expect(t, listWith(t, client, source), "", "rate limit is used up until 2000-01-01 01:00:00 UTC")
		}
		limited := testutil.ToFloat64(client.requests.WithLabelValues(outcomeLimited))
		if requests := h.Requests(); len(requests) != 1 || limited != 1 {
			t.Errorf("%s: sent %q, and counted %v as limited", h.Kind, requests, limited)
		}
		time.Sleep(time.Hour)
		expect(t, listWith(t, client, orgOf(t, h)), "acme/a acme/b", "")
	})
}

func TestRetriesAndWaitsEnd(t *testing.T) {
	eachKindOnAFakeClock(t, func(t *testing.T, h *hosttest.Host, client *Client) {
		for status, cause := range map[int]string{503: "503 Service Unavailable", 429: "rate limit"} {
			h.SetFault(answerWith(status, "", "Retry-After", "1"))
			expect(t, listWith(t, client, orgOf(t, h)), "", cause)
			if requests := h.Requests(); len(requests) != maxAttempts {
				t.Errorf("%s: sent %q", h.Kind, requests)
			}
		}
		h.SetFault(func(_ http.ResponseWriter, r *http.Request) bool {
			<-r.Context().Done()
			return true
		})
		expect(t, listWith(t, client, orgOf(t, h)), "", "no answer within 1m0s")
	})
}

func TestNoRequestGoesToAnotherHost(t *testing.T) {
	eachKind(t, func(t *testing.T, h *hosttest.Host) {
		other := hosttest.Start(t, h.Kind)
		for _, status := range []int{301, 302, 307} {
			h.SetFault(answerWith(status, "", "Location", other.URL+"/api/"+hosttest.Token))
			expect(t, list(t, orgOf(t, h)), "", "the host redirects to "+other.URL+", where the token does not go")
		}
		h.Put(hosted{Path: "acme/a"})
		h.SetFault(firstTimes(1, answerWith(200, "[]", "Link", "<"+other.URL+`/api/?page=2>; rel="next"`)))
		list(t, orgOf(t, h))
		if requests := other.Requests(); len(requests) > 0 {
			t.Errorf("the other host got %q", requests)
		}
	})
}

func TestNoErrorHasTheToken(t *testing.T) {
	eachKind(t, func(t *testing.T, h *hosttest.Host) {
		for _, fault := range []hosttest.Fault{
			hosttest.Fail("", 401, "bad token "+hosttest.Token),
			// A message is cut at 300 characters.
			hosttest.Fail("", 500, strings.Repeat(" ", 290)+hosttest.Token),
			answerWith(500, hosttest.Token),
			answerWith(302, "", "Location", "/?token="+hosttest.Token),
			answerWith(302, "", "Location", "http://["+hosttest.Token),
		} {
			h.SetFault(fault)
			if err := list(t, orgOf(t, h)).Err; err == nil || strings.Contains(err.Error(), hosttest.Token[:8]) {
				t.Errorf("the error is %v", err)
			}
		}
	})
}

func TestWhereGitHubHasItsAPI(t *testing.T) {
	for host, want := range map[string]string{
		"github.com": "https://api.github.com/", "acme.ghe.com": "https://api.acme.ghe.com/",
		"git.example.com": "https://git.example.com/api/v3/",
	} {
		if got := gitHubAPI(url.URL{Scheme: "https", Host: host}).String(); got != want {
			t.Errorf("%s: got %s", host, got)
		}
	}
}
