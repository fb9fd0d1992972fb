//go:build !linux

package main

import (
	"errors"
	"syscall"
)

var diesWithUs *syscall.SysProcAttr

func newNetwork() (int, error) { return 0, errors.ErrUnsupported }
