name: main
description: Your own assistant. With no public block, peers cannot see or reach it.
system_prompt: You are a careful, concise assistant.
model: default
tools: [memory_*]
