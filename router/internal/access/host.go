package access

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
)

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
	return api.Errorf(api.Forbidden,
		"this server has no tokens, so it answers only as localhost, not as %.100q; see --allow-host", host)
}

func hostName(hostAndPort string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: strings.TrimSpace(hostAndPort)}).Hostname()), ".")
}
