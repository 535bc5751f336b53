package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/minio/minio-go/v7/pkg/credentials"
	"gopkg.in/ini.v1"
)

// A credentialChain takes credentials from the first source that is set up, and fails if that source does.
// minio's own chain drops every error, and goes on with the next source or anonymously.
type credentialChain struct {
	// provider is guarded by the credentials.Credentials around the chain.
	provider credentials.Provider
	// source names the provider in messages. It is empty for anonymous requests.
	source atomic.Value
}

func (c *credentialChain) IsExpired() bool { return c.provider == nil || c.provider.IsExpired() }

func (c *credentialChain) Retrieve() (credentials.Value, error) {
	return c.RetrieveWithCredContext(nil)
}

// RetrieveWithCredContext wraps no error, since a token file that does not exist must not pass for a missing object.
func (c *credentialChain) RetrieveWithCredContext(cc *credentials.CredContext) (credentials.Value, error) {
	c.provider = nil
	source, provider, err := chooseProvider(cc)
	c.source.Store(source)
	value := credentials.Value{SignerType: credentials.SignatureAnonymous}
	if err == nil && provider != nil {
		value, err = provider.RetrieveWithCredContext(cc)
		if err == nil && (value.AccessKeyID == "" || value.SecretAccessKey == "") {
			err = errors.New("an access key needs both its id and its secret")
		}
	}
	if err != nil {
		return value, fmt.Errorf("no S3 credentials from %s: %s", source, err.Error())
	}
	c.provider = provider
	return value, nil
}

// chooseProvider returns no provider if nothing is set up, which suits a public bucket.
func chooseProvider(cc *credentials.CredContext) (source string, _ credentials.Provider, _ error) {
	if keys, _ := new(credentials.EnvAWS).Retrieve(); keys.AccessKeyID != "" || keys.SecretAccessKey != "" {
		return "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY", &credentials.EnvAWS{}, nil
	}
	name := cmp.Or(os.Getenv("AWS_PROFILE"), "default")
	source = fmt.Sprintf("the AWS profile %q", name)
	profile, err := readProfile(name)
	switch {
	case err != nil:
		return source, nil, err
	case profile == nil && name != "default":
		return source, nil, errors.New("neither AWS's config file nor its credentials file has it; check AWS_PROFILE")
	case profile["role_arn"] != "":
		return source, nil, fmt.Errorf("it assumes a role (role_arn), which Tine cannot do; use another profile with "+
			"'credential_process = aws configure export-credentials --profile %s --format process'", name)
	case profile["credential_process"] != "" && profile["aws_access_key_id"] == "" && profile["sso_role_name"] == "":
		return source, &processProvider{command: profile["credential_process"]}, nil
	case hasCredentials(profile):
		return source, &credentials.FileAWSCredentials{Profile: name}, nil
	case os.Getenv("TINE_S3_INSTANCE_ROLE") == "true":
		provider, err := roleProvider(cc)
		return "the instance's or pod's role (TINE_S3_INSTANCE_ROLE)", provider, err
	}
	return "", nil, nil
}

func hasCredentials(profile map[string]string) bool {
	for key, value := range profile {
		isCredential := key == "aws_access_key_id" || key == "aws_secret_access_key"
		if value != "" && (isCredential || strings.HasPrefix(key, "sso_")) {
			return true
		}
	}
	return false
}

// readProfile returns a profile's settings from both of AWS's files, or nil if neither has it.
// minio reads them too, but does not say what it passes over.
func readProfile(name string) (settings map[string]string, _ error) {
	for _, file := range []struct{ variable, base, section string }{
		{"AWS_CONFIG_FILE", "config", "profile " + name},
		{"AWS_SHARED_CREDENTIALS_FILE", "credentials", name},
	} {
		path := os.Getenv(file.variable)
		if home, err := os.UserHomeDir(); path == "" && err == nil {
			path = filepath.Join(home, ".aws", file.base)
		}
		text, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		parsed, err := ini.Load(text)
		if err != nil {
			// The library's error quotes a line, which may hold a secret.
			return nil, fmt.Errorf("%s is not UTF-8, or has a line that is neither [section] nor key = value", path)
		}
		if name == "default" && !parsed.HasSection(file.section) {
			file.section = name
		}
		if section, err := parsed.GetSection(file.section); err == nil {
			merged := section.KeysHash()
			maps.Copy(merged, settings)
			settings = merged
		}
	}
	return settings, nil
}

// roleTimeout keeps a metadata service that does not answer from holding up every request.
const roleTimeout = 10 * time.Second

// roleProvider applies the variables of AWS's SDKs that minio does not know. It has one endpoint for all services.
func roleProvider(cc *credentials.CredContext) (credentials.Provider, error) {
	provider := &credentials.IAM{Client: &http.Client{Timeout: roleTimeout}}
	if cc != nil && cc.Client != nil {
		provider.Client.Transport = cc.Client.Transport
	}
	switch {
	case os.Getenv("AWS_WEB_IDENTITY_TOKEN_FILE") != "":
		provider.Endpoint = os.Getenv("AWS_ENDPOINT_URL_STS")
	case os.Getenv("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI") != "", os.Getenv("AWS_CONTAINER_CREDENTIALS_FULL_URI") != "":
	case strings.EqualFold(os.Getenv("AWS_EC2_METADATA_DISABLED"), "true"):
		return nil, errors.New("the pod has no identity, and AWS_EC2_METADATA_DISABLED forbids asking for the instance's")
	default:
		provider.Endpoint = strings.TrimSuffix(os.Getenv("AWS_EC2_METADATA_SERVICE_ENDPOINT"), "/")
	}
	return provider, nil
}
