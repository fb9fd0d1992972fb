package api

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/version"
	"github.com/hubbub/hubbub/hub/internal/workflow"
)

// traffic counts requests. No label holds what a client wrote, so none can grow, or leak.
type traffic struct {
	requests *prometheus.CounterVec
	waits    *prometheus.HistogramVec
}

func newTraffic() traffic {
	return traffic{
		prometheus.NewCounterVec(prometheus.CounterOpts{Name: "hubbub_http_requests_total", Help: "Requests that have ended."}, []string{"door", "operation", "code"}),
		prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "hubbub_http_wait_seconds", Help: "Time until an answer began.", Buckets: prometheus.ExponentialBuckets(0.001, 4, 9),
		}, []string{"door"}),
	}
}

func doorOf(r *http.Request) string {
	switch first, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/"); first {
	case "api", "mcp", "a2a", "health", "metrics":
		return strings.Clone(first)
	}
	return "console"
}

func (t traffic) count(door string, e *exchange) {
	t.requests.WithLabelValues(door, e.operation, strconv.Itoa(cmp.Or(e.status, http.StatusOK))).Inc()
	t.waits.WithLabelValues(door).Observe(e.waited.Seconds())
}

// metrics reads the hub's state at each scrape, so nothing is kept up for one that never comes.
func (p Parts) metrics(t traffic) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		state, err := p.measure(CallerOf(r.Context()).Measuring())
		if err != nil {
			Refuse(w, err)
			return
		}
		all := prometheus.NewRegistry()
		all.MustRegister(t.requests, t.waits, state, collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
			collectors.NewGoCollector(collectors.WithGoCollectorRuntimeMetrics(collectors.MetricsGC)))
		promhttp.HandlerFor(all, promhttp.HandlerOpts{DisableCompression: true}).ServeHTTP(w, r)
	})
}

// readings are the hub's state at one moment.
type readings []prometheus.Metric

func (readings) Describe(chan<- *prometheus.Desc) {}

func (rs readings) Collect(to chan<- prometheus.Metric) {
	for _, reading := range rs {
		to <- reading
	}
}

// add takes a name that ends in _total for a counter's, and labels as a name and a value in turn.
func (rs *readings) add(name, help string, value int64, labels ...string) {
	kind, named := prometheus.GaugeValue, prometheus.Labels{}
	if strings.HasSuffix(name, "_total") {
		kind = prometheus.CounterValue
	}
	for ; len(labels) > 1; labels = labels[2:] {
		named[labels[0]] = labels[1]
	}
	*rs = append(*rs, prometheus.MustNewConstMetric(prometheus.NewDesc("hubbub_"+name, help, nil, named), kind, float64(value)))
}

func (p Parts) measure(who auth.Caller) (rs readings, err error) {
	status, err := p.Status(who)
	if err != nil {
		return nil, err
	}
	usage, err := p.Store.Usage()
	rs.add("build_info", "Always 1.", 1, "version", version.String())
	rs.add("problems", "Faults that `hubbub status` names.", int64(len(status.Problems)))
	rs.add("store_bytes", "What the store takes on its disk.", usage.Used)
	rs.add("disk_free_bytes", "What is free on that disk.", usage.Free)
	rs.add("store_full", "1 while the hub stores nothing new.", map[bool]int64{true: 1}[usage.Full])
	for state, peers := range map[string]int{"online": status.Online, "offline": status.Peers - status.Online} {
		rs.add("peers", "Hubs that this one has paired with.", int64(peers), "state", state)
	}
	tally := p.Agents.Tally()
	for _, state := range []string{agent.Completed, agent.Failed, agent.Cancelled} {
		rs.add("runs_total", "Runs that have ended.", int64(tally.Ended[state]), "state", state)
	}
	rs.add("model_calls_total", "Calls of a model by runs.", int64(tally.ModelCalls))
	rs.add("model_tokens_total", "Tokens of those calls.", int64(tally.Tokens))
	err = cmp.Or(err, p.Store.View(func(s *store.Snapshot) error {
		rs.add("approvals_waiting", "Questions in the inbox.", int64(approval.Waiting(s)))
		rs.add("conversations_open", "Conversations that have not ended.", int64(conversation.Open(s)))
		rs.add("runs_unfinished", "Runs that work or wait.", int64(agent.Unfinished(s)))
		rs.add("executions_running", "Executions with a step at work.", int64(workflow.Busy(s)))
		return nil
	}))
	return rs, err
}
