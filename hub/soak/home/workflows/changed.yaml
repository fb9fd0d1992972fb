description: Files each version of an API, and talks about it with the peer who has shared it.
triggers:
  - document: {type: api}
steps:
  - id: file
    agent: clerk
    input: File [${{ initial_request }}]
    output: receipt
  - id: talk
    when: trigger.origin != ""
    conversation:
      peer: ${{ trigger.origin }}
      topic: version-${{ trigger.version }}-${{ trigger.origin }}
      rounds: 1
