triggers:
  - conversation: approved
steps:
  - id: file
    agent: clerk
    input: File [${{ trigger.topic }}]
    output: receipt
