package client

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync"
)

// InProcess returns a client that calls a handler directly. It opens no port that another user could reach.
func InProcess(handler http.Handler) *Client {
	return &Client{
		base: &url.URL{Scheme: "http", Host: "localhost"},
		http: &http.Client{Transport: handlerTransport{handler}},
	}
}

type handlerTransport struct{ handler http.Handler }

func (d handlerTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(request.Context())
	reader, writer := io.Pipe()
	w := &pipedResponse{Writer: writer, header: http.Header{}, headerWritten: make(chan struct{})}
	served := request.Clone(ctx)
	if served.Body == nil {
		served.Body = http.NoBody
	}
	ended := make(chan struct{})
	var failure error
	go func() {
		defer close(ended)
		defer func() {
			if panicked := recover(); panicked != nil {
				failure = fmt.Errorf("%v", panicked)
				w.once.Do(func() { close(w.headerWritten) })
			}
			w.WriteHeader(http.StatusOK)
			writer.CloseWithError(failure)
		}()
		d.handler.ServeHTTP(w, served)
	}()
	<-w.headerWritten
	if w.response == nil {
		cancel()
		return nil, failure
	}
	w.response.Request = request
	// Waiting for the handler lets the caller unmap the store once it has closed the body.
	w.response.Body = &pipedBody{reader, func() { cancel(); _ = reader.Close(); <-ended }}
	if err := request.Context().Err(); err != nil {
		_ = w.response.Body.Close()
		return nil, err
	}
	return w.response, nil
}

type pipedResponse struct {
	io.Writer
	header        http.Header
	once          sync.Once
	headerWritten chan struct{}
	response      *http.Response
}

func (p *pipedResponse) Header() http.Header { return p.header }

func (p *pipedResponse) WriteHeader(status int) {
	p.once.Do(func() {
		p.response = &http.Response{
			StatusCode: status,
			Status:     fmt.Sprint(status, " ", http.StatusText(status)),
			Header:     p.header.Clone(),
		}
		close(p.headerWritten)
	})
}

func (p *pipedResponse) Write(data []byte) (int, error) {
	p.WriteHeader(http.StatusOK)
	return p.Writer.Write(data)
}

type pipedBody struct {
	io.Reader
	close func()
}

func (p *pipedBody) Close() error {
	p.close()
	return nil
}
