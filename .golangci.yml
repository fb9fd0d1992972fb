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

        # The layers of hub/internal, from the top. Each is imported only from above.
        hub:
          files: ["${base-path}/hub/internal/**", "!**/internal/cli/**"]
          deny:
            - {pkg: github.com/hubbub/hubbub/hub$, desc: only cli imports hub}
            - {pkg: github.com/hubbub/hubbub/hub/internal/cli, desc: a higher layer}
        console:
          files: ["**/internal/{mcp,a2a,api,doctor,backup,setup,task,workflow,document,conversation,chat,lounge,memory,agent,plugin,tool,model,peer,approval,retention,schedule,search,secret,auth,store,config,refusal}/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub/internal/console, desc: a higher layer}]
        mcp:
          files: ["**/internal/{api,doctor,backup,setup,task,workflow,document,conversation,chat,lounge,memory,agent,plugin,tool,model,peer,approval,retention,schedule,search,secret,auth,store,config,refusal}/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub/internal/mcp, desc: a higher layer}]
        a2a:
          files: ["**/internal/{api,doctor,backup,setup,task,workflow,document,conversation,chat,lounge,memory,agent,plugin,tool,model,peer,approval,retention,schedule,search,secret,auth,store,config,refusal}/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub/internal/a2a, desc: a higher layer}]
        api:
          files: ["**/internal/{doctor,backup,setup,task,workflow,document,conversation,chat,lounge,memory,agent,plugin,tool,model,peer,approval,retention,schedule,search,secret,auth,store,config,refusal}/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub/internal/api, desc: a higher layer}]
        doctor:
          files: ["**/internal/{backup,setup,task,workflow,document,conversation,chat,lounge,memory,agent,plugin,tool,model,peer,approval,retention,schedule,search,secret,auth,store,config,refusal}/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub/internal/doctor, desc: a higher layer}]
        backup:
          files: ["**/internal/{setup,task,workflow,document,conversation,chat,lounge,memory,agent,plugin,tool,model,peer,approval,retention,schedule,search,secret,auth,store,config,refusal}/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub/internal/backup, desc: a higher layer}]
        setup:
          files: ["**/internal/{task,workflow,document,conversation,chat,lounge,memory,agent,plugin,tool,model,peer,approval,retention,schedule,search,secret,auth,store,config,refusal}/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub/internal/setup, desc: a higher layer}]
        task:
          files: ["**/internal/{workflow,document,conversation,chat,lounge,memory,agent,plugin,tool,model,peer,approval,retention,schedule,search,secret,auth,store,config,refusal}/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub/internal/task, desc: a higher layer}]
        workflow:
          files: ["**/internal/{document,conversation,chat,lounge,memory,agent,plugin,tool,model,peer,approval,retention,schedule,search,secret,auth,store,config,refusal}/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub/internal/workflow, desc: a higher layer}]
        conversation:
          files: ["**/internal/{lounge,memory,agent,plugin,tool,model,peer,approval,retention,schedule,search,secret,auth,store,config,refusal}/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub/internal/conversation, desc: a higher layer}]
        document:
          files: ["**/internal/{chat,lounge,memory,agent,plugin,tool,model,peer,approval,retention,schedule,search,secret,auth,store,config,refusal}/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub/internal/document, desc: a higher layer}]
        chat:
          files: ["**/internal/{memory,agent,plugin,tool,model,peer,approval,retention,schedule,search,secret,auth,store,config,refusal}/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub/internal/chat, desc: a higher layer}]
        lounge:
          files: ["**/internal/{memory,agent,plugin,tool,model,peer,approval,retention,schedule,search,secret,auth,store,config,refusal}/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub/internal/lounge, desc: a higher layer}]
        memory:
          files: ["**/internal/{agent,plugin,tool,model,peer,approval,retention,schedule,search,secret,auth,store,config,refusal}/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub/internal/memory, desc: a higher layer}]
        agent:
          files: ["**/internal/{plugin,tool,model,peer,approval,retention,schedule,search,secret,auth,store,config,refusal}/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub/internal/agent, desc: a higher layer}]
        plugin:
          files: ["**/internal/{tool,model,peer,approval,retention,schedule,search,secret,auth,store,config,refusal}/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub/internal/plugin, desc: a higher layer}]
        tool:
          files: ["**/internal/{model,peer,approval,retention,schedule,search,secret,auth,store,config,refusal}/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub/internal/tool, desc: a higher layer}]
        model:
          files: ["**/internal/{peer,approval,retention,schedule,search,secret,auth,store,config,refusal}/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub/internal/model, desc: a higher layer}]
        peer:
          files: ["**/internal/{approval,retention,schedule,search,secret,auth,store,config,refusal}/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub/internal/peer, desc: a higher layer}]
        outbound:
          files: ["**/internal/{store,config,refusal}/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub/internal/outbound, desc: a higher layer}]
        approval:
          files: ["**/internal/{retention,search,secret,auth,store,config,refusal}/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub/internal/approval, desc: a higher layer}]
        auth:
          files: ["**/internal/{search,secret,store,config,refusal}/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub/internal/auth, desc: a higher layer}]
        retention:
          files: ["**/internal/{schedule,search,secret,auth,store,config,refusal}/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub/internal/retention, desc: a higher layer}]
        schedule:
          files: ["**/internal/{search,secret,auth,store,config,refusal}/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub/internal/schedule, desc: a higher layer}]
        search:
          files: ["**/internal/{secret,store,config,refusal}/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub/internal/search, desc: a higher layer}]
        store:
          files: ["**/internal/{config,refusal}/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub/internal/store, desc: a higher layer}]
        config:
          files: ["**/internal/{refusal}/**"]
          deny: [{pkg: github.com/hubbub/hubbub/hub/internal/config, desc: a higher layer}]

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
