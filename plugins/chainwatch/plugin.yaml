name: chainwatch
version: 0.1.0
description: Publishes an event for each confirmed transfer from or to a watched address.
contract: 1
runtime: process
capabilities:
  files: read
  http: [eth.drpc.org, bsc.drpc.org, base.drpc.org, polygon.drpc.org, arbitrum.drpc.org, api.mainnet-beta.solana.com]
  kv: 4 MiB
  events: [chainwatch.transfer]
settings:
  watchlist: {type: string, minLength: 1, default: watchlist.csv, description: The file of addresses}
  poll_seconds: {type: number, minimum: 0.05, maximum: 3600, default: 15, description: "How often it looks, when no WebSocket tells it to"}
  traces: {type: boolean, default: true, description: "Whether it asks an EVM node for a trace of each block, which shows the coin that contracts pass on"}
  solana_requests: {type: integer, minimum: 10, default: 90, description: "In 10 seconds, and 40% of that for one method"}
  ethereum_rpc: {type: string, format: endpoint, default: "https://eth.drpc.org"}
  bsc_rpc: {type: string, format: endpoint, default: "https://bsc.drpc.org"}
  base_rpc: {type: string, format: endpoint, default: "https://base.drpc.org"}
  polygon_rpc: {type: string, format: endpoint, default: "https://polygon.drpc.org"}
  arbitrum_rpc: {type: string, format: endpoint, default: "https://arbitrum.drpc.org"}
  solana_rpc: {type: string, format: endpoint, default: "https://api.mainnet-beta.solana.com"}
  ethereum_ws: {type: string, format: endpoint, default: "", description: "By default, that of ethereum_rpc"}
  bsc_ws: {type: string, format: endpoint, default: ""}
  base_ws: {type: string, format: endpoint, default: ""}
  polygon_ws: {type: string, format: endpoint, default: ""}
  arbitrum_ws: {type: string, format: endpoint, default: ""}
  solana_ws: {type: string, format: endpoint, default: ""}
  ethereum_confirmations: {type: integer, minimum: 1, maximum: 100000, default: 12, description: "With 1, a transfer counts as soon as it is in a block"}
  bsc_confirmations: {type: integer, minimum: 1, maximum: 100000, default: 15}
  base_confirmations: {type: integer, minimum: 1, maximum: 100000, default: 30}
  polygon_confirmations: {type: integer, minimum: 1, maximum: 100000, default: 64}
  arbitrum_confirmations: {type: integer, minimum: 1, maximum: 100000, default: 240}
