package main

import (
	"slices"
	"time"
)

// comparisons lists all the work. Names give the full sizes, even when quick.
func comparisons(o options) []comparison {
	size := func(full, tiny int) int {
		if o.quick {
			return tiny
		}
		return full
	}
	var (
		one      = load{conversations: 1, tokens: size(100_000, 200)} // A message holds 1 MiB.
		hundred  = load{conversations: size(100, 4), tokens: size(4000, 50)}
		thousand = load{conversations: size(1000, 10), tokens: size(1000, 20)}
		short    = load{conversations: size(1000, 10), tokens: size(400, 20), ends: true}
		paced    = load{conversations: size(1000, 10), tokens: size(150, 5), interval: time.Second / 50}
		gentle   = load{conversations: size(200, 4), tokens: size(150, 5), interval: time.Second / 50}
		journal  = appends{writers: 64, each: size(400, 5)}
	)
	throughput := func(work string, l load, target float64) comparison {
		return comparison{
			beside: "a2a-go", ours: l.through(hubs(stalling{})), peer: l.through(a2aServer(false)),
			goals: []goal{{work, tokenRate, target}},
		}
	}
	stalled := func(work string, full bool, target float64) comparison {
		return comparison{
			beside: "ours, with none", ours: hundred.through(hubs(stalling{size(1000, 8), full})), peer: hundred.through(hubs(stalling{0, full})),
			goals: []goal{{work, tokenRate, target}},
		}
	}
	return slices.Concat([]comparison{
		throughput("tokens, 1 conversation", one, 10),
		throughput("tokens, 100 conversations", hundred, 10),
		throughput("tokens, 1000 conversations", thousand, 10),
		throughput("1000 short turns, with their ends", short, 2),
		{
			beside: "a2a-go, merged", ours: hundred.through(hubs(stalling{})), peer: hundred.through(a2aServer(true)),
			goals: []goal{{"the same 100, with our merging lent to the peer", tokenRate, 1}},
		},
		{
			beside: "a2a-go", ours: paced.through(hubs(stalling{})), peer: paced.through(a2aServer(false)),
			goals: []goal{
				{"paced p99, 1000 conversations at 50/s", latency, 5},
				{"paced memory, 1000 conversations at 50/s", peakSize, 2},
			},
		},
		{
			beside: "a2a-go", ours: gentle.through(hubs(stalling{})), peer: gentle.through(a2aServer(false)),
			goals: []goal{{"paced p99, 200 conversations at 50/s", latency, 1}},
		},
		{
			ours:  stopping(size(25, 1)),
			goals: []goal{{"slowest stop of a model call, of 100", latency.within(100), 1}},
		},
		{
			beside: "Badger", ours: journal.into(openStore), peer: journal.into(openBadger),
			goals: []goal{{"synced appends, 64 writers", appendRate, 8}},
		},
		stalled("1000 readers that have stalled, on 100 conversations", true, 0.8),
		stalled("the same, while their buffers still have room", false, 0.8),
	}, doorWork(size), toolCalls(time.Duration(size(2000, 10))*time.Millisecond), agentRuns(size), documentWork(size), workflowWork(size), recallWork(size, o))
}

func agentRuns(size func(full, tiny int) int) []comparison {
	length := time.Duration(size(3000, 10)) * time.Millisecond
	threads, turns, timed := size(100, 2), size(20, 6), size(100, 2)
	together := func(work string, noTool bool) comparison {
		p := pace{size(1000, 10), time.Second / time.Duration(size(50, 100_000)), noTool}
		return comparison{ours: runsTogether(p), goals: []goal{{work, peakSize.within(250), 1}}}
	}
	return []comparison{
		{
			beside: "Eino ReAct", ours: manyRuns(inChats(true), length), peer: manyRuns(inEino, length),
			goals: []goal{{"agent run, 32 at once", runRate, 2}},
		},
		{
			beside: "Eino ReAct", ours: manyRuns(inChats(false), length), peer: manyRuns(inEino, length),
			goals: []goal{{"agent run, 32 at once, with no memory, as the peer has none", runRate, 2}},
		},
		{ours: manyRuns(overSSE, length), goals: []goal{{work: "agent run over SSE, fresh WASM tool, 32 at once", metric: runRate}}},
		together("agent memory, 1000 runs streaming at 50/s", true),
		together("agent memory, the same after a fresh WASM tool each", false),
		{ // Both stores hold as many turns, so only the thread's length differs. The target allows a fifth more time.
			beside: "ours, of 20", ours: nextTurn(1, threads*turns, timed), peer: nextTurn(threads, turns, timed),
			goals: []goal{{"agent turn, in a thread of 2000", latency, 0.834}},
		},
	}
}

func toolCalls(length time.Duration) []comparison {
	small, large, many := calls{100, 1, length}, calls{64_000, 1, length}, calls{100, 32, length}
	beside := func(work string, c calls, ours serveTool, name string, peer serveTool, target float64) comparison {
		return comparison{beside: name, ours: c.to(ours), peer: c.to(peer), goals: []goal{{"tool call, " + work, callRate, target}}}
	}
	alone := func(work string, c calls, ours serveTool) comparison {
		return comparison{ours: c.to(ours), goals: []goal{{work: "tool call, " + work, metric: callRate}}}
	}
	const fresh, reused = false, true
	return []comparison{
		beside("fresh WASM, 100 B", small, inWASM(fresh), "Extism, new instance", inExtism(fresh), 8),
		beside("reused WASM, 100 B", small, inWASM(reused), "Extism", inExtism(reused), 5),
		beside("reused WASM, 64 KB", large, inWASM(reused), "Extism", inExtism(reused), 5),
		beside("reused WASM, 100 B, beside MCP", small, inWASM(reused), "MCP stdio", overMCP, 5),
		beside("process, 100 B", small, inProcess, "MCP stdio", overMCP, 2),
		beside("process, 64 KB", large, inProcess, "MCP stdio", overMCP, 2),
		alone("whole gate, 1 at once", small, throughGate),
		alone("whole gate, 32 at once", many, throughGate),
		alone("HTTP API, 1 at once", small, throughAPI),
		alone("HTTP API, 32 at once", many, throughAPI),
	}
}

var (
	tokenRate  = metric{unit: "tokens/s"}
	callRate   = metric{unit: "calls/s"}
	runRate    = metric{unit: "runs/s"}
	appendRate = metric{unit: "appends/s"}
	latency    = metric{unit: "ms", lowerIsBetter: true}
	peakSize   = metric{unit: "MB", lowerIsBetter: true}
)
