// Asks the agent at a URL with the official SDK, and prints what it is told.
const { SendMessageRequest, TaskState } = require("@a2a-js/sdk");
const { ClientFactory, DefaultAgentCardResolver, JsonRpcTransportFactory } = require("@a2a-js/sdk/client");

const [url, token] = process.argv.slice(2);

function fetchImpl(at, options) {
  const headers = new Headers(options?.headers);
  headers.set("Authorization", `Bearer ${token}`);
  return fetch(at, { ...options, headers });
}

const textOf = (parts) => parts.map((part) => part.content.value).join("");

const message = (text) => SendMessageRequest.fromJSON({ message: { messageId: text, role: "ROLE_USER", parts: [{ text }] } });

async function main() {
  const factory = new ClientFactory({
    transports: [new JsonRpcTransportFactory({ fetchImpl })],
    cardResolver: new DefaultAgentCardResolver({ fetchImpl }),
  });
  const client = await factory.createFromUrl(url);
  for (const text of ["Greet", "Hang"]) {
    let id;
    for await (const { payload } of client.sendMessageStream(message(text))) {
      if (payload.$case === "task") {
        id = payload.value.id;
      } else if (payload.$case === "statusUpdate") {
        console.log("state", TaskState[payload.value.status.state]);
      } else {
        console.log("text", JSON.stringify(textOf(payload.value.artifact.parts)));
        if (text === "Hang") {
          console.log("cancelled", TaskState[(await client.cancelTask({ id })).status.state]);
        }
      }
    }
    const task = await client.getTask({ id });
    console.log("got", TaskState[task.status.state], JSON.stringify(task.artifacts.map((a) => textOf(a.parts))));
  }
  console.log("listed", (await client.listTasks({ status: TaskState.TASK_STATE_UNSPECIFIED })).tasks.length);
  await client.getTask({ id: "none" }).catch((error) => console.log(error.name));
}

main();
