- rule: C1
  name: the hub dials a peer that is offline
  steps:
    - given: a bare connection
    - listen: {psk: $key}
    - close: 0
    - answer: {}
    - expect: {hello: {identity: $hub}}
    - send: {hello: {identity: $identity, name: $name}}
    - send: {profile: {}}
    - given: still connected

- rule: C1
  name: another identity closes the connection
  steps:
    - given: a pair
    - as: thief
    - dial: {psk: $key}
    - send: {hello: {identity: $identity, name: $name}}
    - closed: 1

- rule: C2
  name: the hub's profile has its one public agent
  steps:
    - given: a pair
    - given: hellos
    - expect: {profile: {agents: [{name: =agent}]}}

- rule: C2
  name: a profile replaces the one before, and an agent may be 2 KiB
  steps:
    - given: a connection
    - send: {profile: {agents: [{name: a, description: $fill(2042)}, {name: b, tags: [parts]}]}}
    - {api: GET /peers, want: {some: {name: $name, agents: [{name: a}, {name: b, tags: [parts]}]}}}
    - send: {profile: {agents: [{name: 采购}]}}
    - {api: GET /peers, want: {some: {name: $name, agents: [{name: 采购}]}}}

- rule: C2
  name: a bad agent closes the connection
  each:
    no name: {description: Nameless}
    a bad name: {name: a/b}
    2 KiB and 1: {name: a, description: $fill(2043)}
  steps:
    - given: a connection
    - send: {profile: {agents: [$each]}}
    - closed: 1

- rule: C3
  name: as the inviter, the hub raises the generation and keeps the higher
  steps:
    - given: a pair
    - given: hellos
    - let: {lower: $generation}
    - given: hellos
    - {same: $generation, want: {above: $lower}}
    - send: {profile: {}}
    - given: online
    - {send: {profile: {}}, conn: 1}
    - closed: 0
    - {offer: log, conn: 2}

- rule: C3
  name: as the joiner, the hub keeps the higher generation
  steps:
    - given: the hub joined
    - dial: {psk: $key, role: inviter}
    - send: {hello: {identity: $identity, name: $name, generation: 4}}
    - send: {profile: {}}
    - closed: 0
    - {offer: log, conn: 2}
    - dial: {psk: $key, role: inviter}
    - send: {hello: {identity: $identity, name: $name, generation: 6}}
    - send: {profile: {}}
    - {closed: 0, conn: 2}
    - {offer: log, conn: 4}

- rule: C4
  name: the last of 2,048 streams is served while the rest stand idle
  steps:
    - given: a connection
    - open: 2047
    - offer: log
    - given: our invitation

- rule: C4
  name: a stream that is not read does not hold up the next
  steps:
    - given: a bare connection
    - given: the hub starts
    - take: log
    - given: the hub starts
    - take: log
    - send: {cursor: {}}
    - expect: {entry: {seq: 1}}

- rule: C5
  name: the hub forgets a peer that it removes
  steps:
    - given: a connection
    - api: DELETE /peers/$name
    - closed: 3
    - {dial: {psk: $key}, refused: true}

- rule: C5
  name: the hub learns that it has been removed
  steps:
    - given: a connection
    - close: 3
    - {api: GET /peers, want: {some: {name: $name, gone: true, online: false}}}

- rule: C5
  name: a hub that has been removed dials no more
  steps:
    - given: a bare connection
    - listen: {psk: $key}
    - close: 3
    - {answer: {}, refused: true}
