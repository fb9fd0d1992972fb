description: Started by hand, with a topic that ends in a peer's name.
steps:
  - id: file
    agent: clerk
    input: File [${{ initial_request }}]
    output: receipt
  - id: talk
    conversation:
      peer: ${{ last(split(initial_request, "-")) }}
      topic: ${{ initial_request }}
      rounds: 2
  - id: confirm
    approval: Is it done?
