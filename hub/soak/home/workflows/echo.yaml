triggers:
  - event: hook.filed
steps:
  - id: file
    agent: clerk
    input: File [${{ trigger.data }}]
    output: receipt
