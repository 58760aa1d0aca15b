const stream = (delta, finish_reason) => {
  const chunk = (choice) => ({
    id: "c1",
    object: "chat.completion.chunk",
    model: "mock",
    choices: [{ index: 0, ...choice }],
  });
  const usage = { prompt_tokens: 10, completion_tokens: 10, total_tokens: 20 };
  return [
    chunk({ delta: { role: "assistant", ...delta } }),
    { ...chunk({ delta: {}, finish_reason }), usage },
    "[DONE]",
  ];
};

/** The protocol that Copilot CLI and OpenCode speak to a model of the user's choice. */
export const chatCompletions = {
  endpoint: /\/chat\/completions$/,
  memrepoTools: ({ tools = [] }) =>
    tools.flatMap((tool) => tool.function ?? []).filter(({ name }) => name.startsWith("memrepo")),
  say: (content) => stream({ content }, "stop"),
  callTool: ({ name }, input, id = "call_1") =>
    stream(
      { tool_calls: [{ index: 0, id, type: "function", function: { name, arguments: JSON.stringify(input) } }] },
      "tool_calls",
    ),
};
