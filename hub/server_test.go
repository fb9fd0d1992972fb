package hub_test

import (
	"bufio"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log/slog"
	"math/big"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hubbub/hubbub/hub"
	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/doctor"
	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
)

// through makes a request as a proxy on the hub's machine passes it on.
func (n *node) through(from, pattern, token string) (status int, body string) {
	method, path, _ := strings.Cut(pattern, " ")
	request, err := http.NewRequestWithContext(n.t.Context(), method, n.URL+path, nil)
	must(n.t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	if from != "" {
		request.Header.Set("X-Forwarded-For", from)
	}
	response, err := http.DefaultClient.Do(request)
	must(n.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(n.t, err)
	return response.StatusCode, string(text)
}

// passes counts how many of so many requests are not told to slow down.
func (n *node) passes(tries int, from func(int) string, pattern, token string) (passed int) {
	for i := range tries {
		if status, _ := n.through(from(i), pattern, token); status != http.StatusTooManyRequests {
			passed++
		}
	}
	return passed
}

func at(address string) func(int) string { return func(int) string { return address } }

func TestOneClientsFloodSlowsNoOther(t *testing.T) {
	t.Parallel()
	ada := newNode(t, "ada", "{}", nil)
	ada.settings("limits: {requests: 1}")
	for name, from := range map[string]func(int) string{
		"one address":             at("192.0.2.1"),
		"addresses that it names": func(i int) string { return fmt.Sprintf("198.51.100.%d, 192.0.2.2", i) },
		"all of an IPv6 network":  func(i int) string { return fmt.Sprintf("2001:db8::%x", i) },
	} {
		if passed := ada.passes(50, from, "GET /api/status", ada.Token); passed < 2 || passed > 25 {
			t.Errorf("from %s, %d requests passed", name, passed)
		}
	}
	ada.settings("limits: {requests: 2}")
	proxy, _ := url.Parse(ada.URL)
	remote := httptest.NewServer(httputil.NewSingleHostReverseProxy(proxy))
	defer remote.Close()
	for range 6 { // The command waits when it is told to.
		_, err := client.Get[any](t.Context(), client.Client{URL: remote.URL, Token: ada.Token}, "/status")
		must(t, err)
	}
	if passed := ada.passes(50, at(""), "GET /api/status", ada.Token); passed != 50 {
		t.Errorf("from this machine, %d requests passed", passed)
	}
}

func TestGuessesAreSlowedAndLockNobodyOut(t *testing.T) {
	ada := newNode(t, "ada", "{}", nil)
	if passed := ada.passes(30, at(""), "GET /api/status", "revoked") + ada.passes(30, at(""), "POST /api/sign-in", "guess"); passed < 20 || passed > 30 {
		t.Errorf("%d wrong tokens and codes were tried", passed)
	}
	_, code, _ := strings.Cut(post[fields](ada, "/sign-in-links", nil)["url"].(string), "=")
	if status, body := ada.through("", "POST /api/sign-in", code); status != http.StatusOK {
		t.Errorf("a good link got %s", body)
	}
}

// begin sends part of a request, and leaves the connection open.
func (n *node) begin(format string, args ...any) net.Conn {
	conn, err := net.Dial("tcp", strings.TrimPrefix(n.URL, "http://"))
	must(n.t, err)
	n.t.Cleanup(func() { conn.Close() })
	_, err = fmt.Fprintf(conn, format, args...)
	must(n.t, err)
	return conn
}

func TestSlowClientsHoldUpNeitherOthersNorTheStop(t *testing.T) {
	t.Parallel()
	ada := newNode(t, "ada", "{}", says("Hello."))
	var strangers []net.Conn
	for range 50 {
		strangers = append(strangers, ada.begin("GET /api/status HTTP/1.1\r\nHost: local"),
			ada.begin("POST /api/spaces HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n{"))
		ada.begin("POST /api/spaces HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: 100\r\n\r\n{", ada.Token)
		ada.begin("%s", strings.Repeat("GET /assets/pages.css HTTP/1.1\r\nHost: localhost\r\n\r\n", 500))
	}
	post[any](ada, "/spaces", fields{"name": "shop"})
	for _, conn := range strangers { // The hub hangs up on those with no token. The others are still there when it stops.
		must(t, conn.SetReadDeadline(time.Now().Add(time.Minute)))
		_, err := io.ReadAll(conn)
		must(t, err)
	}
}

func TestAChangeUnderWayIsAnsweredWhileTheHubStops(t *testing.T) {
	ada := newNode(t, "ada", "{}", nil)
	const body = `{"name": "shop"}`
	change := ada.begin("POST /api/spaces HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", ada.Token, len(body))
	answers := bufio.NewReader(change)
	_, err := answers.ReadString('\n') // The hub has begun to read the body.
	must(t, err)
	stream := ada.begin("GET /api/lounge/events HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n\r\n", ada.Token)
	_, err = stream.Read(make([]byte, 1))
	must(t, err)
	var stopping sync.WaitGroup
	stopping.Go(ada.stop)
	_, err = io.ReadAll(stream)
	must(t, err)
	<-time.After(time.Second) // A slow client, and no wait for the hub.
	_, err = io.WriteString(change, body)
	answer, readErr := io.ReadAll(answers)
	must(t, err, readErr)
	contains(t, string(answer), "200 OK", `"name":"shop"`)
	stopping.Wait()
}

// certify writes a certificate for loopback that ends after a time.
func (n *node) certify(serial int64, life time.Duration) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(n.t, err)
	template := &x509.Certificate{SerialNumber: big.NewInt(serial), NotAfter: time.Now().Add(life), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	private, keyErr := x509.MarshalPKCS8PrivateKey(key)
	must(n.t, err, keyErr)
	n.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})))
	n.write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert})))
}

func TestARenewedCertificateServesAndABrokenOneDoesNot(t *testing.T) {
	t.Parallel()
	ada := newNode(t, "ada", "{}", says("OK"))
	free, err := net.Listen("tcp", "127.0.0.2:0")
	if err != nil { // macOS has only the one address.
		free, err = net.Listen("tcp", "127.0.0.1:0")
	}
	must(t, err, free.Close())
	ada.certify(1, time.Hour)
	ada.settings(fmt.Sprintf("https: {listen: %q, cert: cert.pem, key: key.pem}", free.Addr()))
	ada.stop()
	ada.start()
	serial := func() int64 {
		conn, err := tls.Dial("tcp", free.Addr().String(), &tls.Config{InsecureSkipVerify: true})
		must(t, err)
		defer conn.Close()
		return conn.ConnectionState().PeerCertificates[0].SerialNumber.Int64()
	}
	examined := func() string { return fmt.Sprint(post[[]doctor.Finding](ada, "/doctor", nil)) }
	contains(t, examined(), "certificate warning")

	ada.write("cert.pem", "half a file")
	for end := time.Now().Add(1200 * time.Millisecond); time.Now().Before(end); time.Sleep(50 * time.Millisecond) {
		if serial() != 1 {
			t.Fatal("the last good certificate does not serve")
		}
	}
	contains(t, examined(), "certificate problem")
	for ada.certify(2, 90*24*time.Hour); serial() != 2; {
		time.Sleep(50 * time.Millisecond)
	}
	contains(t, examined(), "certificate ok")
}

func TestTheLogHoldsActsAndNoSecretWhoeverQuotesOne(t *testing.T) {
	ada := newNode(t, "ada", "{}", func(c *modeltest.Call) { c.Say("OK") })
	ada.stop()
	log := new(logged)
	var err error
	ada.hub, err = hub.Open(hub.Config{Home: ada.home, Cache: cache, Log: slog.New(slog.NewJSONHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug}))})
	must(t, err)
	ada.Client = client.Client{URL: ada.hub.URL(), Token: ada.hub.Token()}
	const key = "sk-live/9f8e7d6c"
	post[any](ada, "/secrets/BANK", fields{"value": key})
	issued := post[auth.Issued](ada, "/tokens", fields{"name": "eve"})
	// A fault in a file quotes what stands there.
	for i, pasted := range []string{key, issued.Secret, ada.Token} {
		ada.write(fmt.Sprintf("agents/%d.yaml", i), "model: "+pasted)
	}
	get[any](ada, "/status?code="+key)
	ada.stop()
	contains(t, log.String(), `"by":"admin","action":"set secret","subject":"BANK"`, `"operation":"GET /status"`,
		`has no model \"[redacted]\"`, "!9f8e7d6c", "!"+issued.Secret, "!"+ada.Token)
}

func TestTheAuditTrailAndTheMetricsTellOfAConversation(t *testing.T) {
	t.Parallel()
	ada, bob := newNode(t, "ada", "public: {}", says("[PROPOSAL] Noodles.")), newNode(t, "bob", "public: {}", says("[CLOSE] Agreed."))
	bob.join(ada)
	reader := post[auth.Issued](bob, "/tokens", fields{"name": "prometheus", "metrics": true})
	scrape := func() string {
		_, text := bob.through("", "GET /metrics", reader.Secret)
		return text
	}
	id := ada.invite(2)
	bob.await(id, conversation.Invited)
	for !strings.Contains(scrape(), "hubbub_approvals_waiting 1\n") {
	}
	contains(t, scrape(), "hubbub_conversations_open 1\n", `hubbub_peers{state="online"} 1`, "hubbub_model_calls_total 0\n", "hubbub_store_full 0\n")

	bob.Token = post[auth.Issued](bob, "/tokens", fields{"name": "carol", "scope": "admin"}).Secret
	bob.refuses("/conversations/"+id+"/resume", nil, "is invited")
	bob.do(id, "accept", fields{"approval": true})
	bob.await(id, conversation.PendingApproval)
	bob.do(id, "approve", nil)
	bob.await(id, conversation.Approved)
	var trail []string
	for _, act := range get[[]auth.Act](bob, "/audit") {
		subject, _, _ := strings.Cut(act.Subject, ", outcome")
		trail = append(trail, strings.TrimSuffix(act.By+" "+act.Action+": "+subject, " "+get[api.Status](ada, "/status").ID))
	}
	if want := []string{
		"carol approve outcome: conversation " + id + " with ada", "carol accept invitation: conversation " + id + " with ada",
		"admin create token: carol admin", "admin create token: prometheus limited", "admin pair: ada",
	}; !slices.Equal(trail, want) {
		t.Errorf("the trail is %q", trail)
	}
	contains(t, scrape(), `hubbub_runs_total{state="completed"} 1`, "hubbub_model_calls_total 1\n", "go_goroutines",
		`hubbub_http_requests_total{code="409",door="api",operation="POST /conversations/{id}/resume"} 1`, "!"+id, `!"ada"`)
	for pattern, token := range map[string]string{"GET /metrics": "", "GET /api/conversations": reader.Secret, "GET /api/audit": reader.Secret, "POST /api/doctor": reader.Secret} {
		if status, _ := bob.through("", pattern, token); status != http.StatusUnauthorized && status != http.StatusForbidden {
			t.Errorf("%s gave %d", pattern, status)
		}
	}
}
