package main

import (
	"github.com/spf13/pflag"

	"github.com/tine-search/tine/cmd/tine/internal/envflag"
	"github.com/tine-search/tine/router"
)

// addHTTPFlags defines the flags of a router's HTTP server.
func addHTTPFlags(flags *pflag.FlagSet) *router.Front {
	front := router.DefaultFront()
	flags.StringVar(&front.Listen, "listen", front.Listen, "the `address` to serve HTTP on")
	flags.StringVar(&front.MetricsListen, "metrics-listen", "",
		"serve /metrics, with /discovery and /debug/pprof/, on this `address` instead")
	flags.StringVar(&front.TLSCert, "tls-cert", "", "serve HTTPS with this PEM certificate `file`")
	flags.StringVar(&front.TLSKey, "tls-key", "", "the PEM `file` with the certificate's key")

	flags.StringVar(&front.Tokens, "tokens", "", "accept only the tokens and users in this YAML `file`")
	flags.BoolVar(&front.Anonymous, "anonymous", false,
		"listen beyond loopback without tokens, so that anyone can read every repo")
	flags.Float64Var(&front.Rate, "rate", 0,
		"the limit in `requests` a second for tokens that set no rate (default no limit)")
	flags.StringVar(&front.UserHeader, "user-header", "", "the `header` in which a single-sign-on proxy names the user")
	flags.StringSliceVar(&front.TrustedProxies, "trusted-proxy", nil,
		"the `addresses` or networks that may set --user-header")
	flags.StringSliceVar(&front.AllowedHosts, "allow-host", nil,
		"answer only to these Host `names`, localhost and the server's address")
	flags.BoolVar(&front.AccessLog, "access-log", false, "log every request, as is always done with --tokens")

	flags.DurationVar(&front.PageTimeout, "page-timeout", front.PageTimeout,
		"the time limit of an answer, or 0 for none")
	flags.DurationVar(&front.StreamTimeout, "stream-timeout", front.StreamTimeout,
		"the time limit of a stream, and of a patch, port or rebase, or 0 for none")
	flags.DurationVar(&front.SlowQuery, "slow-query", front.SlowQuery,
		"log the requests that take at least this long, or 0 for none")
	envflag.Bind(flags)
	return &front
}
