name: api-change
description: When a shared API document changes, asks the peers who depend on it, and then you.
triggers:
  - document: {type: api}
steps:
  - id: ask
    when: trigger.kind == "document" && trigger.previous_version > 0 && len(trigger.shared_with) > 0
    for_each: trigger.shared_with   # the peers with whom its project is shared
    conversation:
      peer: ${{ item }}
      agent: colleague
      topic: ${{ trigger.name }} has changed to version ${{ trigger.version }}
      goal: >-
        ${{ trigger.truncated ? "The document is long, so the attached diff may lack its end. " : "" }}Find
        out what the attached change breaks for you, and agree on what each side does about it.
      attach:
        change.diff: ${{ trigger.diff }}
      rounds: 4
    output: outcomes
  - id: go-ahead
    approval: >-
      Go ahead with version ${{ trigger.version }} of ${{ trigger.name }}?
      ${{ trigger.truncated ? "It is long, so your peers may have been sent only the start of the diff." : "" }}
    input: ${{ join(map(outcomes, .peer + " (" + .ended + "). " + .summary), "\n\n") }}
    output: decision
