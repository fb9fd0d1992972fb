name: web3
version: 0.1.0
description: Reads balances, contracts, quotes, security checks and markets. It never signs or sends.
contract: 1
runtime: wasm
capabilities:
  files: read
  http:
    - eth.drpc.org
    - bsc.drpc.org
    - base.drpc.org
    - polygon.drpc.org
    - arbitrum.drpc.org
    - api.mainnet-beta.solana.com
    - api.0x.org
    - api.paraswap.io
    - open-api.openocean.finance
    - api.gopluslabs.io
    - api.dexscreener.com
  secrets:
    ZEROX_API_KEY: {origin: "https://api.0x.org", header: "0x-api-key: {secret}"}
settings:
  watchlist: {type: string, minLength: 1, default: watchlist.csv, description: The file of addresses}
  ethereum_rpc: {type: string, format: endpoint, default: "https://eth.drpc.org"}
  bsc_rpc: {type: string, format: endpoint, default: "https://bsc.drpc.org"}
  base_rpc: {type: string, format: endpoint, default: "https://base.drpc.org"}
  polygon_rpc: {type: string, format: endpoint, default: "https://polygon.drpc.org"}
  arbitrum_rpc: {type: string, format: endpoint, default: "https://arbitrum.drpc.org"}
  solana_rpc: {type: string, format: endpoint, default: "https://api.mainnet-beta.solana.com"}
  zerox_url: {type: string, format: endpoint, default: "https://api.0x.org"}
  paraswap_url: {type: string, format: endpoint, default: "https://api.paraswap.io"}
  openocean_url: {type: string, format: endpoint, default: "https://open-api.openocean.finance"}
  goplus_url: {type: string, format: endpoint, default: "https://api.gopluslabs.io"}
  dexscreener_url: {type: string, format: endpoint, default: "https://api.dexscreener.com"}
