- rule: F1
  name: frames may share a write, or span several
  steps:
    - given: a connection
    - {send: $bytes(071a050a030a0161071a05), on: control} # A profile with the agent "a", and the start of one
    - {api: GET /peers, want: {some: {name: $name, agents: [{name: a}]}}}
    - send: $bytes(0a030a0162) # with "b".
    - {api: GET /peers, want: {some: {name: $name, agents: [{name: b}]}}}

- rule: F2
  name: a control frame may be 256 KiB
  steps:
    - given: a connection
    - send: $bytes(8080107afcff0f)$fill(262140) # One unknown field.
    - send: {profile: {agents: [{name: after}]}}
    - {api: GET /peers, want: {some: {name: $name, agents: [{name: after}]}}}

- rule: F2
  name: a frame after an offer may be 8 MiB
  steps:
    - given: a log
    - send: $bytes(808080047afbffff03)$fill(8388603) # One unknown field.
    - given: our invitation

- rule: F2
  name: a bad frame on the control stream closes the connection
  each:
    a size of 256 KiB and 1: $bytes(818010)
    no protobuf: $bytes(02ffff)
    a size that overflows: $bytes(ffffffffffffffffffff01)
    a second hello: {hello: {identity: $identity, name: $name}}
    an offer: {offer: {stream: conversation/$id/log}}
  steps:
    - given: a connection
    - send: $each
    - closed: 1

- rule: F2
  name: a bad frame in place of an offer closes the connection
  each:
    a size of 256 KiB and 1: $bytes(818010)
    an entry: {entry: {seq: 1}}
  steps:
    - given: a connection
    - open: 1
    - send: $each
    - closed: 1

- rule: F2
  name: a bad frame after an offer closes the connection
  each:
    a size of 8 MiB and 1: $bytes(81808004)
    no protobuf: $bytes(02ffff)
    a size that overflows: $bytes(ffffffffffffffffffff01)
    a second offer: {offer: {stream: conversation/$id/log}}
    a cursor: {cursor: {}}
  steps:
    - given: a log
    - send: $each
    - closed: 1

- rule: F2
  name: a bad answer to the hub's offer closes the connection
  each:
    a size of 256 KiB and 1: $bytes(818010)
    an entry: {entry: {seq: 1}}
  steps:
    - given: a bare connection
    - given: the hub starts
    - take: log
    - send: $each
    - closed: 1

- rule: F3
  name: unknown fields and bodies are ignored
  steps:
    - given: a pair
    - dial: {psk: $key}
    - send: $bytes(00027801) # An empty frame, and one with field 15 alone.
    - send: {hello: {identity: $identity, name: $name}}
    - send: $bytes(0d1a090a050a0161780178017801) # Field 15 in an agent, its profile and their frame.
    - {api: GET /peers, want: {some: {name: $name, online: true, agents: [{name: a}]}}}

- rule: F4
  name: the hub does not wait for the dialer's hello
  steps:
    - given: a pair
    - dial: {psk: $key}
    - send: $bytes(00) # QUIC shows the other end a stream only once it has a byte.
    - expect: {hello: {identity: $hub, name: =hubname}}
    - {api: GET /status, want: {name: $hubname}}

- rule: F4
  name: the first frame must be a hello with an identity and a name
  each:
    a profile: {profile: {}}
    no name: {hello: {identity: $identity}}
    a space in the name: {hello: {identity: $identity, name: two words}}
    a dash first: {hello: {identity: $identity, name: "-raw"}}
    a name of 64 bytes: {hello: {identity: $identity, name: $fill(64)}}
    a short identity: {hello: {identity: $fill(31), name: $name}}
  steps:
    - given: a code
    - dial: {psk: $psk($code)}
    - send: $each
    - closed: 1

- rule: F5
  name: a frame may have 10,000 fields
  steps:
    - given: our turn as initiator
    - send: $sized($bytes(3a)$sized($repeat(9999 $bytes(1a00)))) # A preview of empty pieces.
    - write: {message: {text: Still here}}

- rule: F5
  name: a frame with more closes the connection
  each:
    one more: 10000
    8 MiB of them: 4194000
  steps:
    - given: a log
    - send: $sized($bytes(3a)$sized($repeat($each $bytes(1a00))))
    - closed: 1

- rule: F5
  name: an event with more is refused
  steps:
    - given: a log
    - {write: {invite: {topic: Parts, rounds: 2, agent: raw, max_message: 2048}}, extra: $repeat(10000 $bytes(7801)), refused: true}
