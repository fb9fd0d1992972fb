// Serves an agent with the official SDK, which shouts what it is told. It prints its URL, and each cancellation.
const { AgentCard, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } = require("@a2a-js/sdk");
const { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } = require("@a2a-js/sdk/server");
const { UserBuilder, agentCardHandler, jsonRpcHandler, restHandler } = require("@a2a-js/sdk/server/express");
const express = require("express");

const cancellations = new Map();

const executor = {
  async execute({ taskId, contextId, userMessage, task }, bus) {
    const become = (state, text) => {
      const message = text && { messageId: text, role: "ROLE_AGENT", parts: [{ text }] };
      bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status: { state, message } })));
    };
    const text = userMessage.parts[0].content.value;
    bus.publish(AgentEvent.task(task ?? Task.fromJSON({ id: taskId, contextId, status: { state: "TASK_STATE_SUBMITTED" } })));
    become("TASK_STATE_WORKING");
    if (text === "Book") {
      return become("TASK_STATE_INPUT_REQUIRED", "For when?");
    }
    if (text === "Hang") {
      await new Promise((resolve) => cancellations.set(taskId, resolve));
      return become("TASK_STATE_CANCELED");
    }
    for (const [i, word] of `${task ? "booked " : ""}${text}`.toUpperCase().split(/(?= )/).entries()) {
      const artifact = { artifactId: "reply", parts: [{ text: word }] };
      bus.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON({ taskId, contextId, artifact, append: i > 0 })));
    }
    become("TASK_STATE_COMPLETED");
  },
  async cancelTask(taskId) {
    console.log("cancelled");
    cancellations.get(taskId)();
  },
};

const app = express();
const server = app.listen(0, "127.0.0.1", () => {
  const root = `http://127.0.0.1:${server.address().port}`;
  app.use((request, response, next) => (request.headers.authorization === `Bearer ${process.argv[2]}` ? next() : response.sendStatus(401)));
  for (const [path, protocolBinding, transport, streaming] of [
    ["/rpc", "JSONRPC", jsonRpcHandler, true],
    ["/rest", "HTTP+JSON", restHandler, true],
    ["/polled", "JSONRPC", jsonRpcHandler, false],
  ]) {
    const card = AgentCard.fromJSON({
      name: "shouter",
      supportedInterfaces: [{ url: root + path, protocolBinding, protocolVersion: "1.0" }],
      capabilities: { streaming },
    });
    const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), executor);
    app.use(`${path}/.well-known/agent-card.json`, agentCardHandler({ agentCardProvider: requestHandler }));
    app.use(path, transport({ requestHandler, userBuilder: UserBuilder.noAuthentication }));
  }
  console.log(root);
});
