# Anyone can send a watched address a token, so this calls no model: each would be at your cost.
# Unless trigger.data.listed is true, the token may be forged.
name: transfer
description: Keeps a file for each transfer that chainwatch reports.
triggers:
  - event: chainwatch.transfer
steps:
  - id: save
    when: trigger.kind == "event"
    tool: file_write
    arguments:
      path: transfers/${{ replace(trigger.key, "/", "-") }}.json
      text: ${{ toJSON(trigger.data) }}
    output: saved
