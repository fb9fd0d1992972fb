- rule: D1
  name: the hub answers a browse with its id, name, version and port
  steps:
    - {api: GET /status, want: {id: =hubid, name: =hubname}}
    - overhear: {}
    - browse: {id: $hubid, name: $hubname, v: 1, pairs: 3, port: $port, service: _hubbub._udp.local.}

- rule: D1
  name: the hub lists another by its advert
  each:
    plain: {}
    with a key that it does not know: {more: [colour=blue]}
    of a later version: {v: "99"}
  steps:
    - overhear: {}
    - let: {other: $random$random}
    - {advertise: {id: $other}, terms: $each}
    - {api: GET /nearby, want: {some: {id: $other, name: $name, addresses: ["$near:9"]}}}
    - advertise: {id: $other, port: 0, ttl: 0}

- rule: D2
  name: the hub says goodbye when it stops, and announces itself when it starts
  steps:
    - {api: GET /status, want: {id: =hubid}}
    - overhear: {}
    - browse: {id: $hubid}
    - restart: gently
    - advertised: {id: $hubid, ttl: 0, port: 0}
    - advertised: {id: $hubid, ttl: {above: 0}, port: $port, address: $near, service: _hubbub._udp.local.}

- rule: D2
  name: the hub drops one that says goodbye
  steps:
    - overhear: {}
    - let: {other: $random$random}
    - advertise: {id: $other}
    - {api: GET /nearby, want: {some: {id: $other}}}
    - advertise: {id: $other, port: 0, ttl: 0}
    - {api: GET /nearby, want: {none: {id: $other}}}

- rule: D3
  name: the hub ignores an advert
  each:
    that points off the local network: {address: 203.0.113.7}
    whose name is no name: {name: two words}
  steps:
    - overhear: {}
    - let: {bad: $random$random, good: $random$random}
    - {advertise: {id: $bad}, terms: $each}
    - advertise: {id: $good}
    - {api: GET /nearby, want: {some: {id: $good}, none: {id: $bad}}}
    - advertise: {id: $good, port: 0, ttl: 0}

- rule: D3
  name: the hub drops one that it has not heard for 60 s
  slow: true
  steps:
    - overhear: {}
    - let: {other: $random$random}
    - advertise: {id: $other}
    - {api: GET /nearby, want: {some: {id: $other}}}
    - wait: 60
    - {api: GET /nearby, want: {none: {id: $other}}}
