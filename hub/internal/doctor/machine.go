package doctor

import (
	"runtime"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/plugin/process"
)

// littleRoom leaves an operator time to act.
const littleRoom = 1 << 30

func (v visit) faults() (findings []Finding) {
	for _, fault := range v.Faults {
		findings = append(findings, found("setup", Problem, "%s", fault))
	}
	for _, p := range v.Plugins {
		if p.Problem != "" {
			findings = append(findings, found("setup", Problem, "plugin %s: %s", p.Name, p.Problem))
		}
	}
	if findings == nil {
		return []Finding{found("setup", OK, "the settings, agents, workflows and plugins load")}
	}
	return findings
}

func (v visit) disk() []Finding {
	usage, err := v.Store.Usage()
	if err != nil {
		return []Finding{found("disk", Problem, "%v", err)}
	}
	finding := found("disk", OK, "%s is free, and the store takes %s", config.Size(usage.Free), config.Size(usage.Used))
	if usage.Full {
		finding.State, finding.Detail, finding.Cure = Problem, finding.Detail+", so the hub stores nothing new", "free some space"
	} else if usage.Free < littleRoom {
		finding.State, finding.Cure = Warning, "free some space, or shorten `retention:` in hubbub.yaml"
	}
	return []Finding{finding}
}

func (visit) confinement() []Finding {
	if process.Confined() {
		return []Finding{found("confinement", OK, "process plugins run under %s", process.Confinement())}
	}
	finding := found("confinement", Warning, "this system offers %s, so a process plugin that you install needs --unconfined", process.Confinement())
	if runtime.GOOS == "linux" {
		return []Finding{finding.cure("use a kernel with Landlock among its security modules (see /sys/kernel/security/lsm), and in a container allow its system calls")}
	}
	return []Finding{finding.cure("prefer WASM plugins, which are sandboxed everywhere")}
}
