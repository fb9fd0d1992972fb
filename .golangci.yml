version: "2"

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/hubbub/hubbub]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nolintlint
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  exclusions:
    presets: [std-error-handling]
    rules:
      # The probe's acts share one signature.
      - {path: conformance/probe, linters: [unparam]}
  settings:
    depguard:
      rules:
        # The public packages.
        protocol:
          list-mode: lax
          files: ["${base-path}/protocol/**"]
          allow: [github.com/hubbub/hubbub/protocol]
          deny: [{pkg: github.com/hubbub/hubbub, desc: protocol imports nothing else of ours}]
        sdk:
          list-mode: lax
          files: ["${base-path}/sdk/**"]
          allow: [github.com/hubbub/hubbub/protocol, github.com/hubbub/hubbub/sdk]
          deny: [{pkg: github.com/hubbub/hubbub, desc: the SDK imports only protocol}]
        outside-the-hub:
          files: ["${base-path}/plugins/**", "${base-path}/wasm-tools/**", "${base-path}/conformance/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub, desc: this sees a hub only from outside}]

        # The layers of hub/internal, from the top. A rule's files are all but those that may import its package.
        hub: {files: [&internal "${base-path}/hub/internal/**", "!**/internal/cli/**"], deny: [pkg: github.com/hubbub/hubbub/hub$]}
        cli: {files: [*internal, "!**/internal/cli/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/cli]}
        console: {files: [*internal, "!**/internal/{cli,console}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/console]}
        mcp: {files: [*internal, "!**/internal/{cli,console,mcp}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/mcp]}
        a2a: {files: [*internal, "!**/internal/{cli,console,a2a}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/a2a]}
        api: {files: [*internal, "!**/internal/{cli,console,mcp,a2a,api}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/api]}
        doctor: {files: [*internal, "!**/internal/{cli,console,mcp,a2a,api,doctor}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/doctor]}
        backup: {files: [*internal, "!**/internal/{cli,console,mcp,a2a,api,doctor,backup}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/backup]}
        setup: {files: [*internal, "!**/internal/{cli,console,mcp,a2a,api,doctor,backup,setup}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/setup]}
        starters: {files: [*internal, "!**/internal/{cli,console,mcp,a2a,api,doctor,backup,setup,starters}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/starters]}
        workflow: {files: [*internal, "!**/internal/{cli,console,mcp,a2a,api,doctor,backup,setup,starters,workflow}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/workflow]}
        task: {files: [*internal, "!**/internal/{cli,console,mcp,a2a,api,doctor,backup,setup,starters,workflow,task}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/task]}
        conversation: {files: [*internal, "!**/internal/{cli,console,mcp,a2a,api,doctor,backup,setup,starters,workflow,task,conversation}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/conversation]}
        document: {files: [*internal, "!**/internal/{cli,console,mcp,a2a,api,doctor,backup,setup,starters,workflow,task,conversation,document}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/document]}
        chat: {files: [*internal, "!**/internal/{cli,console,mcp,a2a,api,doctor,backup,setup,starters,workflow,task,conversation,document,chat}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/chat]}
        lounge: {files: [*internal, "!**/internal/{cli,console,mcp,a2a,api,doctor,backup,setup,starters,workflow,task,conversation,document,chat,lounge}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/lounge]}
        memory: {files: [*internal, "!**/internal/{cli,console,mcp,a2a,api,doctor,backup,setup,starters,workflow,task,conversation,document,chat,lounge,memory}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/memory]}
        agent: {files: [*internal, "!**/internal/{cli,console,mcp,a2a,api,doctor,backup,setup,starters,workflow,task,conversation,document,chat,lounge,memory,agent}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/agent]}
        plugin: {files: [*internal, "!**/internal/{cli,console,mcp,a2a,api,doctor,backup,setup,starters,workflow,task,conversation,document,chat,lounge,memory,agent,plugin}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/plugin]}
        tool: {files: [*internal, "!**/internal/{cli,console,mcp,a2a,api,doctor,backup,setup,starters,workflow,task,conversation,document,chat,lounge,memory,agent,plugin,tool}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/tool]}
        model: {files: [*internal, "!**/internal/{cli,console,mcp,a2a,api,doctor,backup,setup,starters,workflow,task,conversation,document,chat,lounge,memory,agent,plugin,tool,model}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/model]}
        peer: {files: [*internal, "!**/internal/{cli,console,mcp,a2a,api,doctor,backup,setup,starters,workflow,task,conversation,document,chat,lounge,memory,agent,plugin,tool,model,peer}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/peer]}
        approval: {files: [*internal, "!**/internal/{cli,console,mcp,a2a,api,doctor,backup,setup,starters,workflow,task,conversation,document,chat,lounge,memory,agent,plugin,tool,model,peer,approval}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/approval]}
        retention: {files: [*internal, "!**/internal/{cli,console,mcp,a2a,api,doctor,backup,setup,starters,workflow,task,conversation,document,chat,lounge,memory,agent,plugin,tool,model,peer,approval,retention}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/retention]}
        auth: {files: [*internal, "!**/internal/{cli,console,mcp,a2a,api,doctor,backup,setup,starters,workflow,task,conversation,document,chat,lounge,memory,agent,plugin,tool,model,peer,approval,retention,auth}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/auth]}
        schedule: {files: [*internal, "!**/internal/{cli,console,mcp,a2a,api,doctor,backup,setup,starters,workflow,task,conversation,document,chat,lounge,memory,agent,plugin,tool,model,peer,approval,retention,auth,schedule}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/schedule]}
        search: {files: [*internal, "!**/internal/{cli,console,mcp,a2a,api,doctor,backup,setup,starters,workflow,task,conversation,document,chat,lounge,memory,agent,plugin,tool,model,peer,approval,retention,auth,schedule,search}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/search]}
        outbound: {files: [*internal, "!**/internal/{cli,console,mcp,a2a,api,doctor,backup,setup,starters,workflow,task,conversation,document,chat,lounge,memory,agent,plugin,tool,model,peer,approval,retention,auth,schedule,search,outbound}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/outbound]}
        secret: {files: [*internal, "!**/internal/{cli,console,mcp,a2a,api,doctor,backup,setup,starters,workflow,task,conversation,document,chat,lounge,memory,agent,plugin,tool,model,peer,approval,retention,auth,schedule,search,outbound,secret}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/secret]}
        store: {files: [*internal, "!**/internal/{cli,console,mcp,a2a,api,doctor,backup,setup,starters,workflow,task,conversation,document,chat,lounge,memory,agent,plugin,tool,model,peer,approval,retention,auth,schedule,search,outbound,secret,store}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/store]}
        config: {files: [*internal, "!**/internal/{cli,console,mcp,a2a,api,doctor,backup,setup,starters,workflow,task,conversation,document,chat,lounge,memory,agent,plugin,tool,model,peer,approval,retention,auth,schedule,search,outbound,secret,store,config}/**"], deny: [pkg: github.com/hubbub/hubbub/hub/internal/config]}
        bottom:
          list-mode: lax
          files: ["**/internal/{background,words,diff,durable,winjob,version}/**", "!$test"]
          allow: [github.com/hubbub/hubbub/hub/internal/refusal]
          deny: [{pkg: github.com/hubbub/hubbub/hub, desc: a bottom package imports only refusal}]
        refusal: {files: ["**/internal/refusal/**", "!$test"], deny: [pkg: github.com/hubbub/hubbub/hub]}

        # Each large library stays behind one package.
        badger:
          files: ["$all", "!**/hub/internal/store/*.go"]
          deny: [{pkg: github.com/dgraph-io/badger, desc: use hub/internal/store}]
        wazero:
          files: ["$all", "!**/hub/internal/plugin/wasm/*.go", "!**/conformance/rawhost/*.go"]
          deny: [{pkg: github.com/tetratelabs/wazero, desc: use hub/internal/plugin/wasm}]
        go-plugin:
          files: ["$all", "!**/protocol/goplugin/*.go"]
          deny: [{pkg: github.com/hashicorp/go-plugin, desc: use protocol/goplugin}]
        go-sdk:
          files: ["$all", "!$test", "!**/hub/internal/tool/remote/*.go", "!**/hub/internal/mcp/*.go", "!**/hub/bench/**"]
          deny: [{pkg: github.com/modelcontextprotocol/go-sdk, desc: use hub/internal/tool/remote}]
        a2a-go:
          files: ["$all", "!$test", "!**/hub/internal/agent/remote/*.go", "!**/hub/internal/a2a/*.go", "!**/hub/bench/**"]
          deny: [{pkg: github.com/a2aproject, desc: use hub/internal/agent/remote}]
        goldmark:
          files: ["$all", "!**/hub/internal/console/markdown/*.go"]
          deny: [{pkg: github.com/yuin/goldmark, desc: use hub/internal/console/markdown}]
        expr:
          files: ["$all", "!**/hub/internal/workflow/template/*.go"]
          deny: [{pkg: github.com/expr-lang, desc: use hub/internal/workflow/template}]
        prometheus:
          files: ["$all", "!**/hub/internal/api/metrics.go"]
          deny: [{pkg: github.com/prometheus, desc: use hub/internal/api}]
        quic-go:
          files: ["$all", "!**/hub/internal/peer/*.go", "!**/conformance/**"]
          deny: [{pkg: github.com/quic-go, desc: use hub/internal/peer}]
        mdns:
          files: ["$all", "!**/hub/internal/peer/discovery/*.go"]
          deny: [{pkg: github.com/pion, desc: use hub/internal/peer/discovery}]
