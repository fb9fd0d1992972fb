# Cases for any plugin's folder. In each of them the host checks all that the plugin sends.
# A last `describe` shows that the next call works, and that nothing has followed a Result.

- rule: I5
  name: the manifest is well-formed and names contract 1
  steps:
    - manifest: {contract: 1}

- rule: W5
  name: the module is within the limits, and compiles
  only: wasm
  steps:
    - module: compiles

- rule: W1
  name: the module keeps to the ABI
  only: wasm
  each: {imports: imports, exports: exports}
  steps:
    - module: $each

- rule: W2
  name: it starts in time, with no host calls
  only: wasm
  steps:
    - start: guest

- rule: X1
  name: it starts in time, and serves
  only: process
  each: {on a socket of its own: listening, on the socket that it is handed: handed}
  steps:
    - start: $each
    - describe: {}
    - call: {}

- rule: G1
  name: it describes parts with valid names
  steps:
    - parts: names

- rule: I4
  name: no two parts share a name
  steps:
    - parts: unique

- rule: G1
  name: the schemas of tools and agents have the type object
  steps:
    - parts: schemas

- rule: B7
  name: a module has no watcher
  only: wasm
  steps:
    - parts: unwatched

- rule: G1
  name: it describes itself the same twice
  steps:
    - describe: {}

- rule: G1
  name: a call that it cannot do gives an error
  each:
    an unknown part: {to: nobody, work: other}
    a wrong kind of work: {work: other}
    an unknown kind of work: {work: unknown, unknown: true}
  steps:
    - {call: $each, want: {result: error}}
    - describe: {}

- rule: G1
  name: unknown fields are ignored
  steps:
    - describe: {unknown: true}
    - call: {unknown: true}
    - describe: {}

- rule: G1
  name: any arguments or config end in one Result
  each:
    what the schema requires: {to: tool agent}
    all that the schema allows: {to: tool agent, optional: true}
    an empty object: {to: tool agent, arguments: "{}"}
    no bytes: {to: tool agent, arguments: ""}
    not an object: {to: tool agent, arguments: "[1]"}
    not JSON: {to: tool agent, arguments: '{"a": $bytes(ff)'}
  steps:
    - call: $each
    - describe: {}

- rule: G1
  name: a call of 5 MiB ends in one Result
  steps:
    - call: {to: tool agent summarizer, pad: 5242880}
    - describe: {}

- rule: G1
  name: a summarizer takes a transcript
  each: {with a message: false, that is empty: true}
  steps:
    - call: {to: summarizer, empty: $each}
    - describe: {}

- rule: G1
  name: an agent can be the first to speak
  steps:
    - call: {to: agent, empty: true}
    - describe: {}

- rule: G2
  name: host calls have the ids that they should
  steps:
    - call: {optional: true, needs: denial}
    - describe: {}

- rule: G3
  name: only an agent says, thinks or calls a tool
  steps:
    - call: {to: tool summarizer watcher}

- rule: G5
  name: an agent's reply has a known type
  steps:
    - call: {to: agent, needs: reply}

- rule: B1
  name: a call that is denied still ends, and so does the next
  steps:
    - call: {needs: denial}
    - call: {}

- rule: W3
  name: a guest sends host calls and receives their replies
  only: wasm
  steps:
    - call: {needs: denial}

- rule: W4
  name: a guest keeps to its memory and to its open host calls
  only: wasm
  steps:
    - call: {optional: true, needs: denial}

- rule: X2
  name: a frame may have nearly 64 MiB
  only: process
  steps:
    - describe: {unknown: true, pad: 66060288}

- rule: X2
  name: calls that are sent at once each get their Result
  only: process
  steps:
    - begin: {copies: 4}
    - finish: all
    - describe: {}

- rule: X2
  name: a call that waits for the host holds up no other
  only: process
  steps:
    - begin: {copies: 2, hold: true}
    - describe: {}
    - finish: all
    - describe: {}

- rule: X2
  name: a cancel that crosses the Result is ignored
  only: process
  steps:
    - begin: {}
    - finish: all
    - cancel: all
    - describe: {}

- rule: X3
  name: a cancelled call ends within 500 ms
  only: process
  each:
    just begun: {to: tool agent summarizer}
    waiting for the host: {to: tool agent summarizer, hold: true}
    a watcher: {to: watcher, hold: true}
  steps:
    - begin: $each
    - cancel: all
    - finish: all # The replies that were held now come late.
    - describe: {}

- rule: X3
  name: it exits when the stream ends
  only: process
  steps:
    - start: handed
    - describe: {}
    - hangup: all

- rule: X3
  name: it exits when the stream ends in the middle of a call
  only: process
  steps:
    - start: handed
    - begin: {hold: true}
    - hangup: all
