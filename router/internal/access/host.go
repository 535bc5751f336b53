package access

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
)

// CheckRequestHost is CheckHost, which also accepts the address that the request came to, as probes and scrapers send.
func CheckRequestHost(r *http.Request, allowed []string) error {
	if local, ok := r.Context().Value(http.LocalAddrContextKey).(net.Addr); ok {
		allowed = append(slices.Clip(allowed), local.String())
	}
	return CheckHost(r.Host, allowed)
}

// CheckHost rejects a Host header that names neither this machine nor one of the allowed hosts. This stops DNS
// rebinding, in which a web page points its own name at the loopback address and reads what answers there.
func CheckHost(header string, allowed []string) error {
	host := hostName(header)
	if host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return nil
	}
	if address, err := netip.ParseAddr(host); err == nil && address.IsLoopback() {
		return nil
	}
	if slices.ContainsFunc(allowed, func(name string) bool { return host != "" && hostName(name) == host }) {
		return nil
	}
	return api.Errorf(api.Forbidden, "this server does not answer as %.100q; add that name with --allow-host", host)
}

func hostName(hostAndPort string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: strings.TrimSpace(hostAndPort)}).Hostname()), ".")
}
