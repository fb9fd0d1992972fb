// Package winjob ties a program's life to the hub's on Windows. It touches only the process that it is given.
package winjob

import (
	"cmp"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Tie puts a process in a job, which kills it and all that it starts when end is called or the hub ends.
// A limit above 0 bounds their memory.
func Tie(process *os.Process, limit int64) (end func(), err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	end = func() { _ = windows.CloseHandle(job) }
	limits := windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION{JobMemoryLimit: uintptr(limit)}
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if limit > 0 {
		limits.BasicLimitInformation.LimitFlags |= windows.JOB_OBJECT_LIMIT_JOB_MEMORY
	}
	if _, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err == nil {
		lost := process.WithHandle(func(handle uintptr) { err = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
		err = cmp.Or(lost, err)
	}
	if err != nil {
		end()
		return nil, err
	}
	return end, nil
}
