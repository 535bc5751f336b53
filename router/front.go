package router

import (
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"strings"
	"time"

	"github.com/tine-search/tine/router/internal/access"
)

// A Front holds the settings of a router's HTTP server. Each field is set by the flag of the same name.
type Front struct {
	Listen        string
	MetricsListen string
	TLSCert       string
	TLSKey        string

	Tokens         string
	Anonymous      bool
	Rate           float64
	UserHeader     string
	TrustedProxies []string
	AllowedHosts   []string
	AccessLog      bool

	PageTimeout   time.Duration
	StreamTimeout time.Duration
	SlowQuery     time.Duration
}

// DefaultFront listens on loopback, with the usual time limits.
func DefaultFront() Front {
	return Front{
		Listen:        "127.0.0.1:7700",
		PageTimeout:   10 * time.Second,
		StreamTimeout: 5 * time.Minute,
		SlowQuery:     time.Second,
	}
}

func (f *Front) check() error {
	switch {
	case f.Tokens != "" && f.Anonymous:
		return errors.New("--tokens and --anonymous exclude each other")
	case (f.TLSCert == "") != (f.TLSKey == ""):
		return errors.New("--tls-cert and --tls-key go together")
	case (f.UserHeader == "") != (len(f.TrustedProxies) == 0):
		return errors.New("--user-header and --trusted-proxy go together")
	case f.Tokens == "" && f.UserHeader != "":
		return errors.New("--user-header needs --tokens, whose file gives users their repos")
	case f.Tokens == "" && f.Rate != 0:
		return errors.New("--rate is for each token, so it needs --tokens")
	case !(f.Rate >= 0) || f.PageTimeout < 0 || f.StreamTimeout < 0 || f.SlowQuery < 0:
		return errors.New("--rate, --page-timeout, --stream-timeout and --slow-query cannot be negative")
	}
	return nil
}

func (f *Front) guard(logger *slog.Logger) (*access.Guard, error) {
	config := access.Config{TokenFile: f.Tokens, Rate: f.Rate, UserHeader: f.UserHeader, Logger: logger}
	for _, proxy := range f.TrustedProxies {
		proxy = strings.TrimSpace(proxy)
		network, err := netip.ParsePrefix(proxy)
		if address, addrErr := netip.ParseAddr(proxy); addrErr == nil {
			network, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("--trusted-proxy %q is neither an IP address nor a network such as 10.0.0.0/8", proxy)
		}
		config.TrustedProxies = append(config.TrustedProxies, network)
	}
	return access.New(config)
}

// accessLevel returns the level of the access log. With tokens, every request is logged for auditing.
func (f *Front) accessLevel() slog.Level {
	if f.AccessLog || f.Tokens != "" {
		return slog.LevelInfo
	}
	return slog.LevelDebug
}
