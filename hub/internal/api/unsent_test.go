//go:build linux

package api

import (
	"net"
	"testing"
	"time"
)

func TestClientThatNeverReadsHoldsLittleOfAStream(t *testing.T) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	client, err := net.DialTCP("tcp", nil, listener.Addr().(*net.TCPAddr))
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	conn, err := listener.AcceptTCP()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	limitUnsent(conn)
	_ = conn.SetWriteDeadline(time.Now().Add(200 * time.Millisecond))
	if taken, _ := conn.Write(make([]byte, 16<<20)); taken > 512<<10 { // The client's own buffer takes about 128 KiB.
		t.Errorf("the system took %d bytes", taken)
	}
}
