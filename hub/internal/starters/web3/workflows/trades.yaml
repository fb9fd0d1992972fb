name: trades
description: Reviews an address's recent trades. Name the chain and the address in the request.
keys:
  trades:
    type: object
    required: [summary, tokens]
    properties:
      summary: {type: string}
      tokens:
        type: array
        maxItems: 5
        items:
          type: object
          required: [chain, address]
          properties: {chain: {type: string}, address: {type: string}}
steps:
  - id: read
    agent: contract-analyst
    input: |
      ${{ initial_request }}

      Summarize that address's recent trades. List the tokens that it has bought most of, up to five.
    output: trades
  - id: audit
    for_each: trades.tokens
    limit: 2
    agent: security-auditor
    input: Check the token ${{ item.address }} on ${{ item.chain }}.
    output: audits
  - id: review
    agent: main
    input: |
      Write a short review of an address's trades from these findings alone. Put any dangerous token first.

      ${{ trades.summary }}

      ${{ join(audits, "\n\n") }}
    output: review
