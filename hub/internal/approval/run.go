package approval

import "strings"

// Run gives the id of the run in which a question was asked, or "".
func (q Approval) Run() string {
	_, run, _ := strings.Cut(q.Stream, "/")
	return run
}
