# During each flood, and after every case of every file, a bystander must be served,
# and the hub's memory must have kept to its bound.

- rule: R1
  name: frames that never end
  each:
    of 8 MiB, after an offer: [128, [{offer: {stream: conversation/$id/log}}, $bytes(80808004)$zeros(8388000)]]
    of 256 KiB, in place of an offer: [2048, [$bytes(808010)$zeros(262000)]]
  steps:
    - given: a connection
    - flood: $each
    - given: a newcomer is served

- rule: R1
  name: frames that would be huge once decoded
  steps:
    - given: a connection
    - flood: [64, [{offer: {stream: conversation/$id/log}}, $sized($bytes(3a)$sized($repeat(4194000 $bytes(1a00))))]]
    - closed: 1

- rule: R1
  name: drafts that never end, in many conversations
  steps:
    - given: a connection
    - flood:
        - 300
        - - offer: {stream: conversation/$id/log}
          - event: {invite: {topic: Parts, rounds: 2, agent: raw, max_message: 4194304}}
          - preview: {fresh: true, pieces: [{text: $fill(1000000)}]}
          - preview: {pieces: [{text: $fill(1000000)}]}

- rule: R1
  name: streams whose answers are never read, from a peer with a large profile
  steps:
    - given: a bare connection
    - {send: {profile: {agents: {times: 120, of: {name: a$n, description: $fill(2000)}}}}, on: control}
    - {api: GET /peers, want: {some: {name: $name, agents: {some: {name: a119}}}}, optional: true}
    - flood: [2048, [{offer: {stream: conversation/$id/log}}]]
    - given: a newcomer is served

- rule: R1
  name: offers that are never answered
  steps:
    - given: a bare connection
    - {api: POST /conversations, body: {peer: $name, topic: Parts, goal: $fill(16000)}, repeat: 200}
    - flood: [1, [$bytes(00)]]
    - given: a newcomer is served

- rule: R1
  name: drafts of empty pieces
  steps:
    - given: a connection
    - flood:
        - 60
        - - offer: {stream: conversation/$id/log}
          - event: {invite: {topic: Parts, rounds: 2, agent: raw, max_message: 4194304}}
          - preview: {fresh: true}
          - $repeat(50 $sized($bytes(3a)$sized($repeat(2000 $bytes(1a0208011a00))))) # Their kinds alternate.

- rule: C4
  name: a log of 40 MB that is never read holds up no other
  steps:
    - given: a bare connection
    - given: the hub starts
    - take: log
    - send: {cursor: {}}
    - expect: {entry: {seq: 1}}
    - send: {cursor: {seq: 1}}
    - flood:
        - 1
        - - offer: {stream: conversation/$id/outbox}
          - event: {side: responder, accept: {agent: raw, max_message: 1048576}}
          - event: {side: responder, message: {text: $fill(1000000), person: true, interjection: true}}
      keep: true
      repeat: 40
    - given: the hub starts
    - take: log
    - send: {cursor: {}}
    - expect: {entry: {seq: 1}}

- rule: R1
  name: a peer that has used up what it may be read does not keep the hub from stopping
  steps:
    - given: a bare connection
    - given: the hub starts
    - take: log
    - flood: [2, [{offer: {stream: conversation/$id/log}}, $bytes(80808004)$zeros(100000)]]
    - send: $bytes(808002)
    - wait: 1
    - restart: gently

- rule: S7
  name: a flood of shares, each with an entry that breaks its chain
  steps:
    - given: a connection
    - flood: [2048, [{offer: {stream: share/$id/log}}, {entry: {seq: 1, body: x, hash: y}}]]
    - given: a newcomer is served

- rule: R2
  name: connections that send much, and no hello
  each:
    of a peer: {psk: $key}
    of a stranger: {psk: hubbub pairing request, role: inviter}
    with a code: {psk: $psk($code)}
  steps:
    - given: a connection
    - given: a code
    - {flood: [2048, [$zeros(30000)]], dials: 12, terms: $each}
    - given: a newcomer is served

- rule: R2
  name: a flood of handshakes
  each:
    with an unknown key: $random
    with a peer's key: $key
  steps:
    - given: a connection
    - {handshakes: 1000, terms: {psk: $each}}
    - given: still connected
    - given: a newcomer is served

- rule: R2
  name: a flood of handshakes that never finish
  steps:
    - given: a connection
    - {handshakes: 10000, terms: {psk: $key}, deaf: true}
    - given: still connected
    - given: a newcomer is served

- rule: V15
  name: a flood of invitations
  steps:
    - given: a connection
    - flood:
        - 2048
        - - offer: {stream: conversation/$id/log}
          - event: {invite: {topic: $fill(1000), goal: $fill(16000), rounds: 2, agent: raw, max_message: 2048}}
    - given: a newcomer is served

- rule: M4
  name: a rewritten entry is refused, and changes nothing
  steps:
    - given: our turn as initiator
    - send: {entry: {seq: 1, body: $body(2), hash: $sha256($zeros(39)$bytes(01)$body(2))}}
    - expect: {refusal: {}}
    - state: {state: terminated, topic: Parts}

- rule: V6
  name: a message that is replayed as a new entry is refused
  steps:
    - given: our turn as responder
    - write: {message: {turn: 1, text: I agree}}
    - read: {message: {turn: 2}}
    - {write: $body(4), refused: true}

- rule: A3
  name: an approval cannot be moved to an edited outcome
  steps:
    - given: an outcome that both must approve
    - write: {review: {digest: $digest(Done), edit: Other}}
    - {write: {review: {digest: $digest(Other), approve: $sign(hubbub/1 approval$digest(Done))}}, refused: true}

- rule: A3
  name: an approval cannot be moved to another conversation that says the same
  steps:
    - given: an outcome that both must approve
    - let: {first: $digest(Done), id: $random}
    - offer: log
    - given: an invitation that leads to an outcome
    - {write: {review: {digest: $digest(Done), approve: $sign(hubbub/1 approval$first)}}, refused: true}

- rule: A3
  name: the hub's approval cannot be copied into the peer's name
  steps:
    - given: an outcome that both must approve
    - {begin: POST /conversations/$id/approve, body: {digest: $hex($digest(Done))}}
    - read: {review: {approve: =signature}}
    - finish: {}
    - {write: {review: {digest: $digest(Done), approve: $signature}}, refused: true}
