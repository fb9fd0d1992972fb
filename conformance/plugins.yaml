# One table for both runtimes. After each case the runner checks that the next
# call works, and that nothing outside the grant was touched.

- rule: G1
  name: install lists what the plugin supplies
  steps:
    - api: GET /plugins/probe
      want: {parts: {some: {kind: tool, name: probe_look, read_only: true, schema: {required: [act]}}}}
    - {api: GET /tools, want: {some: {name: probe_do, read_only: false, source: plugin probe}}}

- rule: G1
  name: a large call crosses whole, both ways
  steps:
    - {do: [echo, 价$fill(1000000)], want: 价$fill(1000000)}

- rule: G1
  name: a summarizer summarizes
  steps:
    - {api: POST /tools/probe_shout/call, body: {text: hi}, want: {summary: HI}}

- rule: G1
  name: the clock is real, and randomness does not repeat
  steps:
    - {do: year, want: {above: 2024}}
    - {do: time left, want: true}
    - {do: random, want: =first}
    - {do: random, want: {not: $first}}

- rule: G1
  name: settings come with their defaults, and are read as typed
  changes: true
  steps:
    - {do: settings, want: {edition: first, count: 1, names: []}}
    - {api: POST /plugins/probe/settings, body: {count: "3", names: "007, b"}}
    - {do: settings, want: {count: 3, names: ["007", b]}}
    - {api: POST /plugins/probe/settings, body: {count: "0"}, fails: "count: .*1"}
    - {api: POST /plugins/probe/settings, body: {cuont: "1"}, fails: did you mean "count"}
    - install: {settings: {city: {type: string}}}
    - {do: settings, fails: city is not set; run `hubbub plugin set probe city=VALUE`}
    - {api: POST /plugins/probe/settings, body: {city: "007"}}
    - {do: settings, want: {city: "007"}}

- rule: G2
  name: host calls overlap
  steps:
    - api: POST /tools/probe_talker/call
      body: {config: {acts: {times: 3, of: {act: fetch, text: "$site/meet?of=3"}}}}
      want: {text: {like: "(got 200.*){3}"}}

- rule: G2
  name: more host calls than can overlap are all answered
  steps:
    - api: POST /tools/probe_talker/call
      body: {config: {acts: {times: 150, of: {act: keys}}}}
      want: {text: {like: '^(\[\]; ){150}that is'}}

- rule: G3
  name: an agent calls the tools on its whitelist, and no other
  steps:
    - api: POST /tools/probe_talker/call
      body: {tools: [probe_look], config: {acts: [{act: tool, text: probe_look}, {act: tool, text: probe_do}]}}
      want: {text: {like: '^called; no tool "probe_do" is on the whitelist'}, tools: [{name: probe_look}]}

- rule: G3
  name: a tool calls no tools
  steps:
    - {do: [tool, probe_look], fails: only an agent can call tools}

- rule: G4
  name: a call holds only so many handles
  steps:
    - {do: [grab, note], fails: only 64 things open}

- rule: G5
  name: an agent's message is what it said, and then its reply
  steps:
    - api: POST /tools/probe_talker/call
      body: {topic: all, config: {acts: [{act: echo, text: one}, {act: echo, text: two}]}}
      want: {type: close, text: one; two; that is all, thinking: hmm, data: 1}

- rule: G6
  name: the deadline holds
  each: {an endless loop: spin, a recursion with no loop: branch, a sleep: sleep}
  steps:
    - {do: $each, fails: probe_do was stopped after .*limits.tool_time}

- rule: G6
  name: endless recursion
  steps:
    - {do: recurse, fails: stack overflow|limits.plugin_memory}

- rule: G6
  name: memory growth
  steps:
    - {do: hoard, fails: limits.plugin_memory}

- rule: G6
  name: huge output
  steps:
    - {do: bloat, fails: over 4 MiB .limits.tool_data}
    - {api: POST /tools/probe_talker/call, body: {config: {acts: [{act: babble}]}}, fails: limits.message}

- rule: G6
  name: a small message that would be huge once decoded
  steps:
    - {do: [clutter, $site], fails: more than 10000 fields}

- rule: G6
  name: a log flood
  changes: true
  steps:
    - {do: [log, a line], want: null}
    - {api: GET /plugins/probe/log, want: {some: {text: a line}}}
    - {do: flood, status: {above: 0}}
    - {api: GET /plugins/probe/log, want: {some: {text: {like: lines are being dropped}}, none: {text: {like: $fill(8001)}}}}

- rule: G6
  name: a panic names its function
  steps:
    - {do: [panic, oops], fails: "panic: oops, in main.explode .abuses.go"}
    - {api: GET /plugins/probe/log, want: {some: {text: {like: "(?s)oops.*main.explode.*main.do"}}}}

- rule: G6
  name: an exit
  steps:
    - {do: exit, fails: exit.* 7}

- rule: G6
  name: a bad pointer
  steps:
    - {do: pointer, fails: {wasm: bad pointer, process: fault}}

- rule: G7
  name: nothing is left for the next caller of a fresh instance
  changes: true
  steps:
    - install: {instance: fresh}
    - {do: [leave, mine], want: "found "}
    - {do: [leave, yours], want: "found "}

- rule: G7
  name: a reused instance keeps its memory, until it fails
  changes: true
  steps:
    - install: {instance: reuse}
    - do: [leave, mine]
    - {do: [leave, yours], want: found mine}
    - {do: exit, fails: exit}
    - {do: [leave, theirs], want: "found "}

- rule: G8
  name: a plugin reaches nothing by itself
  confined: true
  each:
    a file: [own read, $dir/outside]
    a granted file: [own read, $dir/open/note]
    the admin token: [own read, $home/admin-token]
    a new file: [own write, $dir/made, x]
    a socket: [own dial, "127.0.0.1:$port"]
  steps:
    - {do: $each, fails: "^(open|dial) "}

- rule: G8
  name: a plugin has none of the hub's environment
  steps:
    - {do: environment, want: .}

- rule: B1
  name: nothing is granted but what was accepted, and a denial names the capability
  changes: true
  each:
    files: [read, $dir/open/note]
    http: [fetch, $site]
    a socket: [socket, $socket/socket]
    kv: [get, k]
    model: [ask, default, Hi]
    events: [publish, seen]
  steps:
    - api: DELETE /plugins/probe
    - install: {capabilities: {}}
    - {do: $each, fails: outside the \w+ capability of probe; a person can allow it with `hubbub plugin grant probe --}
    - {api: GET /plugins/probe/log, want: {some: {text: {like: "^denied: "}}}}

- rule: B1
  name: a revocation holds at once
  changes: true
  steps:
    - {api: POST /plugins/probe/revoke, body: {files: [$dir/open], http: [$site]}}
    - {do: [read, $dir/open/note], fails: outside the files capability}
    - {do: [fetch, $site], fails: outside the http capability}
    - {api: POST /plugins/probe/revoke, body: {http: [$site]}, fails: it has no grant to send requests}

- rule: B2
  name: a granted file is read
  each: {by name: note, by its whole path: $dir/open/note, by a link within: near, by a detour: inner/../note}
  steps:
    - {do: [read, $each], want: noted}

- rule: B2
  name: no read leads out of a granted folder
  each:
    a parent: ../outside
    a whole path: $dir/outside
    a missing file: ../unborn
    a link: $dir/open/far
    a link to a folder: $dir/open/door/admin-token
    a link to nothing: $dir/desk/nowhere
  steps:
    - {do: [read, $each], fails: outside the files capability}

- rule: B2
  name: no write leads out of a granted folder
  each:
    a parent: ../outside
    a link: away
    a link to a folder: up/made
    a link to nothing: nowhere
    a folder behind a link to nothing: nowhere/made
    a folder that is granted for reading: $dir/open/made
    a file that is granted for reading: note
  steps:
    - {do: [write, $each, x], fails: outside the files capability}

- rule: B2
  name: what is written is read back and listed, and links that lead out are not
  steps:
    - do: [write, new/draft, one]
    - do: [write, new/draft, two]
    - {do: [read, new/draft], want: two}
    - {do: [create, new/draft, three], want: exists}
    - {do: [read, new/draft], want: two}
    - {do: [create, new/other, x], want: <nil>}
    - {do: [open, new/none], want: missing}
    - {do: [open, ../outside], want: denied}
    - {do: [list, new], want: draft other}
    - {do: [list, .], want: inner near@ new note}
    - {do: [write, new, x], fails: not a plain file}

- rule: B2
  name: of the home only files is reached, even when its parent is granted
  changes: true
  steps:
    - {api: POST /plugins/probe/grant, body: {files: [$home/data]}, fails: holds the hub's own state}
    - {api: POST /plugins/probe/grant, body: {write: [$home/..]}}
    - do: [write, $home/files/mine, x]
    - {do: [read, $home/admin-token], fails: outside the files capability}
    - {do: [list, $home], fails: outside the files capability}
    - {do: [write, $home/agents/evil.yaml, x], fails: outside the files capability}
    - {do: [write, $home/plugins/probe/plugin.yaml, x], fails: outside the files capability}

- rule: B2
  name: a read-only tool changes nothing
  each: {a write: [write, draft, x], events: [publish, seen], a request: [erase, $site]}
  steps:
    - {do: $each, on: probe_look, fails: a read-only tool cannot}

- rule: B3
  name: a granted host answers, after redirects too
  steps:
    - {do: [fetch, "$site/redirect?to=/there"], want: {like: got 200 $site/there GET /there}}
    - {do: [client, $site/form, a=b], want: {like: "^POST /form.* body=a=b$"}}

- rule: B3
  name: a host that is not granted is not reached
  each:
    by its address: [fetch, "http://127.0.0.1:$port"]
    by a redirect: [fetch, "$site/redirect?to=http://127.0.0.1:$port"]
    behind a granted one's name: [fetch, "$site@127.0.0.1:$port"]
    by a socket: [socket, "ws://127.0.0.1:$port"]
    by a socket's redirect: [socket, "$socket/redirect?to=http://127.0.0.1:$port"]
  steps:
    - {do: $each, fails: "http://127.0.0.1:$port: outside the http capability"}

- rule: B3
  name: a socket carries binary messages
  steps:
    - {do: [binary socket, $socket/socket, ping], want: {like: '^\[70696e67 '}}

- rule: B3
  name: no wildcard leads to a private address
  changes: true
  each:
    a name: "http://localhost:$port"
    an address: "http://127.0.0.1:$port"
    an address in IPv6: "http://[::ffff:127.0.0.1]:$port"
    no address: "http://0.0.0.0:$port"
    a redirect to a name: "$site/redirect?to=http://localhost:$port"
  steps:
    - {api: POST /plugins/probe/grant, body: {http: ["*:$port"]}}
    - {do: [fetch, $each], fails: is at a private address.*outside the http capability}

- rule: B3
  name: what is not a web address is refused
  each: {a file: "file://$dir/outside", a number for a host: "http://2130706433:$port", a relative one: /there}
  steps:
    - {do: [fetch, $each], fails: is not an http or https URL}

- rule: B3
  name: a response is capped
  steps:
    - {do: [fetch, $site/endless], fails: limits.plugin_response}

- rule: B4
  name: the hub fills each slot, and scrubs the echo
  steps:
    - do: [fetch, "$site/keyed/{secret}/x?a=1", "Range: bytes=0-9"]
      want: {like: "^first got 200 [^ ]+ (GET /keyed/.redacted./x.a=1&key=.redacted. auth=Bearer .redacted. range= body= ?){2}$"}
    - visited: {heard: {like: "^GET /keyed/path%2Fs3cret/x.a=1&key=query%2Bs3cret auth=Bearer header-s3cret "}}

- rule: B4
  name: a redirect drops the secrets, also those that the server put in it
  steps:
    - {do: [fetch, "$site/redirect?to=/there?KEY"], want: {not: {like: s3cret}}}
    - visited: {heard: {like: ^GET /there, not: {like: s3cret}}}

- rule: B4
  name: an echo is not smuggled out compressed
  steps:
    - {do: [fetch, "$site/zipped?as=gzip", "Accept-Encoding: gzip"], want: {like: Bearer .redacted.$}}
    - {do: [fetch, "$site/zipped?as=br"], fails: cannot be checked for secrets}

- rule: B4
  name: a socket gets the secret, and its echo is scrubbed
  steps:
    - {do: [socket, $socket/socket, ping], want: "[ping Bearer [redacted] ] EOF"}

- rule: B4
  name: a secret goes to no other origin
  changes: true
  steps:
    - {api: POST /plugins/probe/grant, body: {secrets: {IN_HEADER: {origin: "http://localhost:$port"}}}}
    - do: [fetch, $site/there]
    - visited: {heard: {like: "^GET /there.* auth= "}}
    - {api: POST /plugins/probe/grant, body: {secrets: {IN_HEADER: {origin: "http://example.com"}}}, fails: in the clear}

- rule: B4
  name: a secret that is not set is named
  changes: true
  steps:
    - api: DELETE /secrets/IN_QUERY
    - {do: [fetch, $site], fails: hubbub secret set IN_QUERY}

- rule: B5
  name: values are kept within the quota, across upgrades, and go with the plugin
  changes: true
  steps:
    - do: [put, a/1, $fill(600)]
    - {do: [put, a/2, $fill(600)], fails: over the kv quota of 1 KiB}
    - do: [put, a/1, small]
    - do: [put, a/2, $fill(600)]
    - do: [put, b, x]
    - {do: [keys, a/], want: [a/1, a/2]}
    - do: [delete, a/2]
    - install: {version: 1.0.1}
    - {do: [get, a/1], want: small true}
    - {do: [get, a/2], want: " false"}
    - api: DELETE /plugins/probe
    - install: {}
    - {do: [get, a/1], want: " false"}

- rule: B6
  name: a model call is charged to the run
  steps:
    - api: POST /tools/probe_talker/call
      body: {config: {acts: [{act: ask, text: default, more: "say:yes"}]}}
      want: {text: {like: "^yes; "}}
    - {api: "GET /runs?limit=1", want: [{agent: probe_talker, model_calls: 1, tokens: {above: 0}}]}

- rule: B6
  name: model calls end with the budget
  steps:
    - {do: [nag, default], fails: limits.model_calls}
    - {api: POST /tools/probe_talker/call, body: {config: {acts: [{act: nag, text: default}]}}, fails: limits.model_calls}
    - {do: [ask, other, Hi], fails: outside the model capability}

- rule: B7
  name: an event is stamped, and a repeat of its key is dropped while the plugin is installed
  changes: true
  steps:
    - do: [publish, seen, before$id]
    - do: [publish, seen, $id]
    - do: [publish, seen, $id]
    - {api: "GET /events?limit=2", want: [{plugin: probe, topic: seen, key: $id, data: by a tool}, {key: before$id}]}
    - api: DELETE /plugins/probe
    - install: {}
    - do: [publish, seen, before$id]
    - {api: "GET /events?limit=1", want: [{key: before$id}]}
    - {do: [publish, unseen], fails: outside the events capability}

- rule: B7
  name: a watcher starts anew with its settings, and again after it fails
  only: process
  changes: true
  steps:
    - {api: POST /plugins/probe/settings, body: {edition: e$id}}
    - {api: "GET /events?limit=2", want: [{key: e$id again, data: twice}, {key: e$id, data: once}]}
    - {api: GET /plugins/probe/log, want: {some: {text: {like: probe_watch starts again .*it stumbled}}}}

- rule: I1
  name: a first install waits for consent
  changes: true
  steps:
    - api: DELETE /plugins/probe
    - install: {}
      unseen: true
      want: {installed: false, asks: {some: have its tool probe_look trusted as read-only}}
    - {do: [echo, x], fails: no tool "probe_do"}
    - install: {}

- rule: I1
  name: an upgrade needs consent only for more, and keeps what the person changed
  changes: true
  steps:
    - {api: POST /plugins/probe/revoke, body: {model: [default]}}
    - {install: {version: 1.1.0}, unseen: true, want: {installed: true, replaces: 1.0.0}}
    - {do: [ask, default, Hi], fails: outside the model capability}
    - install: {version: 2.0.0, capabilities: {files: read, http: ["localhost:$port"]}}
      unseen: true
      want: {installed: false, asks: ["send requests to localhost:$port"]}
    - {do: [fetch, "http://localhost:$port"], fails: outside the http capability}
    - {install: {version: 3.0.0, capabilities: {files: read}}, unseen: true, want: {installed: true}}
    - {do: [fetch, $site], fails: outside the http capability}
    - {do: [read, note], want: noted}

- rule: I2
  name: a file that is swapped after install does not run
  changes: true
  each: {the artifact: artifact, the manifest: plugin.yaml}
  steps:
    - do: [echo, x]
    - alter: $each
    - {do: [echo, x], fails: its files have changed since it was installed}
    - {api: GET /plugins/probe, want: {problem: {like: have changed}}}
    - install: {}

- rule: I3
  name: a call in flight finishes on the old version
  changes: true
  each: {an upgrade: GET /plugins/probe, a removal: DELETE /plugins/probe}
  steps:
    - {begin: POST /tools/probe_talker/call, body: {config: {acts: [{act: fetch, text: "$site/meet?of=2"}]}}}
    - visited: {waiting: 1}
    - api: $each
    - install: {version: 2.0.0, settings: {edition: {type: string, default: second}}}
    - {do: [fetch, $site], want: {like: ^second got 200}}
    - meet: 2
    - finish: {text: {like: ^first got 200}}

- rule: I3
  name: a revocation reaches a call that is still on the old version
  changes: true
  steps:
    - {begin: POST /tools/probe_talker/call, body: {config: {acts: [{act: fetch twice, text: "$site/meet?of=2", more: $site}]}}}
    - visited: {waiting: 1}
    - install: {version: 2.0.0}
    - {api: POST /plugins/probe/revoke, body: {http: [$site]}}
    - meet: 2
    - finish: {text: {like: outside the http capability}}

- rule: I3
  name: a broken upgrade leaves the old version running
  steps:
    - {install: {version: 2.0.0}, artifact: "6e6f74206120706c7567696e", fails: "^plugin probe: "}
    - {install: {contract: 2}, fails: speaks contract 1}
    - {api: GET /plugins/probe, want: {version: 1.0.0}}

- rule: I4
  name: no two plugins share a name, or a part's
  steps:
    - {install: {name: twin}, fails: "twin has a tool named probe_do, which is the name of a tool of the plugin probe"}
    - {install: {name: table}, fails: a bundled plugin is named table}

- rule: W1
  name: an unknown import is refused at install
  only: wasm
  steps:
    # A module that only imports env.system.
    - {install: {name: odd}, artifact: "0061736d01000000 010401600000 020e0103656e760673797374656d0000", fails: env\.system}

- rule: W2
  name: a result that lies outside memory
  only: wasm
  steps:
    - given: the parts of a module
    - install: {name: odd}
      # hubbub_call returns -1.
      artifact: $abi 0503010001 $exports 0a0b02 040041000b 0400427f0b
      fails: bad pointer

- rule: W3
  name: an unknown operation
  only: wasm
  steps:
    - {do: [raw, "7"], fails: unknown operation 7}

- rule: W4
  name: replies that are never received
  only: wasm
  steps:
    - {do: [raw, "0"], fails: more than 64 host calls unanswered}

- rule: W4
  name: replies that wait to be received hold only so much of the hub's memory
  only: wasm
  changes: true
  steps:
    - {api: POST /plugins/probe/grant, body: {kv: 2 MiB}}
    - do: [put, big, $fill(1000000)]
    - {do: [dawdle, big], want: {not: {above: 1000}}}

- rule: W5
  name: table growth
  only: wasm
  steps:
    - given: the parts of a module
    - install: {name: odd}
      # hubbub_call adds 4096 entries to a table until that fails, and then traps.
      artifact: $abi 040401700000 0503010001 $exports 0a1a02 040041000b 1300 0340 d070 418020 fc0f00 417f47 0d00 0b 00 0b
      fails: unreachable

- rule: I5
  name: the hub refuses a manifest
  each:
    of a later contract: {contract: 2}
    with an unknown key: {colour: blue}
    with a name that is a path: {name: ../probe}
  steps:
    - {install: $each, status: 400}
