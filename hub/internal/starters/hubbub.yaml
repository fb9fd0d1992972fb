# Everything here is optional, and edits apply without a restart.

# name: ada-laptop          # what peers see; by default the host name
# http: 127.0.0.1:10086     # the API
# quic: :10086              # peers, over UDP
# discovery: visible        # visible, hidden (browse only) or off

# notify:
#   desktop: true           # when something waits for you
#   webhook: https://chat.example.com/hooks/...

# A model on any server that speaks OpenAI's chat completions or Anthropic's messages:
# models:
#   default:
#     api: openai           # or anthropic
#     url: http://127.0.0.1:11434/v1
#     model: qwen3
#     key: OPENAI_API_KEY   # the name of a secret or an environment variable, if it needs a key
