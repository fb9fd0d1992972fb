name: report
description: Each morning, reports where the team's work stands.
triggers:
  - cron: 0 7 * * *   # by this machine's clock; `timezone: Europe/Berlin` chooses another
steps:
  - id: research
    agent: researcher
    input: |
      ${{ initial_request }}
      Find out where the team's work stands: what is new, what was decided, and what is open.
    output: research_findings
    retries: 2
  - id: write
    agent: writer
    input: |
      Write a report of under 300 words from these findings.

      ${{ research_findings }}
    output: report
    retries: 2
  - id: save
    tool: file_write
    arguments:
      path: reports/${{ date(trigger.time).Format("2006-01-02-150405") }}.md
      text: ${{ report }}
    output: saved
