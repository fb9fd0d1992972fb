package api

func (p Parts) routes(r router) {
	p.pluginRoutes(r)
	p.setupRoutes(r)
	p.backupRoutes(r)
	read(r, "/agents", "List the local agents", p.Agents.Agents)
	paged(r, "/audit", "List who has approved, granted, paired and changed what, newest first", p.Tokens.Trail)
	route(r, "POST /doctor", "Look for the usual troubles. It calls each model", p.examine)
	if p.Memories != nil {
		p.memoryRoutes(r)
	}
	if p.Peers == nil {
		return
	}
	read(r, "/status", "Describe this hub", p.Status)
	p.peerRoutes(r)
	p.conversationRoutes(r)
	p.inboxRoutes(r)
	p.standingRoutes(r)
	p.chatRoutes(r)
	p.runRoutes(r)
	p.loungeRoutes(r)
	p.workflowRoutes(r)
	p.spaceRoutes(r)
	p.documentRoutes(r)
	p.tokenRoutes(r)
}
