package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// memory reads a field of the child's status, such as VmRSS, in MB.
func (c *child) memory(field string) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", c.process.Process.Pid))
	_, value, _ := strings.Cut(string(status), field+":")
	var kibibytes float64
	if _, scanErr := fmt.Sscan(value, &kibibytes); scanErr != nil {
		return 0, fmt.Errorf("reading %s of %s, which needs Linux: %w", field, c.name, cmp.Or(err, scanErr))
	}
	return kibibytes * 1024 / 1e6, nil
}

// cpuUntilIdle waits out what a hub does after it is healthy, and gives all the time that it has run.
func (c *child) cpuUntilIdle() (time.Duration, error) {
	const look, patience = 250 * time.Millisecond, time.Minute
	before, _ := c.cpuTime()
	for range patience / look {
		time.Sleep(look)
		ran, _ := c.cpuTime()
		if ran-before < look/50 {
			return ran, nil
		}
		before = ran
	}
	return 0, fmt.Errorf("%s is still busy after %s with nothing to do", c.name, patience)
}

// waitsForDisk reports whether one of the child's threads does, at this moment.
func (c *child) waitsForDisk() bool {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/stat", c.process.Process.Pid))
	for _, thread := range threads {
		if stat, _ := os.ReadFile(thread); bytes.Contains(stat, []byte(") D ")) {
			return true
		}
	}
	return false
}

// machineTicks counts the time of all processors so far, and the part of it in which they had nothing to run.
func machineTicks() (all, idle float64, err error) {
	stat, err := os.ReadFile("/proc/stat")
	var user, nice, system, waiting, irq, softIRQ, stolen float64
	if _, scanErr := fmt.Sscanf(string(stat), "cpu %f %f %f %f %f %f %f %f", &user, &nice, &system, &idle, &waiting, &irq, &softIRQ, &stolen); scanErr != nil {
		return 0, 0, fmt.Errorf("reading the machine's load, which needs Linux: %w", cmp.Or(err, scanErr))
	}
	return user + nice + system + idle + waiting + irq + softIRQ + stolen, idle + waiting, nil
}

// usage is what a hub took during a load. Each is a share, from 0 to 1.
type usage struct {
	// Hub is of all processors' time. Machine adds the load's sender, the model, the peer and all else that ran.
	Hub     float64 `json:"hub_cpu"`
	Machine float64 `json:"machine_cpu"`
	// Disk is of the time that passed. One goroutine syncs, so near 1 it does nothing else.
	Disk float64 `json:"disk_wait"`
}

// usageUntil watches the child from now until done is closed.
func (c *child) usageUntil(done <-chan struct{}) (usage, error) {
	all, idle, err := machineTicks()
	ran, _ := c.cpuTime()
	began, look := time.Now(), time.NewTicker(10*time.Millisecond)
	defer look.Stop()
	for looks, waits := 0.0, 0.0; ; {
		select {
		case <-look.C:
			if looks++; c.waitsForDisk() {
				waits++
			}
		case <-done:
			allNow, idleNow, laterErr := machineTicks()
			ranNow, _ := c.cpuTime()
			return usage{
				Hub:     (ranNow - ran).Seconds() / time.Since(began).Seconds() / float64(runtime.NumCPU()),
				Machine: 1 - (idleNow-idle)/max(allNow-all, 1), Disk: waits / max(looks, 1),
			}, errors.Join(err, laterErr)
		}
	}
}
