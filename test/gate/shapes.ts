/** The ways in which MCP servers are known to shape a confirm step, each with English and French wording. */

export const text = (value, more = {}) => ({
  result: {
    content: [{ type: 'text', text: typeof value === 'string' ? value : JSON.stringify(value) }],
    ...more,
  },
});

export const WORDING = {
  English: {
    what: 'This deletes Summer Sale for good.',
    needed: 'Confirmation required.',
    again: (key, token) => `Call this tool again with ${key}="${token}" to confirm.`,
  },
  French: {
    what: 'Ceci supprime Summer Sale pour de bon.',
    needed: 'Cette action nécessite une confirmation.',
    again: (key, token) => `Pour confirmer, rappelez cet outil avec ${key}\u00a0: «\u00a0${token}\u00a0».`,
  },
};

const inArguments = (key) => (params) => params.arguments?.[key];
const withFlag = (key) => (params) =>
  params.arguments?.confirm === true ? params.arguments[key] : undefined;

/** `fields` are declared even when the token is not. `tokenIn` finds a redemption's token. */
export const SHAPES = {
  'JSON in text': {
    key: 'confirm_token',
    tokenIn: inArguments('confirm_token'),
    challenge: (token, say) =>
      text({
        requires_confirmation: true,
        preview: { summary: say.what },
        confirm_token: token,
        expires_in_seconds: 300,
      }),
  },
  'an object, and again in its message': {
    key: 'confirmation_token',
    fields: { confirm: { type: 'boolean' } },
    tokenIn: withFlag('confirmation_token'),
    challenge(token, say) {
      const object = {
        success: false,
        confirmation_token: token,
        message: `${say.what} ${say.again('confirmation_token', token)}`,
      };
      return text(object, { structuredContent: object });
    },
  },
  'prose in an error result': {
    key: 'confirmToken',
    tokenIn: inArguments('confirmToken'),
    challenge: (token, say) => text(`${say.needed} ${say.what} confirmToken: ${token}.`, { isError: true }),
  },
  'prose in a JSON-encoded string': {
    key: 'confirmationToken',
    fields: { confirm: { type: 'boolean' } },
    tokenIn: withFlag('confirmationToken'),
    challenge: (token, say) => text(JSON.stringify(`${say.what}\n${say.again('confirmationToken', token)}`)),
  },
  'a token only after a dry run': {
    key: 'confirm_token',
    fields: { dry_run: { type: 'boolean' } },
    tokenIn: inArguments('confirm_token'),
    challenge: (token, say, params) =>
      params.arguments.dry_run
        ? text({ preview: say.what, confirm_token: token })
        : text({ status: 'confirmation_required', message: say.needed }),
  },
  'the data of a JSON-RPC error': {
    key: 'confirmationToken',
    tokenIn: (params) => params.confirmationToken ?? params.arguments?.confirmationToken,
    challenge: (token, say) => ({
      error: { code: -32001, message: say.needed, data: { confirmationTokenId: token, summary: say.what } },
    }),
  },
};

export const USUAL = SHAPES['JSON in text'];

export const tool = (name, properties = {}, more = {}) => ({
  name,
  inputSchema: { type: 'object', properties: { id: {}, ...properties } },
  ...more,
});

export const twoStep = (name, shape = USUAL) =>
  tool(name, { ...shape.fields, [shape.key]: { type: 'string' } });
