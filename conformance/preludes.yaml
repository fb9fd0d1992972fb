# Steps that cases share. "given: NAME" stands for them.

a code:
  - {api: POST /peers/invite, want: {code: =code}}

hellos under the code:
  - dial: {psk: $psk($code)}
  - send: {hello: {identity: $identity, name: $name}}
  - expect: {hello: {identity: =hub}}

our proof:
  - send: {proof: $sign(hubbub/1 joiner$hub$identity$exporter(EXPORTER-hubbub-proof))}

a pair:
  - given: a code
  - join: $code

hellos:
  - dial: {psk: $key}
  - send: {hello: {identity: $identity, name: $name}}
  - expect: {hello: {identity: $hub, generation: =generation}}

online:
  - {api: GET /peers, want: {some: {name: $name, online: true}}, optional: true}
  - given: still connected

# The hub's offers wait for the case to take them.
a bare connection:
  - given: a pair
  - connect: bare
  - given: online

a connection:
  - given: a pair
  - connect: mirroring
  - given: online

# Any answer shows that the hub still serves the connection.
still connected:
  - {offer: /nothing, refused: true}

a newcomer is served:
  - as: newcomer
  - given: we invited

# The hub as the joiner.

the hub asked to join:
  - let: {code: 7777-HBBB-0000-ZZZZ}
  - listen: {psk: $psk($code), role: inviter}
  - {begin: POST /peers/join, body: {code: $code, address: $address}}
  - answer: {}
  - expect: {hello: {identity: =hub}}
  - send: {hello: {identity: $identity, name: $name}}

the hub joined:
  - given: the hub asked to join
  - expect: {proof: {signs: hubbub/1 joiner$identity$hub$exporter(EXPORTER-hubbub-proof)}}
  - send: {proof: $sign(hubbub/1 inviter$identity$hub$exporter(EXPORTER-hubbub-proof))}
  - let: {key: $exporter(EXPORTER-hubbub-pair-key)}
  - listen: {psk: $key, role: inviter}
  - send: end
  - closed: 0
  - answer: {}
  - send: {hello: {identity: $identity, name: $name, generation: 5}}
  - send: {profile: {}}
  - finish: {name: $name, online: true}

# The hub as the responder.

a log:
  - given: a connection
  - offer: log

our invitation:
  - write: {invite: {topic: Parts, rounds: 2, agent: raw, max_message: 2048}}

we invited:
  - given: a log
  - given: our invitation

the hub accepts:
  - api: POST /conversations/$id/accept
  - read: {accept: {agent: =agent}}

our turn as initiator:
  - given: we invited
  - given: the hub accepts

we closed:
  - given: our turn as initiator
  - write: {message: {type: close, text: Bye}}

an outcome that both must approve:
  - given: a log
  - given: an invitation that leads to an outcome

an invitation that leads to an outcome:
  - write: {invite: {topic: Parts, rounds: 2, agent: raw, max_message: 2048, approval: true}}
  - {api: POST /conversations/$id/accept, body: {approval: true}}
  - read: {accept: {approval: true}}
  - write: {message: {type: close, text: Bye}}
  - write: {outcome: {summary: Done}}
  - state: {state: pending_approval, outcome: {summary: =summary}}

we approve:
  - write: {review: {digest: $digest(Done), approve: $sign(hubbub/1 approval$digest(Done))}}

# A responder's call may wait until its review is in the log.
the hub approves:
  - {begin: POST /conversations/$id/approve, body: {digest: $hex($digest($summary))}}
  - read: {review: {digest: $digest($summary), approve: {signs: hubbub/1 approval$digest($summary)}}}
  - finish: {}

# The hub as the initiator.

the hub starts:
  - {api: POST /conversations, body: {peer: $name, topic: Parts, rounds: 2}, want: {id: =id}}

the hub invited:
  - given: a connection
  - given: the hub starts
  - read: {invite: {topic: Parts, rounds: 2}}
  - offer: outbox

our turn as responder:
  - given: the hub invited
  - write: {accept: {agent: raw, max_message: 2048}}
  - read: {message: {turn: 0}}

the hub's outcome that it must approve:
  - given: a connection
  - {api: POST /conversations, body: {peer: $name, topic: Parts, rounds: 1, approval: true}, want: {id: =id}}
  - read: {invite: {approval: true}}
  - offer: outbox
  - write: {accept: {agent: raw, max_message: 2048}}
  - read: {message: {turn: 0}}
  - write: {message: {turn: 1, text: Fine}}
  - read: {outcome: {summary: =summary}}
  - state: pending_approval

# The runner plays these two around the plugin cases.
the probe:
  - install: {}
  - {api: POST /plugins/probe/grant, body: {files: [$dir/open], write: [$dir/desk]}}
  - {api: POST /secrets/IN_HEADER, body: {value: header-s3cret}}
  - {api: POST /secrets/IN_QUERY, body: {value: query+s3cret}}
  - {api: POST /secrets/IN_PATH, body: {value: path/s3cret}}

a call that works:
  - {do: [echo, well], want: well}

# The start of a WASM module with the ABI's two functions, and its export section.
the parts of a module:
  - let:
      abi: 0061736d01000000 010a02 60017f017f 6000017e 0303020001
      exports: 072803 066d656d6f72790200 0d6875626275625f6275666665720000 0b6875626275625f63616c6c0001

# Shares. The hub as the receiver.

a share's log:
  - given: a connection
  - let: {project: $uuid}
  - offer: /share/$id/log

we offered a project:
  - given: a share's log
  - tell: {project: {id: $project, name: parts, type: development}}
  - {api: GET /approvals, want: {some: {kind: share, subject: $id, id: =question}}}

the hub took our project:
  - given: we offered a project
  - {api: POST /approvals/$question/approve, body: {space: s$id}}
  - {hear: {accept: {max_size: {above: 1023}}}, on: /share/$id/answer}

we sent a body:
  - offer: /share/$id/$hex($sha256(Prices))
  - {write: Prices, on: /share/$id/$hex($sha256(Prices))}

# The hub as the owner.

the hub offered a project:
  - given: a connection
  - {api: POST /spaces, body: {name: s$id}, want: {space_id: =space}}
  - {api: POST /spaces/$space/projects, body: {name: parts, type: ops}, want: {project_id: =project}}
  - {api: POST /documents, body: {project_id: $project, doc_id: $project/api, content: Old}}
  - {api: POST /documents, body: {project_id: $project, doc_id: $project/api, content: Prices}}
  - {api: POST /projects/$project/shares, body: {peer: $name}, want: {id: =id}}
  - {hear: {project: {id: $project, name: parts, type: ops}}, on: /share/$id/log}
