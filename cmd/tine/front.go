package main

import (
	"github.com/spf13/pflag"

	"github.com/tine-search/tine/router"
)

// addFrontFlags defines the flags of a router's HTTP front.
func addFrontFlags(flags *pflag.FlagSet) *router.Front {
	front := router.DefaultFront()
	flags.StringVar(&front.Listen, "listen", front.Listen, "the `address` to serve HTTP on")
	flags.StringVar(&front.MetricsListen, "metrics-listen", "", "serve /metrics, with /discovery and /debug/pprof/, on this `address` instead")
	flags.StringVar(&front.TLSCert, "tls-cert", "", "serve HTTPS with this PEM certificate `file`")
	flags.StringVar(&front.TLSKey, "tls-key", "", "the PEM `file` with the certificate's key")

	flags.StringVar(&front.Tokens, "tokens", "", "admit only the tokens and users in this YAML `file`")
	flags.BoolVar(&front.Anonymous, "anonymous", false, "listen beyond loopback without tokens, so that anyone can read every repo")
	flags.Float64Var(&front.Rate, "rate", 0, "the `requests` a second of each token that sets no rate (default no limit)")
	flags.StringVar(&front.UserHeader, "user-header", "", "the `header` in which a single-sign-on proxy names the user")
	flags.StringSliceVar(&front.TrustedProxies, "trusted-proxy", nil, "the `addresses` or networks that --user-header is believed from")
	flags.StringSliceVar(&front.AllowedHosts, "allow-host", nil, "host `names` besides localhost to answer as, on loopback without tokens")
	flags.BoolVar(&front.AccessLog, "access-log", false, "log every request, as is always done with --tokens")

	flags.DurationVar(&front.PageTimeout, "page-timeout", front.PageTimeout, "the time limit of an answer, or 0 for none")
	flags.DurationVar(&front.StreamTimeout, "stream-timeout", front.StreamTimeout, "the time limit of a stream, or 0 for none")
	flags.DurationVar(&front.SlowQuery, "slow-query", front.SlowQuery, "log the questions that take this long, or 0 for none")
	allowEnvironment(flags)
	return &front
}
