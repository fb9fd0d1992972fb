triggers:
  - webhook: true
steps:
  - id: file
    agent: clerk
    input: File [${{ trigger.body }}]
    output: receipt
    publish: filed
