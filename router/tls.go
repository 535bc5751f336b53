package router

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/tine-search/tine/internal/textfile"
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
	pair, err := readKeyPair(c.certFile, c.keyFile)
	if err != nil {
		return fmt.Errorf("certificate %s with key %s: %w", c.certFile, c.keyFile, err)
	}
	c.current = &pair
	return nil
}

func readKeyPair(certFile, keyFile string) (tls.Certificate, error) {
	certificate, certErr := textfile.Read(certFile)
	key, keyErr := textfile.Read(keyFile)
	if err := cmp.Or(certErr, keyErr); err != nil {
		return tls.Certificate{}, err
	}
	return tls.X509KeyPair(certificate, key)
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
