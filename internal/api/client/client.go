// Package client calls a router's HTTP API, across a network or within the process.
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
	"strings"
	"unicode/utf8"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/textfile"
)

// maxURLLen is the length at which proxies may start to refuse a URL. Longer requests are sent by POST.
const maxURLLen = 4000

// byteOrderMark is what some editors put before a saved token or certificate.
const byteOrderMark = "\ufeff"

// A Client calls one server. An error response from the server is returned as an *api.Error.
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
		certificates, err := textfile.Read(config.CAFile)
		if err != nil {
			return nil, err
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool(), MinVersion: tls.VersionTLS12}
		if !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(certificates) {
			return nil, fmt.Errorf("%s holds no PEM certificate", config.CAFile)
		}
	}
	token := strings.TrimSpace(strings.TrimPrefix(config.Token, byteOrderMark))
	return &Client{base: base, token: token, http: &http.Client{Transport: transport}}, nil
}

// Close ends the connections that the client keeps.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// send calls a route, and returns the response if its status is 200.
// Mode is empty, or the parameter that asks for lines of JSON: stream or progress.
func (c *Client) send(ctx context.Context, route string, request api.Request, mode string) (*http.Response, error) {
	httpRequest, err := c.encode(ctx, route, request, mode)
	if err != nil {
		return nil, err
	}
	if c.token != "" {
		httpRequest.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := c.http.Do(httpRequest)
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

func (c *Client) encode(ctx context.Context, route string, request api.Request, mode string) (*http.Request, error) {
	address := *c.base
	address.Path += api.Prefix + "/" + route
	// A patch stays out of the URL, which proxies log.
	if route != "patch" {
		values := api.Values(request)
		if mode != "" {
			values.Set(mode, "true")
		}
		query := values.Encode()
		// JSON cannot carry bytes that are not UTF-8.
		unescaped, _ := url.QueryUnescape(query)
		if len(query) < maxURLLen || !api.AcceptsPost(route) || !utf8.ValidString(unescaped) {
			address.RawQuery = query
			return http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
		}
	}
	body, err := encodeBody(request, mode)
	if err != nil {
		return nil, err
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	post.Header.Set("Content-Type", "application/json")
	return post, nil
}

func encodeBody(request api.Request, mode string) ([]byte, error) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(request); err != nil || mode == "" {
		return bytes.TrimSpace(body.Bytes()), err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(body.Bytes(), &fields); err != nil {
		return nil, err
	}
	fields[mode] = json.RawMessage("true")
	body.Reset()
	err := encoder.Encode(fields)
	return bytes.TrimSpace(body.Bytes()), err
}

// call sends a request and decodes its JSON response.
func call[Response any](ctx context.Context, c *Client, route string, request api.Request) (*Response, error) {
	response, err := c.send(ctx, route, request, "")
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := c.read(response, "application/json")
	if err != nil {
		return nil, err
	}
	answer := new(Response)
	if err := json.Unmarshal(body, answer); err != nil {
		return nil, fmt.Errorf("the answer of %s is not understood: %w", c.base.Redacted(), err)
	}
	return answer, nil
}

func (c *Client) read(response *http.Response, mediaType string) ([]byte, error) {
	if err := c.checkContentType(response, mediaType); err != nil {
		return nil, err
	}
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, fmt.Errorf("the answer of %s broke off: %w", c.base.Redacted(), err)
	}
	return body, nil
}

// checkContentType rejects a response that is not Tine's, such as a proxy's sign-in page.
func (c *Client) checkContentType(response *http.Response, mediaType string) error {
	if got := response.Header.Get("Content-Type"); !strings.HasPrefix(got, mediaType) {
		return fmt.Errorf("%s answered with %.60q, not %s; is it a Tine server?", c.base.Redacted(), got, mediaType)
	}
	return nil
}
