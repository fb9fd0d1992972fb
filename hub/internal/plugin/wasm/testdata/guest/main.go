// Command guest is a Go plugin that does what tests of the runtime need.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	oldrand "math/rand"
	"math/rand/v2"
	"os"
	"strings"
	"time"

	"github.com/hubbub/hubbub/sdk"
)

func tool(name string, run func(context.Context, string) string) sdk.Part {
	return sdk.Tool(name, "", func(ctx context.Context, text string) (string, error) { return run(ctx, text), nil })
}

var (
	remembered = "nothing"
	hoard      [][]byte
)

//go:noinline
func descend(depth int) int {
	if depth == 0 {
		return 0
	}
	return descend(depth-1) + 1
}

// tally is ordinary work: it splits, allocates, hashes, sorts and encodes.
func tally(_ context.Context, text string) string {
	counts := map[string]int{}
	for word := range strings.FieldsSeq(text) {
		counts[strings.ToLower(word)]++
	}
	encoded, _ := json.Marshal(counts)
	return string(encoded)
}

func init() {
	fmt.Println("initialised")
	sdk.Serve(sdk.Plugin{
		tool("swap", func(_ context.Context, text string) string {
			text, remembered = remembered, text
			return text
		}),
		tool("dice", func(context.Context, string) string {
			for range 200 { // Past the block that was ready.
				rand.Int()
			}
			return fmt.Sprint(rand.Uint64())
		}),
		tool("die", func(context.Context, string) string { return fmt.Sprint(rand.Uint64()) }),
		tool("old die", func(context.Context, string) string { return fmt.Sprint(oldrand.Uint64()) }),
		tool("sleep", func(_ context.Context, text string) string {
			start := time.Now()
			length, _ := time.ParseDuration(text)
			time.Sleep(length)
			return fmt.Sprint(time.Since(start) >= length, start.Year() > 2020)
		}),
		tool("read", func(_ context.Context, path string) string {
			_, err := os.ReadFile(path)
			return fmt.Sprint(err != nil, len(os.Environ()))
		}),
		tool("tally", tally),
		tool("deep", func(context.Context, string) string { return fmt.Sprint(descend(50_000)) }),
		tool("recurse", func(context.Context, string) string { return fmt.Sprint(descend(-1)) }),
		tool("exit", func(context.Context, string) string { os.Exit(3); return "" }),
		tool("hoard", func(context.Context, string) string {
			for {
				hoard = append(hoard, make([]byte, 1<<20))
			}
		}),
		tool("crash", func(_ context.Context, text string) string {
			for range 1000 {
				fmt.Println(strings.Repeat("flood ", 100))
			}
			var fall func(int)
			fall = func(depth int) {
				if depth == 0 {
					panic(text)
				}
				fall(depth - 1)
			}
			go fall(200)
			time.Sleep(time.Hour)
			return ""
		}),
	})
}

func main() {}
