name: procurement
version: 0.1.0
description: Looks up suppliers, parts and low stock in two lists.
contract: 1
runtime: wasm
capabilities:
  files: read
  http: ["*"]
settings:
  # Anyone who may read settings sees these two, so they refuse a URL. The refusal quotes the anchor.
  suppliers:
    type: string
    minLength: 1
    not: {pattern: "://", $anchor: a-URL-goes-in-suppliers_url}
    default: suppliers.csv
    description: "The list of suppliers: a file in a granted folder"
  parts:
    type: string
    minLength: 1
    not: {pattern: "://", $anchor: a-URL-goes-in-parts_url}
    default: parts.csv
    description: "The list of parts: a file in a granted folder"
  suppliers_url: {type: string, format: endpoint, default: "", description: "A URL to read the suppliers from, in place of the file"}
  parts_url: {type: string, format: endpoint, default: "", description: "A URL to read the parts from, in place of the file"}
  encoding: {type: string, default: utf-8, description: "Of both lists, such as gb18030"}
  decimal: {type: string, enum: ["", ".", ","], default: "", description: "The decimal mark, where the list of parts does not show it"}
  header_line: {type: integer, minimum: 0, default: 0, description: "The line of the headers in both lists; 0 finds it"}
  columns:
    description: 'Your own headers, as in {supplier_code: 供应商编码}; "" for a column that you lack'
    type: object
    default: {}
    additionalProperties: false
    properties:
      supplier_code: {type: string, minLength: 1}
      supplier_name: {type: string, minLength: 1}
      rating: {type: string}
      credit_score: {type: string}
      quality_pass_rate: {type: string}
      on_time_rate: {type: string}
      lead_time_days: {type: string}
      price_level: {type: string}
      status: {type: string}
      part_code: {type: string, minLength: 1}
      part_name: {type: string, minLength: 1}
      part_supplier: {type: string}
      unit_price: {type: string}
      stock: {type: string}
      spec: {type: string}
