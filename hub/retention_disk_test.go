//go:build unix && !race

package hub_test

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
	"github.com/hubbub/hubbub/hub/internal/workflow"
)

// workday is a load. Each execution has an agent's run, a tool step and an event, and comes with a direct tool call.
// The agent's answer is noise, which packs badly: 1,000 bytes, and in one of five large.
type workday struct{ executions, large int }

// diskUse gives the megabytes that the store takes after each day.
func (w workday) diskUse(t testing.TB, retention string, length, quiet int) (megabytes []int) {
	n := newNode(t, "ada", forgetful, func(c *modeltest.Call) {
		noise := make([]byte, 1000*3/4)
		if c.Has("at length") {
			noise = make([]byte, w.large*3/4)
		}
		for i := range noise {
			noise[i] = byte(rand.Uint32())
		}
		c.Say(base64.StdEncoding.EncodeToString(noise))
	})
	n.settings("retention: " + retention)
	n.write("workflows/flow.yaml", "steps: [{id: look, tool: conversation_list}, {id: say, agent: rep, input: '${{ initial_request }}', output: said, publish: [said]}]")
	c := n.onCalendar(time.Now())
	for day := range length + quiet {
		var working sync.WaitGroup
		for _, request := range []string{"at length", "briefly", "briefly", "briefly", "briefly"} {
			working.Go(func() {
				for i := 0; i < w.executions/5 && day < length; i++ {
					n.reaches(post[workflow.Execution](n, "/workflows/flow/run", fields{"request": request}).ID, workflow.Completed)
					post[any](n, "/tools/conversation_list/call", fields{})
				}
			})
		}
		working.Wait()
		c.passes(days)
		megabytes = append(megabytes, allocated(t, filepath.Join(n.home, "data")))
	}
	n.stop()
	return megabytes
}

// allocated counts blocks, since Badger's files are sparse.
func allocated(t testing.TB, dir string) (megabytes int) {
	files, err := os.ReadDir(dir)
	must(t, err)
	var blocks int64
	for _, file := range files {
		if info, err := file.Info(); err == nil { // A compaction may have removed it.
			blocks += info.Sys().(*syscall.Stat_t).Blocks
		}
	}
	return int(blocks * 512 / 1e6)
}

func TestDiskUseLevelsOff(t *testing.T) {
	use := workday{executions: 10, large: 900_000}.diskUse(t, "{runs: 2d, logs: 1d}", 12, 0)
	if daily := use[2] - use[1]; daily < 5 || slices.Max(use[6:]) > slices.Max(use[:6])+daily {
		t.Errorf("the megabytes after each day: %v", use)
	}
}

// BenchmarkDiskUseOverYears logs the least and the most that each 90 days saw: 720 days of work, and then 180 of none.
func BenchmarkDiskUseOverYears(b *testing.B) {
	for name, retention := range map[string]string{"default": "{}", "forever": "{runs: forever, logs: forever}"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				use := workday{executions: 50, large: 40_000}.diskUse(b, retention, 720, 180)
				var ranges []string
				for quarter := range slices.Chunk(use, 90) {
					ranges = append(ranges, fmt.Sprint(slices.Min(quarter), " to ", slices.Max(quarter), " MB"))
				}
				b.Log(strings.Join(ranges, "; "))
			}
		})
	}
}
