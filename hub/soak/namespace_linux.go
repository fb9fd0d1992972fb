package main

import "syscall"

// diesWithUs keeps a hub from outliving a soak that is killed.
var diesWithUs = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}

// newNetwork moves the calling thread to a new network namespace, and gives the thread's id, by which `ip` knows that.
func newNetwork() (int, error) { return syscall.Gettid(), syscall.Unshare(syscall.CLONE_NEWNET) }
