// Command soak runs hubs in network namespaces, under load and under faults, and then checks that they agree, that they
// have all that they acknowledged, and that they have not grown. It knows a hub only by its process and its API.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

var (
	program  = flag.String("program", "hubbub", "the command to soak")
	size     = flag.Int("hubs", 20, "how many hubs, from 2 to 30")
	length   = flag.Duration("time", 10*time.Minute, "how long the load and the faults last, of which a fifth is the warm-up")
	seed     = flag.Uint64("seed", 1, "the seed of the load and the faults")
	pace     = flag.Duration("pace", time.Second, "the mean pause between two things that one hub is asked to do")
	patience = flag.Duration("patience", 5*time.Minute, "how long to wait for what must come")
	keep     = flag.String("keep", "", "a new folder in which to leave the hubs' homes and logs")
)

func main() {
	flag.Parse()
	log.SetFlags(log.Ltime)
	if *size < 2 || *size > 30 || *length < time.Second || *pace <= 0 {
		log.Fatal("--hubs must be from 2 to 30, --time at least 1s, and --pace above 0")
	}
	if err := run(); err != nil {
		fmt.Println("FAIL:", err)
		os.Exit(1)
	}
	fmt.Println("PASS")
}

func run() (err error) {
	if err := isolate(); err != nil {
		return fmt.Errorf("the soak needs Linux, with unshare, ip and nft: %w", err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	dir := *keep
	if dir == "" {
		dir, err = os.MkdirTemp("", "hubbub-soak")
		defer os.RemoveAll(dir)
	}
	if err != nil {
		return err
	}
	s := newSoak(ctx)
	defer s.close()
	err = s.run(dir)
	return errors.Join(err, s.complaints())
}

// isolate replaces this process with one that has a user and a network of its own. So it needs no root, and its networks end with it.
func isolate() error {
	const inside = "HUBBUB_SOAK_ISOLATED"
	if os.Getenv(inside) != "" {
		return nil
	}
	unshare, err := exec.LookPath("unshare")
	if err != nil {
		return err
	}
	return syscall.Exec(unshare, append([]string{unshare, "--map-root-user", "--net"}, os.Args...), append(os.Environ(), inside+"=1"))
}
