package server

import (
	"bytes"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/status"

	remote "github.com/branchwork/branchwork/clients/go"
	"github.com/branchwork/branchwork/internal/access"
	"github.com/branchwork/branchwork/internal/testenv"
	pb "github.com/branchwork/branchwork/proto/branchwork/v1"
)

const otherToken = "the-token-of-another-server"

// anonymous hides the user's own credentials from the Go client.
func anonymous(t *testing.T) {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Setenv(access.TokenVariable, "")
	t.Setenv("BRANCHWORK_CERTIFICATE", "")
}

func (f *fixture) admits(options ...remote.Option) error {
	session, err := remote.Dial(f.t.Context(), f.address, options...)
	if err != nil {
		return err
	}
	return session.Close()
}

func TestLoopbackNeedsTheToken(t *testing.T) {
	anonymous(t)
	var log bytes.Buffer
	f := start(t, Options{Log: zerolog.New(zerolog.SyncWriter(&log))})
	for _, token := range []string{"", otherToken, f.Token()[1:], f.Token() + "A"} {
		if err := f.admits(remote.WithToken(token)); status.Code(err) != codes.Unauthenticated {
			t.Errorf("the token %q gives %v", token, err)
		}
	}
	testenv.Must(t, f.admits(remote.WithToken(f.Token())))
	t.Setenv(access.TokenVariable, f.Token())
	testenv.Must(t, f.admits())

	f.stop()
	testenv.Must(t, f.wait())
	if text := log.String(); strings.Contains(text, f.Token()[1:]) || strings.Contains(text, otherToken) || !strings.Contains(text, "token refused") {
		t.Errorf("the log is\n%s", text)
	}
	if New(Options{}).Token() == f.Token() {
		t.Error("two servers generate one token")
	}
	if _, err := New(Options{Token: "secret"}).Listen("127.0.0.1:0"); err == nil || strings.Contains(err.Error(), "secret") {
		t.Errorf("a short token gives %v", err)
	}
}

func TestHealthAndReflectionNeedTheToken(t *testing.T) {
	f := start(t, Options{})
	connection := f.dial()
	ask := func(ctx context.Context) (health, services error) {
		state, health := grpc_health_v1.NewHealthClient(connection).Check(ctx, &grpc_health_v1.HealthCheckRequest{})
		stream, err := grpc_reflection_v1.NewServerReflectionClient(connection).ServerReflectionInfo(ctx)
		testenv.Must(t, err)
		_ = stream.Send(&grpc_reflection_v1.ServerReflectionRequest{ // Recv reports a refusal
			MessageRequest: &grpc_reflection_v1.ServerReflectionRequest_FileContainingSymbol{FileContainingSymbol: "branchwork.v1.SolverService"},
		})
		files, services := stream.Recv()
		if health == nil && (state.Status != grpc_health_v1.HealthCheckResponse_SERVING || files.GetFileDescriptorResponse() == nil) {
			t.Errorf("the server is %v, and its description %v", state, files)
		}
		return health, services
	}
	if health, services := ask(t.Context()); status.Code(health) != codes.Unauthenticated || status.Code(services) != codes.Unauthenticated {
		t.Errorf("without the token: %v and %v", health, services)
	}
	testenv.Must(t, errors.Join(ask(withToken(t.Context(), f.Token()))))
}

// selfSigned returns a certificate for loopback, and the path of its public part.
func selfSigned(t *testing.T) (*tls.Certificate, string) {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	testenv.Must(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	testenv.Must(t, err)
	path := filepath.Join(t.TempDir(), "server.pem")
	testenv.Must(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}), 0o600))
	return &tls.Certificate{Certificate: [][]byte{signed}, PrivateKey: key}, path
}

func TestTLSNeedsTheCertificateAndTheToken(t *testing.T) {
	anonymous(t)
	certificate, path := selfSigned(t)
	_, otherPath := selfSigned(t)
	f := start(t, Options{Certificate: certificate})
	token := remote.WithToken(f.Token())
	for name, options := range map[string][]remote.Option{
		"no TLS":              {token},
		"another certificate": {token, remote.WithCertificate(otherPath)},
		"no token":            {remote.WithCertificate(path)},
	} {
		if f.admits(options...) == nil {
			t.Errorf("%s is admitted", name)
		}
	}
	testenv.Must(t, f.admits(token, remote.WithCertificate(path)))
	t.Setenv("BRANCHWORK_CERTIFICATE", path)
	testenv.Must(t, f.admits(token))
}

func TestOtherAddressesNeedTLS(t *testing.T) {
	certificate, _ := selfSigned(t)
	plain, secure := New(Options{}), New(Options{Certificate: certificate})
	for ip, local := range map[string]bool{"": false, "0.0.0.0": false, "::": false, "192.0.2.1": false, "127.0.0.1": true, "::1": true} {
		address := &net.TCPAddr{IP: net.ParseIP(ip)}
		if err := plain.mayServe(address); (err == nil) != local || err != nil && !strings.Contains(err.Error(), "TLS") {
			t.Errorf("%v gives %v", address, err)
		}
		testenv.Must(t, secure.mayServe(address))
	}
	if secure.mayServe(&net.UnixAddr{Net: "unix", Name: "@abstract"}) == nil {
		t.Error("a socket without a mode is accepted")
	}
}

func TestAUnixSocketIsPrivate(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	path := filepath.Join(t.TempDir(), "s")
	listener, err := New(Options{}).Listen("unix:" + path)
	testenv.Must(t, err)
	info, err := os.Stat(path)
	testenv.Must(t, errors.Join(err, listener.Close()))
	if info.Mode().Perm() != 0o600 {
		t.Errorf("the socket has mode %v", info.Mode())
	}
}

func TestMetricsNeedTheTokenAndCountSteps(t *testing.T) {
	f := start(t, Options{})
	listener, err := f.Listen("127.0.0.1:0")
	testenv.Must(t, err)
	done := make(chan error)
	go func() { done <- f.ServeMetrics(t.Context(), listener) }()
	t.Cleanup(func() { testenv.Must(t, <-done) })
	get := func(token string) (int, string) {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+Address(listener)+"/metrics", nil)
		testenv.Must(t, err)
		request.Header.Set(access.TokenHeader, access.Bearer+token)
		response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
		testenv.Must(t, err)
		defer response.Body.Close()
		page, err := io.ReadAll(response.Body)
		testenv.Must(t, err)
		return response.StatusCode, string(page)
	}
	if code, page := get(otherToken); code != http.StatusUnauthorized || strings.Contains(page, "branchwork_") {
		t.Errorf("a wrong token gives %d: %s", code, page)
	}

	c := f.open(t.Context())
	c.begin(1)
	c.call(1, &pb.Copy{Into: 2, Fork: true})
	c.call(1, &pb.Step{})
	c.expect(pb.ErrorCode_ERROR_CODE_ILLEGAL_ACTION, 1, pick(-1))
	c.call(1, &pb.Step{Finish: true})
	_, page := get(f.Token())
	for _, want := range []string{
		"sessions 1", "episodes 2", "episodes_running 1", "steps_total 2", `episodes_ended_total{status="optimal"} 1`, "refused_tokens_total 1",
		`errors_total{code="illegal_action"} 1`, `request_seconds_count{operation="step"} 3`, "episode_memory_bytes_count 1",
	} {
		if !strings.Contains(page, "\nbranchwork_"+want+"\n") {
			t.Errorf("the page lacks %s", want)
		}
	}
}

func TestOnlyTheInstanceDirectoryIsRead(t *testing.T) {
	outer := t.TempDir()
	dir, outside, text := filepath.Join(outer, "instances"), filepath.Join(outer, "outside.lp"), []byte("min x\nst\n x >= 1\nend")
	inside := filepath.Join(dir, "sub", "inside.lp")
	testenv.Must(t, errors.Join(
		os.MkdirAll(filepath.Dir(inside), 0o700), os.WriteFile(inside, text, 0o600), os.WriteFile(outside, text, 0o600),
		os.Symlink("../outside.lp", filepath.Join(dir, "link.lp")), os.Symlink("..", filepath.Join(dir, "up")),
		syscall.Mkfifo(filepath.Join(dir, "pipe.lp"), 0o600),
	))
	root, err := os.OpenRoot(dir)
	testenv.Must(t, err)
	defer root.Close()
	stored := func(name string) *pb.Load { return &pb.Load{Source: &pb.Load_Stored{Stored: &pb.File{Name: name}}} }
	const refused = pb.ErrorCode_ERROR_CODE_INVALID_MODEL

	serve(t)(t.Context()).expect(refused, 1, stored(inside))
	f := start(t, Options{Instances: root})
	c := f.open(t.Context())
	for _, name := range []string{outside, "../outside.lp", "sub/../../outside.lp", "link.lp", "up/outside.lp", "pipe.lp", "sub", ""} {
		c.expect(refused, 1, stored(name))
	}
	c.expect(refused, 1, loadFile(inside, nil))
	c.call(1, stored("sub/inside.lp"))
	written := filepath.Join(dir, "written.lp")
	c.call(1, &pb.Export{Name: written})
	if _, err := os.Stat(written); err == nil {
		t.Error("Export writes a file")
	}

	anonymous(t)
	session, err := remote.Dial(t.Context(), f.address, remote.WithToken(f.Token()))
	testenv.Must(t, err)
	defer session.Close()
	if m, err := session.Stored(t.Context(), "sub/inside.lp"); err != nil || m.RowLower[0] != 1 {
		t.Errorf("the Go client gets %v and %v", m, err)
	}
}

func TestForksBelongToTheirSession(t *testing.T) {
	open := serve(t)
	owner, other := open(t.Context()), open(t.Context())
	owner.begin(1)
	owner.call(1, &pb.Copy{Into: 2, Fork: true})
	for episode := range uint64(3) {
		other.call(episode, &pb.Cancel{})
		other.expect(pb.ErrorCode_ERROR_CODE_UNKNOWN_EPISODE, episode, &pb.Copy{Into: 9, Fork: true})
		other.expect(pb.ErrorCode_ERROR_CODE_UNKNOWN_EPISODE, episode, &pb.Close{})
	}
	owner.call(1, &pb.Step{})
	owner.call(2, &pb.Step{})
}

func TestAVersionMismatchIsNamed(t *testing.T) {
	c := serve(t)(metadata.AppendToOutgoingContext(t.Context(), access.ProtocolHeader, "99"))
	if _, err := c.stream.Recv(); err == nil || !strings.Contains(err.Error(), `version mismatch: the client speaks version "99"`) {
		t.Errorf("the session gives %v", err)
	}
}
