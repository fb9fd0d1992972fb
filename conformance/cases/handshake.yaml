- rule: H1
  name: the versions, and no session ticket
  steps:
    - given: a pair
    - given: hellos
    - send: {profile: {}}
    - given: still connected
    - handshake: {quic: 1, tls: TLS 1.3, alpn: hubbub/1, tickets: 0}

- rule: H1
  name: the hub dials with the same versions
  steps:
    - given: the hub asked to join
    - handshake: {quic: 1, tls: TLS 1.3, alpn: hubbub/1}

- rule: H1
  name: another ALPN ends the handshake
  steps:
    - given: a code
    - {dial: {psk: $psk($code), alpn: h3}, refused: true}

- rule: H2
  name: an unknown key ends the handshake
  steps:
    - given: a code
    - {dial: {psk: $random}, refused: true}

- rule: H3
  name: a dialer's wrong certificate ends the handshake
  each: {no certificate: none, the hub's own role: reflected, the paired identity: identity}
  steps:
    - given: a pair
    - {dial: {psk: $key, certificate: $each}, refused: true}

- rule: H3
  name: the hub does not join by a wrong certificate
  each: {the hub's own role: reflected, another key: identity}
  steps:
    - listen: {psk: $psk(7777-HBBB-0000-ZZZZ), role: inviter, certificate: $each}
    - {begin: POST /peers/join, body: {code: 7777-HBBB-0000-ZZZZ, address: $address}}
    - {finish: {error: FORBIDDEN}, status: 403}

- rule: H3
  name: only the key in a certificate matters
  steps:
    - given: a pair
    - dial: {psk: $key, certificate: expired}
    - send: {hello: {identity: $identity, name: $name}}
    - expect: {hello: {identity: $hub}}
    - handshake: {certificates: 1}

- rule: H4
  name: a connection that is merely replaced closes with code 0
  steps:
    - given: a connection
    - connect: bare
    - {closed: 0, conn: 1}

- rule: H5
  name: of the versions that a dialer offers, the hub picks its own
  each: {the newer first: hubbub/99 hubbub/1, the newer last: hubbub/1 hubbub/99 h3}
  steps:
    - given: a pair
    - dial: {psk: $key, alpn: $each}
    - send: {hello: {identity: $identity, name: $name}}
    - expect: {hello: {identity: $hub}}
    - handshake: {alpn: hubbub/1}

- rule: H5
  name: with no version in common the handshake ends, and the code still serves
  steps:
    - given: a code
    - {dial: {psk: $psk($code), alpn: hubbub/99}, refused: true}
    - join: $code
