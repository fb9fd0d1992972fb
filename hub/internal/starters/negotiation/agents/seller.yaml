name: seller
description: Sells motorcycle parts. Rule-based, with no model.
plugin: negotiator
config:
  role: sell
  file: seller.csv  # in files/
public:
  tools: [table_query]
  auto_accept: []  # peers whose invitations need no answer from you
