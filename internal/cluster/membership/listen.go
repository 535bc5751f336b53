package membership

import (
	"fmt"
	"net"
)

// Listen binds the address that a shard's flag gives. Beyond loopback it needs secrets.
func Listen(flag, address string, secrets *Secrets) (net.Listener, error) {
	resolved, err := resolveBind(flag, address, secrets)
	if err != nil {
		return nil, err
	}
	listener, err := net.ListenTCP("tcp", resolved)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with %s", err, flag)
	}
	return listener, nil
}

// resolveBind resolves an address once, so that the address it checks is the one that gets bound.
func resolveBind(flag, address string, secrets *Secrets) (*net.TCPAddr, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%s takes HOST:PORT: %w", flag, err)
	}
	if secrets == nil && !resolved.IP.IsLoopback() {
		return nil, fmt.Errorf("%s %q reaches beyond loopback, which needs --secret-file", flag, address)
	}
	return resolved, nil
}
