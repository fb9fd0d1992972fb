system_prompt: You file things.
