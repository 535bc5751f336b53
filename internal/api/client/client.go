// Package client asks a router questions over HTTP, across a network or within the process.
package client

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/tine-search/tine/internal/api"
)

// longURL is where proxies may start to refuse a URL, and questions are posted instead.
const longURL = 4000

// byteOrderMark is what some editors put before a saved token or certificate.
const byteOrderMark = "\ufeff"

// A Client asks one server. A refusal by the server is an *api.Error.
type Client struct {
	base  *url.URL
	token string
	http  *http.Client
}

// Config names a server.
type Config struct {
	// Server is a URL, or a host and port for plain HTTP.
	Server string
	Token  string
	// CAFile holds the certificates to trust in place of the system's.
	CAFile string
}

// New returns a client of a server. It does not connect yet.
func New(config Config) (*Client, error) {
	address := strings.TrimSpace(config.Server)
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("the server must be a URL such as http://127.0.0.1:7700")
	}
	base.Path = strings.TrimSuffix(strings.TrimSuffix(base.Path, "/"), api.Prefix)
	base.RawPath = ""
	transport := http.DefaultTransport.(*http.Transport).Clone()
	if config.CAFile != "" {
		certificates, err := os.ReadFile(config.CAFile)
		if err != nil {
			return nil, err
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool(), MinVersion: tls.VersionTLS12}
		if !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(bytes.TrimPrefix(certificates, []byte(byteOrderMark))) {
			return nil, fmt.Errorf("%s holds no PEM certificate", config.CAFile)
		}
	}
	token := strings.TrimSpace(strings.TrimPrefix(config.Token, byteOrderMark))
	return &Client{base: base, token: token, http: &http.Client{Transport: transport}}, nil
}

// Close ends the connections that the client keeps.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// send asks a route, and returns its answer if that is a 200.
func (c *Client) send(ctx context.Context, route string, question any, stream bool) (*http.Response, error) {
	request, err := c.newRequest(ctx, route, question, stream)
	if err != nil {
		return nil, err
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := c.http.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("cannot reach %s: %w", c.base.Redacted(), failure.Err)
	}
	if err != nil || response.StatusCode == http.StatusOK {
		return response, err
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	var problem api.ProblemDocument
	if json.Unmarshal(body, &problem) == nil && problem.Detail != "" {
		return nil, problem.Err()
	}
	if strings.HasPrefix(http.DetectContentType(body), "text/plain") && len(body) > 0 {
		return nil, fmt.Errorf("%s answered %s: %.200s", c.base.Redacted(), response.Status, bytes.TrimSpace(body))
	}
	return nil, fmt.Errorf("%s answered %s", c.base.Redacted(), response.Status)
}

func (c *Client) newRequest(ctx context.Context, route string, question any, stream bool) (*http.Request, error) {
	values := api.Values(question)
	if stream {
		values.Set("stream", "true")
	}
	address := *c.base
	address.Path += api.Prefix + "/" + route
	address.RawQuery = values.Encode()
	// JSON cannot carry bytes that are not UTF-8.
	if text, _ := url.QueryUnescape(address.RawQuery); len(address.RawQuery) < longURL || !posted[route] || !utf8.ValidString(text) {
		return http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	}
	fields := map[string]any{}
	for parameter := range api.Parameters(question) {
		if values.Has(parameter.Name) {
			fields[parameter.Name] = parameter.Value.Interface()
		}
	}
	if stream {
		fields["stream"] = true
	}
	body, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	address.RawQuery = ""
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), bytes.NewReader(body))
	if err == nil {
		request.Header.Set("Content-Type", "application/json")
	}
	return request, err
}

func ask[A any](ctx context.Context, c *Client, route string, question any) (*A, error) {
	response, err := c.send(ctx, route, question, false)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := c.read(response, "application/json")
	if err != nil {
		return nil, err
	}
	answer := new(A)
	if err := json.Unmarshal(body, answer); err != nil {
		return nil, fmt.Errorf("the answer of %s is not understood: %w", c.base.Redacted(), err)
	}
	return answer, nil
}

func (c *Client) read(response *http.Response, mediaType string) ([]byte, error) {
	if err := c.expect(response, mediaType); err != nil {
		return nil, err
	}
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, fmt.Errorf("the answer of %s broke off: %w", c.base.Redacted(), err)
	}
	return body, nil
}

// expect keeps a proxy's sign-in page, say, from being taken for an answer.
func (c *Client) expect(response *http.Response, mediaType string) error {
	if got := response.Header.Get("Content-Type"); !strings.HasPrefix(got, mediaType) {
		return fmt.Errorf("%s answered with %.60q, not %s; is it a Tine server?", c.base.Redacted(), got, mediaType)
	}
	return nil
}
