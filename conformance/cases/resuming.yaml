- rule: M4
  name: an entry that was answered outlives a kill
  steps:
    - given: our turn as initiator
    - restart: kill
    - connect: mirroring
    - {offer: log, want: {seq: 2, hash: $hash(2)}}

- rule: M5
  name: a conversation goes on where it was, after the hub
  each: {has stopped: gently, was killed: kill}
  steps:
    - given: our turn as responder
    - restart: $each
    - connect: mirroring
    - {offer: outbox, want: {seq: 1}}
    - write: {message: {turn: 1, text: "say:again"}}
    - read: {message: {turn: 2, text: again}}
    - write: {message: {turn: 3, text: Bye}}
    - read: {outcome: {}}
    - state: completed

- rule: M5
  name: what the hub wrote while the peer was away is delivered after a kill
  steps:
    - given: our turn as responder
    - close: 0
    - api: POST /conversations/$id/terminate
    - restart: kill
    - connect: mirroring
    - read: {terminate: {}}

- rule: C3
  name: the generation rises across a restart
  steps:
    - given: a pair
    - given: hellos
    - let: {lower: $generation}
    - restart: kill
    - given: hellos
    - {same: $generation, want: {above: $lower}}

- rule: P4
  name: a code has expired after 15 minutes
  slow: true
  steps:
    - given: a code
    - wait: 902
    - {dial: {psk: $psk($code)}, refused: true}
