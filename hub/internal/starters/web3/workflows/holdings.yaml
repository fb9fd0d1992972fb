name: holdings
description: Each morning, reports what the addresses on the watchlist hold.
triggers:
  - cron: 0 7 * * *   # by this machine's clock; `timezone: Europe/Berlin` chooses another
steps:
  - id: read
    tool: get_holdings
    output: holdings
    retries: 2
  - id: write
    when: len(holdings.addresses) > 0
    agent: contract-analyst
    input: |
      Write today's holdings report: a table for each address, and then a few sentences. Look up the prices
      of the largest holdings of tokens. Name each address that could not be read, and say so if some are unread.

      ${{ holdings }}
    output: report
    retries: 2
  - id: save
    tool: file_write
    arguments:
      path: reports/holdings-${{ date(trigger.time).Format("2006-01-02-150405") }}.md
      text: ${{ report }}
    output: saved
