package membership

import (
	"crypto/ed25519"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// minSecretLength is 128 bits in hexadecimal. Gossip can be recorded, so a short one could be cracked offline.
	minSecretLength = 32
	// maxSecretFileSize refuses a file that was named by mistake.
	maxSecretFileSize = 64 << 10
)

var errWrongSecret = errors.New("the peer has another secret")

// Secrets are those of a secret file, one to a line. A node uses the first and accepts them all,
// which lets a cluster rotate them while it runs. Secrets implement wire.Trust.
type Secrets struct {
	path string
	keys atomic.Pointer[keys]
}

// keys are all that is derived from one reading of the file.
type keys struct {
	secrets     []string
	gossip      [][]byte
	accepted    []ed25519.PublicKey
	certificate tls.Certificate
}

// ReadSecrets reads a secret file.
func ReadSecrets(path string) (*Secrets, error) {
	s := &Secrets{path: path}
	if _, err := s.reload(); err != nil {
		return nil, err
	}
	return s, nil
}

// reload reads the file again. After an error the secrets are as they were.
func (s *Secrets) reload() (changed bool, err error) {
	secrets, err := readSecretFile(s.path)
	if err != nil {
		return false, fmt.Errorf("secret file %s: %w", s.path, err)
	}
	if old := s.keys.Load(); old != nil && slices.Equal(old.secrets, secrets) {
		return false, nil
	}
	derived, err := derive(secrets)
	if err != nil {
		return false, err
	}
	s.keys.Store(derived)
	return true, nil
}

func readSecretFile(path string) ([]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer func() { _ = file.Close() }()
	decoded := transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	content, err := io.ReadAll(io.LimitReader(decoded, maxSecretFileSize+1))
	if err != nil {
		return nil, err
	}
	if len(content) > maxSecretFileSize {
		return nil, fmt.Errorf("it is over the limit of %d KiB", maxSecretFileSize>>10)
	}
	const advice = "make one with: openssl rand -hex 32"
	var secrets []string
	lineEnds := strings.NewReplacer("\r\n", "\n", "\r", "\n")
	for i, line := range strings.Split(lineEnds.Replace(string(content)), "\n") {
		line = strings.TrimSpace(line)
		switch {
		case line == "" || line[0] == '#':
		case strings.ContainsFunc(line, func(r rune) bool { return r <= ' ' || r > '~' }):
			return nil, fmt.Errorf("line %d is not one word of printable ASCII; %s", i+1, advice)
		case len(line) < minSecretLength:
			return nil, fmt.Errorf("line %d has %d characters, and a secret needs %d; %s",
				i+1, len(line), minSecretLength, advice)
		case !slices.Contains(secrets, line):
			secrets = append(secrets, line)
		}
	}
	if len(secrets) == 0 {
		return nil, errors.New("it holds no secret; " + advice)
	}
	return secrets, nil
}

// derive gives each secret an AES key for gossip and a signing key for TLS. All who know a secret
// have the same signing key, so there are no certificates to issue.
func derive(secrets []string) (*keys, error) {
	const gossipKeySize = 32
	k := &keys{secrets: secrets}
	for i, secret := range secrets {
		material, err := hkdf.Key(sha256.New, []byte(secret), nil, "tine cluster 1", gossipKeySize+ed25519.SeedSize)
		if err != nil {
			return nil, err
		}
		private := ed25519.NewKeyFromSeed(material[gossipKeySize:])
		k.gossip = append(k.gossip, material[:gossipKeySize])
		k.accepted = append(k.accepted, ed25519.PublicKey(private[ed25519.SeedSize:]))
		if i == 0 {
			template := &x509.Certificate{}
			certificate, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
			if err != nil {
				return nil, err
			}
			k.certificate = tls.Certificate{Certificate: [][]byte{certificate}, PrivateKey: private}
		}
	}
	return k, nil
}

// TLS implements wire.Trust.
func (s *Secrets) TLS() *tls.Config {
	return &tls.Config{
		MinVersion:             tls.VersionTLS13,
		Certificates:           []tls.Certificate{s.keys.Load().certificate},
		ClientAuth:             tls.RequireAnyClientCert,
		SessionTicketsDisabled: true,
		InsecureSkipVerify:     true, // Check pins the peer's key in place of a chain and a name.
		VerifyConnection:       s.Check,
	}
}

// Check implements wire.Trust.
func (s *Secrets) Check(state tls.ConnectionState) error {
	if len(state.PeerCertificates) > 0 {
		for _, key := range s.keys.Load().accepted {
			if key.Equal(state.PeerCertificates[0].PublicKey) {
				return nil
			}
		}
	}
	return errWrongSecret
}
