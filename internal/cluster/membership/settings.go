package membership

import (
	"fmt"
	"log"
	"log/slog"
	"net"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/memberlist"
)

// settings checks a Config and turns it into memberlist's.
func (c *Config) settings() (*memberlist.Config, error) {
	bind, err := resolveBind("--gossip", c.Bind, c.Secrets)
	if err != nil {
		return nil, err
	}
	for _, seed := range c.Seeds {
		host, port, err := net.SplitHostPort(seed)
		if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil || host == "" {
			return nil, fmt.Errorf("--join %q: a seed is the HOST:PORT of another node's --gossip", seed)
		}
	}

	s := memberlist.DefaultLANConfig()
	s.BindPort = bind.Port
	s.AdvertisePort = bind.Port
	if bind.IP != nil && !bind.IP.IsUnspecified() {
		s.BindAddr = bind.IP.String()
		s.AdvertiseAddr = s.BindAddr
	}
	if c.Advertise != "" {
		// Of a name's several addresses this picks the one that resolveBind does.
		advertised, err := net.ResolveIPAddr("ip", c.Advertise)
		if err != nil {
			return nil, fmt.Errorf("--advertise takes a host without a port: %w", err)
		}
		if advertised.IP.IsUnspecified() {
			return nil, fmt.Errorf("--advertise %s is no address at which another node could reach this one", c.Advertise)
		}
		s.AdvertiseAddr = advertised.IP.String()
	}
	s.Name = c.Self.Name
	if s.Name == "" {
		host, err := os.Hostname()
		if err != nil {
			return nil, fmt.Errorf("give the node a --name: %w", err)
		}
		s.Name = host + "-" + strconv.Itoa(bind.Port)
		if bind.Port == 0 {
			s.Name = host + "-pid" + strconv.Itoa(os.Getpid())
		}
	}
	if c.Secrets != nil {
		keys := c.Secrets.keys.Load().gossip
		if s.Keyring, err = memberlist.NewKeyring(keys, keys[0]); err != nil {
			return nil, err
		}
	}
	// A dead node's slices are copied within about 15 s, not 30, even if no third node confirms its death.
	s.SuspicionMaxTimeoutMult = 3
	s.PushPullInterval = 10 * time.Second
	s.TCPTimeout = 3 * time.Second
	// A node that comes back at another address takes its name again as soon as the old one is declared dead.
	s.DeadNodeReclaimTime = time.Nanosecond
	// Compression allocates more for each ping than it saves on the wire.
	s.EnableCompression = false
	s.Logger = log.New(gossipLog{c.Logger}, "", 0)
	return s, nil
}

// gossipLog passes memberlist's lines to slog. Only its errors matter to operators,
// as the registry logs joins and leaves itself.
type gossipLog struct{ logger *slog.Logger }

func (g gossipLog) Write(line []byte) (int, error) {
	tag, text, _ := strings.Cut(strings.TrimSpace(string(line)), " ")
	text = strings.TrimPrefix(text, "memberlist: ")
	if strings.HasPrefix(tag, "[ERR") {
		g.logger.Warn("gossip", "detail", text)
	} else {
		g.logger.Debug("gossip", "detail", text)
	}
	return len(line), nil
}
