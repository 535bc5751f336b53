package store_test

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
	"github.com/tine-search/tine/internal/storage/store"
)

type variables = map[string]string

var staticKeys = variables{"AWS_ACCESS_KEY_ID": "env", "AWS_SECRET_ACCESS_KEY": "hunter2"}

// isolate replaces the user's AWS settings, and points every service, the metadata service too, at one test server.
// In the variables, ~ stands for the new home directory, which it returns, and SERVER for the server.
func isolate(t *testing.T, server string, more variables) (home string) {
	t.Helper()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") || strings.HasPrefix(name, "TINE_S3") {
			t.Setenv(name, "")
		}
	}
	home = t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("AWS_REGION", "us-east-1")
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	for _, name := range []string{"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL_STS", "AWS_EC2_METADATA_SERVICE_ENDPOINT"} {
		t.Setenv(name, server)
	}
	for name, value := range more {
		t.Setenv(name, strings.NewReplacer("~", home, "SERVER", server).Replace(value))
	}
	return home
}

func wantError(t *testing.T, err error, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") ||
			errors.Is(err, fs.ErrNotExist) {
			t.Errorf("got %v, want %q, no secret and no missing object", err, want)
		}
	}
}

// fakeAWS gives out credentials as STS and the metadata services do. Its one object says who signed for it.
func fakeAWS(t *testing.T) string {
	const keys = `{"Code": "Success", "AccessKeyId": %q, "SecretAccessKey": "hunter2", "Expiration": "2999-01-01T00:00:00Z"}`
	mux := http.NewServeMux()
	mux.HandleFunc("GET /code/signer", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Last-Modified", "Mon, 01 Jan 2024 00:00:00 GMT")
		fmt.Fprint(w, regexp.MustCompile(`Credential=\w+`).FindString(r.Header.Get("Authorization")))
	})
	mux.HandleFunc("GET /code/private", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusForbidden)
	})
	mux.HandleFunc("GET /pod", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, keys, "pod") })
	mux.HandleFunc("PUT /latest/api/token", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "token") })
	const roles = "GET /latest/meta-data/iam/security-credentials/"
	mux.HandleFunc(roles+"{$}", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "role") })
	mux.HandleFunc(roles+"role", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, keys, "instance") })
	mux.HandleFunc("POST /{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<AssumeRoleWithWebIdentityResponse xmlns="https://sts.amazonaws.com/doc/2011-06-15/">
			<AssumeRoleWithWebIdentityResult><Credentials>
			<AccessKeyId>web</AccessKeyId><SecretAccessKey>hunter2</SecretAccessKey>
			</Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>`)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

var awsFiles = map[string]string{
	".aws/config": `[default]
region = eu-west-1
[profile role]
role_arn = arn:aws:iam::1:role/tine
source_profile = role
[profile process]
credential_process = cat keys.json
[profile quoted]
credential_process = cat 'a b.json'
[profile bare]
credential_process = false
[profile failing]
credential_process = cat absent.json
[profile sso]
sso_session = work
sso_account_id = 1
sso_role_name = tine
`,
	".aws/credentials": "\ufeff[keys]\r\naws_access_key_id = file\r\naws_secret_access_key = hunter2\r\n" +
		"[role]\naws_access_key_id = base\naws_secret_access_key = hunter2\n[half]\naws_secret_access_key = hunter2\n",
	"keys.json": `{"Version": 1, "AccessKeyId": "process", "SecretAccessKey": "hunter2"}`,
	"a b.json":  `{"Version": 1, "AccessKeyId": "quoted", "SecretAccessKey": "hunter2"}`,
	"broken":    "[default]\nhunter2\n",
	"wide":      "\xff\xfe" + strings.Join(strings.Split("[default]\r\naws_access_key_id = a\r\n", ""), "\x00") + "\x00",
	"token":     "signed",
}

func readSigner(t *testing.T, server string, env variables) (string, error) {
	t.Chdir(sourcetest.Write(t, isolate(t, server, env), awsFiles))
	signer, err := store.ReadAll(t.Context(), open(t, "s3://code"), "signer")
	return strings.TrimPrefix(string(signer), "Credential="), err
}

func withRole(name, value string) variables {
	return variables{"TINE_S3_INSTANCE_ROLE": "true", name: value}
}

func TestSourcesOfCredentials(t *testing.T) {
	server := fakeAWS(t)
	for want, env := range map[string]variables{
		"":         {"AWS_EC2_METADATA_DISABLED": ""},
		"env":      {"AWS_ACCESS_KEY_ID": "env", "AWS_SECRET_ACCESS_KEY": "hunter2", "AWS_PROFILE": "role"},
		"file":     withRole("AWS_PROFILE", "keys"),
		"process":  {"AWS_PROFILE": "process"},
		"web":      withRole("AWS_WEB_IDENTITY_TOKEN_FILE", "~/token"),
		"pod":      withRole("AWS_CONTAINER_CREDENTIALS_FULL_URI", "SERVER/pod"),
		"instance": withRole("AWS_EC2_METADATA_DISABLED", ""),
	} {
		if got, err := readSigner(t, server, env); err != nil || got != want {
			t.Errorf("%v: signed by %q, want %q: %v", env, got, want, err)
		}
	}
}

// The object is public, so going on without credentials would succeed.
func TestASourceOfCredentialsThatFailsIsReported(t *testing.T) {
	server := fakeAWS(t)
	for want, env := range map[string]variables{
		"both its id and its secret": {"AWS_ACCESS_KEY_ID": "env"},
		"check AWS_PROFILE":          {"AWS_PROFILE": "typo"},
		"assumes a role":             {"AWS_PROFILE": "role"},
		"must both be set":           {"AWS_PROFILE": "half"},
		"cat: absent.json":           {"AWS_PROFILE": "failing"},
		"aws sso login":              {"AWS_PROFILE": "sso"},
		"broken is not":              {"AWS_SHARED_CREDENTIALS_FILE": "~/broken"},
		"wide is not UTF-8":          {"AWS_SHARED_CREDENTIALS_FILE": "~/wide"},
		"absent: no such file":       withRole("AWS_WEB_IDENTITY_TOKEN_FILE", "~/absent"),
		"404":                        withRole("AWS_CONTAINER_CREDENTIALS_FULL_URI", "SERVER/absent"),
		"AWS_EC2_METADATA_DISABLED":  withRole("AWS_EC2_METADATA_DISABLED", "true"),
	} {
		_, err := readSigner(t, server, env)
		wantError(t, err, "no S3 credentials from", want)
	}
}

func TestDenialNamesTheCredentials(t *testing.T) {
	server := fakeAWS(t)
	for want, env := range map[string]variables{"no credentials were found": nil, "s3:ListBucket": staticKeys} {
		isolate(t, server, env)
		_, err := open(t, "s3://code").Open(t.Context(), "private")
		wantError(t, err, "AccessDenied", want)
	}
}

func TestBadCABundle(t *testing.T) {
	home := sourcetest.Write(t, isolate(t, fakeAWS(t), nil), awsFiles)
	for file, want := range map[string]string{"absent": "no such file", "token": "no PEM certificate"} {
		t.Setenv("AWS_CA_BUNDLE", filepath.Join(home, file))
		if _, err := store.Open("s3://code"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestACredentialProcessMayHaveQuotesOrNoArguments(t *testing.T) {
	server := fakeAWS(t)
	if signer, err := readSigner(t, server, variables{"AWS_PROFILE": "quoted"}); !strings.HasPrefix(signer, "quoted") {
		t.Errorf("signed by %q, %v", signer, err)
	}
	_, err := readSigner(t, server, variables{"AWS_PROFILE": "bare"})
	if err == nil || !strings.Contains(err.Error(), "failed with exit status 1") {
		t.Errorf("got %v", err)
	}
}
