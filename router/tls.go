package router

import (
	"crypto/tls"
	"fmt"
	"log/slog"
	"sync"
	"time"
)

// A renewed certificate is in use within this time, without a restart.
const certificateReloadInterval = 10 * time.Second

type certificateReloader struct {
	certFile, keyFile string
	logger            *slog.Logger

	mu       sync.Mutex
	current  *tls.Certificate
	loadedAt time.Time
}

func newTLS(certFile, keyFile string, logger *slog.Logger) (*tls.Config, error) {
	c := &certificateReloader{certFile: certFile, keyFile: keyFile, logger: logger}
	if err := c.load(); err != nil {
		return nil, err
	}
	return &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: c.get}, nil
}

func (c *certificateReloader) load() error {
	c.loadedAt = time.Now()
	pair, err := tls.LoadX509KeyPair(c.certFile, c.keyFile)
	if err != nil {
		return fmt.Errorf("certificate %s with key %s: %w", c.certFile, c.keyFile, err)
	}
	c.current = &pair
	return nil
}

func (c *certificateReloader) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.loadedAt) >= certificateReloadInterval {
		if err := c.load(); err != nil {
			c.logger.Error("cannot read the certificate again; keeping the old one", "error", err)
		}
	}
	return c.current, nil
}
