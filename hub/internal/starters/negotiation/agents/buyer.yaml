name: buyer
description: Buys parts for the workshop. Rule-based, with no model.
plugin: negotiator
config:
  role: buy
  file: buyer.csv  # in files/
public:
  tools: [table_query]
  auto_accept: []  # peers whose invitations need no answer from you
