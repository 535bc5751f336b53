package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/minio/minio-go/v7/pkg/credentials"
)

const processTimeout = time.Minute

// A processProvider runs a profile's credential_process in a shell, as AWS's SDK does.
// minio splits the command at every space, and refuses one that has no arguments.
type processProvider struct {
	command string
	// expiration is zero for keys that last.
	expiration time.Time
}

func (p *processProvider) IsExpired() bool {
	return !p.expiration.IsZero() && time.Now().After(p.expiration)
}

func (p *processProvider) Retrieve() (credentials.Value, error) {
	return p.RetrieveWithCredContext(nil)
}

func (p *processProvider) RetrieveWithCredContext(*credentials.CredContext) (credentials.Value, error) {
	ctx, cancel := context.WithTimeout(context.Background(), processTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, "sh", "-c", p.command) //nolint:gosec // It is the operator's own setting.
	command.WaitDelay = time.Second
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("its credential_process failed with %w: %.500q", exit, strings.TrimSpace(string(exit.Stderr)))
	}
	if err != nil {
		return credentials.Value{}, err
	}
	var keys struct {
		AccessKeyID                   string `json:"AccessKeyId"`
		SecretAccessKey, SessionToken string
		Expiration                    time.Time
	}
	if json.Unmarshal(output, &keys) != nil {
		// The library's error may quote a secret.
		return credentials.Value{}, errors.New("its credential_process did not print keys as JSON")
	}
	p.expiration = keys.Expiration
	if !keys.Expiration.IsZero() {
		// Keys are renewed when a fifth of their time is left.
		p.expiration = keys.Expiration.Add(-time.Until(keys.Expiration) / 5)
	}
	return credentials.Value{
		AccessKeyID: keys.AccessKeyID, SecretAccessKey: keys.SecretAccessKey, SessionToken: keys.SessionToken,
		Expiration: keys.Expiration, SignerType: credentials.SignatureV4,
	}, nil
}
