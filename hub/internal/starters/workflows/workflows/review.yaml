name: review
description: Writes what you ask for, and rewrites it until three reviewers are content.
keys:
  verdict:
    type: object
    required: [ready, changes]
    properties:
      ready: {type: boolean}
      changes: {type: array, items: {type: string}}
steps:
  - id: write
    agent: writer
    input: |
      ${{ initial_request }}

      ${{ round > 1 ? "Rewrite this draft:" : "" }}
      ${{ draft }}

      ${{ round > 1 ? "Make these changes:" : "" }}
      ${{ round > 1 ? "- " + join(verdict.changes, "\n- ") : "" }}
    output: draft
    publish: drafted

  - id: clarity
    on: drafted
    agent: reviewer
    input: "Would a newcomer understand this at first reading?\n\n${{ draft }}"
    output: on_clarity
  - id: substance
    on: drafted
    agent: reviewer
    input: "The task was: ${{ initial_request }}\n\nWhat does this get wrong, or leave out?\n\n${{ draft }}"
    output: on_substance
  - id: risk
    on: drafted
    agent: reviewer
    input: "What in this could mislead, offend, or promise too much?\n\n${{ draft }}"
    output: on_risk

  - id: decide
    after: [clarity, substance, risk]
    agent: reviewer
    input: |
      Three reviewers have read a draft. Is it ready? If not, list the changes that it needs.

      Clarity: ${{ on_clarity }}
      Substance: ${{ on_substance }}
      Risk: ${{ on_risk }}
    output: verdict
    loop: {to: write, while: not verdict.ready, max: 3, at_max: continue}   # the last verdict says whether it is ready
