package router

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tine-search/tine/internal/tlstest"
)

func TestRenewedCertificateIsReloaded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		certFile := filepath.Join(dir, "tine.crt")
		keyFile := filepath.Join(dir, "tine.key")
		nextKeyFile := filepath.Join(dir, "next.key")
		old := tlstest.Write(t, certFile, keyFile)
		server := newStore(t, twoRepos).listenOnPipes(t, Front{TLSCert: certFile, TLSKey: keyFile})
		renewed := tlstest.Write(t, certFile, nextKeyFile)

		transport := server.transport()
		transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
		transport.TLSClientConfig.RootCAs.AddCert(old)
		transport.TLSClientConfig.RootCAs.AddCert(renewed)
		wantAfterReload := func(when string, want *x509.Certificate) {
			t.Helper()
			time.Sleep(10 * time.Second)
			response, err := (&http.Client{Transport: transport}).Get("https://127.0.0.1/healthz")
			check(t, err)
			defer response.Body.Close()
			if !response.TLS.PeerCertificates[0].Equal(want) {
				t.Errorf("%s, the other certificate is served", when)
			}
		}
		wantAfterReload("while the new key has yet to come", old)
		check(t, os.Rename(nextKeyFile, keyFile))
		wantAfterReload("with both files renewed", renewed)
		check(t, os.Remove(certFile))
		wantAfterReload("while a file is missing", renewed)
	})
}
